#include "base/memory.h"
#include "formats/model/clip.h"
#include "os/json_file.h"
#include "skin/body/skinning.h"
#include "tests/unit/corpus.h"
#include "tests/unit/formats/gltf/tiny_model.h"

Test(skinning, a_clip_bends_the_square)
{
    Body *body = tiny_body(NULL, NULL, NULL);
    Clip clip;
    cr_assert(clip_read(body->model, 0, &clip, &(Error){0}));
    Transform local[] = {body->rest_local[0], body->rest_local[1], body->rest_local[2]};
    Affine world[3], palette[2];
    Vec3 posed_cm[4];
    clip_apply(&clip, 2, local);
    skin_world_matrices(body, local, world);
    skin_palette(body, world, palette);
    skin_vertices(body, palette, posed_cm);
    expect_at(posed_cm[0], 0, 0, 0);
    expect_at(posed_cm[1], 100, 100, 0);
    expect_at(posed_cm[3], -100, 200, 0);
    Affine blended = skin_blended_matrix(body, palette, 1);
    cr_expect(fabs(affine_determinant(&blended) - 0.5) < 1e-12);
    clip_free(&clip);
    body_free(body);
}

static Quat rotation_in(const cJSON *pose, const char *bone)
{
    double xyzw[4];
    cr_assert(json_to_numbers(json_get(json_get(pose, "bones"), bone), xyzw, 4, &(Error){0}));
    return quat_normalise(quat_from(xyzw));
}

static Affine *fist_palette(const Body *body)
{
    Error error;
    cJSON *fist = json_read_file(corpus_path("poses/pose_fist.json").text, NULL, &error);
    cJSON *rest = json_read_file(corpus_path("poses/canonical_rest.json").text, NULL, &error);
    Transform *local = memory_copy(body->rest_local, body->node_count, sizeof(Transform));
    const cJSON *bones = json_get(fist, "bones"), *bone;
    cJSON_ArrayForEach (bone, bones) {
        Quat *rotation = &local[body_find_node(body, bone->string)].rotation;
        *rotation = quat_mul(*rotation, quat_mul(quat_inverse(rotation_in(rest, bone->string)),
                                                 rotation_in(fist, bone->string)));
    }
    Affine *world = NEW(Affine, body->node_count), *palette = NEW(Affine, body->binding_count);
    skin_world_matrices(body, local, world);
    skin_palette(body, world, palette);
    free(world);
    free(local);
    cJSON_Delete(fist);
    cJSON_Delete(rest);
    return palette;
}

static void expect_fist(const char *model, Engine engine, const char *reference, double limit_m)
{
    Error error;
    Text expected = {0};
    Body *body = body_load(corpus_path(model).text, &(BodyOptions){.engine = engine}, &error);
    cr_assert(body && file_read(corpus_path(reference).text, 1 << 20, &expected, &error));
    cr_assert_eq(expected.length, body->vertex_count * 3 * sizeof(float));
    Affine *palette = fist_palette(body);
    const float *xyz = (const float *)expected.data;
    double worst_m = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++, xyz += 3) {
        Vec3 posed_m = vec3_scale(skin_vertex(body, palette, vertex), 1 / CM_PER_M);
        worst_m = worse(worst_m, vec3_distance(posed_m, vec3(xyz[0], xyz[1], xyz[2])));
    }
    cr_expect(worst_m < limit_m, "%s is %g m from %s", model, worst_m, reference);
    free(palette);
    text_free(&expected);
    body_free(body);
}

Test(skinning, matches_three_js)
{
    static const char reference[] = "expected/human-male-fist.threejs.f32";
    expect_fist("bodies/human-male.glb", ENGINE_GLTF, reference, 1e-6);
    expect_fist("planted/second-weight-set.glb", ENGINE_GLTF, reference, 1e-6);
}

Test(skinning, matches_godot)
{
    expect_fist("bodies/human-male.glb", ENGINE_GODOT, "expected/human-male-fist.godot.f32", 2e-6);
}
