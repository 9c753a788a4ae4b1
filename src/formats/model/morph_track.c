#include "formats/model/clip.h"
#include "formats/model/keys.h"

const double *morph_track_key(const MorphTrack *track, size_t column, size_t key)
{
    size_t row = track->interpolation == INTERPOLATE_CUBIC ? 3 * key + 1 : key;
    return track->weights + row * track->target_count + column;
}

static double weight_between(const MorphTrack *track, size_t column, size_t key, double t)
{
    const double *from = morph_track_key(track, column, key),
                 *to = morph_track_key(track, column, key + 1);
    if (track->interpolation != INTERPOLATE_CUBIC)
        return lerp(*from, *to, t);
    return spline_at(*from, from[track->target_count], *(to - track->target_count), *to,
                     track->times_s[key + 1] - track->times_s[key], t);
}

double morph_track_weight(const MorphTrack *track, size_t column, double time_s)
{
    const double *times_s = track->times_s;
    size_t key = key_before(times_s, track->key_count, time_s);
    if (track->interpolation == INTERPOLATE_STEP || key + 1 == track->key_count ||
        time_s <= times_s[key])
        return *morph_track_key(track, column, key);
    return weight_between(track, column, key,
                          (time_s - times_s[key]) / (times_s[key + 1] - times_s[key]));
}

size_t morph_track_peaks(const MorphTrack *track, size_t column, size_t key, double peaks_s[2])
{
    if (track->interpolation != INTERPOLATE_CUBIC || key + 1 == track->key_count)
        return 0;
    const double *from = morph_track_key(track, column, key),
                 *to = morph_track_key(track, column, key + 1);
    double span_s = track->times_s[key + 1] - track->times_s[key], rise = *to - *from;
    double leaving = span_s * from[track->target_count];
    double arriving = span_s * *(to - track->target_count);
    /* The slope is a t² + b t + leaving. This form of its roots also holds as a goes to 0. */
    double a = 3 * (leaving + arriving - 2 * rise), b = 2 * (3 * rise - 2 * leaving - arriving);
    double q = -(b + copysign(sqrt(b * b - 4 * a * leaving), b)) / 2;
    const double roots[] = {q / a, leaving / q};
    size_t count = 0;
    for (size_t i = 0; i < 2; i++)
        if (roots[i] > 0 && roots[i] < 1)
            peaks_s[count++] = track->times_s[key] + roots[i] * span_s;
    return count;
}

static void widen(WeightRange *range, double weight, double time_s)
{
    range->least_s = weight < range->least ? time_s : range->least_s;
    range->most_s = weight > range->most ? time_s : range->most_s;
    range->least = fmin(range->least, weight);
    range->most = fmax(range->most, weight);
}

WeightRange morph_track_range(const MorphTrack *track, size_t column)
{
    WeightRange range = {INFINITY, -INFINITY};
    for (size_t key = 0; key < track->key_count; key++) {
        double peaks_s[2];
        widen(&range, *morph_track_key(track, column, key), track->times_s[key]);
        for (size_t i = 0, count = morph_track_peaks(track, column, key, peaks_s); i < count; i++)
            widen(&range, morph_track_weight(track, column, peaks_s[i]), peaks_s[i]);
    }
    return range;
}
