#include "formats/formats.h"

#include <criterion/criterion.h>

#include "formats/model/clip.h"

Test(formats, a_built_model_opens_as_it_was_given)
{
    const NewJoint joints[] = {
        {"root", NO_NODE, {{0}, quat_identity()}, affine_identity()},
        {"", 0, {{0, 2, 0}, quat_identity()}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -2, 0}}}};
    const NewClip turn = {NULL, 1, (float[]){0.5F}, (bool[]){false, true},
                          (float[2][4]){[1] = {0, 0, 1, 0}}};
    NewModel given = {3,
                      1,
                      (float[3][3]){{0}, {1}, {0, 3}},
                      .corners = (uint32_t[]){0, 2, 1},
                      .joint_count = 2,
                      1,
                      joints,
                      &turn,
                      (uint8_t[3][4]){[2] = {1}},
                      (float[3][4]){{1}, {1}, {0.75F, 0.25F}}};
    Text glb = {0};
    Error error;
    cr_assert(model_build(&given, &glb, &error));
    Model *model = model_open_bytes("built", glb.data, glb.length, &error);
    cr_assert(model, "%s", error.message);
    cr_expect(model->joint_count == 2 && model->nodes[1].parent == 0 && model->nodes[2].skin == 0);
    cr_expect_str_eq(model->nodes[1].name, "node_1");
    cr_expect(model->local_m[1].translation.y == 2);
    cr_expect(model->bindings[1].inverse_bind.origin.y == -200);

    Mesh mesh;
    cr_assert(mesh_read_skinned(model, NULL, &mesh, &error));
    const WeightSlot *last = mesh.primitives->slots + 2 * mesh.primitives->slots_per_vertex;
    cr_expect(mesh.positions_cm[2].y == 300 && mesh.triangles->corners[1] == 2);
    cr_expect(last->joint == 1 && last->weight == 0.75F);
    mesh_free(&mesh);
    cr_expect(mesh_read_rigid(model, (bool[]){true, true, true}, &mesh, &error) &&
                  !mesh.vertex_count,
              "a skinned mesh is no rigid one");
    mesh_free(&mesh);

    Clip clip;
    cr_assert(clip_read(model, 0, &clip, &error));
    cr_expect_str_eq(clip.name, "clip_0");
    cr_expect(clip.track_count == 1 && clip.tracks->node == 1 && clip.end_s == 0.5);
    clip_free(&clip);
    model_free(model);
    text_free(&glb);
}
