#include "formats/model/clip.h"

#include "tests/unit/formats/gltf/tiny_model.h"

static Transform sample(TrackPath path, Interpolation interpolation, double *values, double time_s)
{
    Track track = {0, path, interpolation, 2, (double[]){1, 3}, values};
    Transform local = {0};
    clip_apply(&(Clip){.tracks = &track, .track_count = 1}, time_s, &local);
    return local;
}

Test(clip, step_and_linear_hold_their_ends)
{
    double values[] = {1, 0, 0, 3, 0, 0};
    expect_at(sample(TRACK_SCALE, INTERPOLATE_STEP, values, 2.9).scale, 1, 0, 0);
    expect_at(sample(TRACK_SCALE, INTERPOLATE_STEP, values, 3).scale, 3, 0, 0);
    expect_at(sample(TRACK_TRANSLATION, INTERPOLATE_LINEAR, values, 0).translation, 100, 0, 0);
    expect_at(sample(TRACK_TRANSLATION, INTERPOLATE_LINEAR, values, 1.5).translation, 150, 0, 0);
    expect_at(sample(TRACK_TRANSLATION, INTERPOLATE_LINEAR, values, 9).translation, 300, 0, 0);
}

Test(clip, a_spline_reproduces_a_cubic)
{
    /* t³, with slopes of 3 and 27 at the keys. The 99s lie outside the curve. */
    double values[18] = {[0] = 99, [3] = 1, [6] = 3, [9] = 27, [12] = 27, [15] = 99};
    expect_at(sample(TRACK_SCALE, INTERPOLATE_CUBIC, values, 1.5).scale, 3.375, 0, 0);
    expect_at(sample(TRACK_SCALE, INTERPOLATE_CUBIC, values, 4).scale, 27, 0, 0);
}

Test(clip, rotation_goes_the_short_way_at_an_even_rate)
{
    double values[] = {0, 0, 0, 1, 0, 0, -sqrt(0.5), -sqrt(0.5)};
    Quat turn = sample(TRACK_ROTATION, INTERPOLATE_LINEAR, values, 1.5).rotation;
    cr_expect(quat_distance_rad(turn, quat_about(vec3(0, 0, 1), radians(22.5))) < 1e-12);
}
