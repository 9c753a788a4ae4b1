#include "formats/model/clip.h"

#include "tests/unit/formats/gltf/tiny_model.h"

Test(gltf_clip, is_found_and_read_without_a_mesh)
{
    static const char channels[] =
        "'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/nodes/2/"
        "rotation'}}}},{'sampler':0,'target':{'node':0,'path':'weights'}}";
    Body *body = tiny_body(
        NULL,
        EDITS("'meshes'", "'unused'", "'mesh':0,", "", "'node':1,'path':'rotation'}}", channels),
        &(BodyOptions){.allow_no_skin = true});
    cr_expect(body->vertex_count == 0 && body->joint_count == 2);
    Error error;
    size_t index;
    cr_expect_not(clip_find(body->model, "bnd", &index, &error));
    expect_words(&error, "did you mean 'bend'");
    Clip clip;
    cr_assert(clip_find(body->model, "bend", &index, &error));
    cr_assert(clip_read(body->model, index, &clip, &error));
    cr_expect(clip.track_count == 1 && clip.tracks[0].node == 2);
    cr_expect(clip.start_s == 1 && clip.end_s == 3);
    clip_free(&clip);
    body_free(body);
}
