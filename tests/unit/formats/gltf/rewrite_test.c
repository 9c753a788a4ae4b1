#include "formats/gltf/rewrite.h"

#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/draco.h"
#include "skin/body/body.h"
#include "tests/unit/corpus.h"

/* A copy in which each vertex of the first primitive follows its first joint alone. */
static Body *with_rigid_weights(const Body *body)
{
    const BodyPrimitive *first = &body->primitives[0];
    float *weights = NEW(float, 4 * first->vertex_count);
    for (size_t vertex = 0; vertex < first->vertex_count; vertex++)
        weights[4 * vertex] = 1;
    GltfWriter writer = gltf_rewrite_begin(body->gltf);
    gltf_rewrite_attribute(
        &writer, first->mesh, first->index, first->packing, "WEIGHTS_0",
        &(WriteArray){weights, first->vertex_count, 4, WRITE_F32, WRITE_VERTICES});
    Text glb = {0};
    Error error = {0};
    cr_assert(gltf_rewrite_pack(&writer, &glb, &error), "%s", error.message);
    Body *copy = body_load_bytes("copy", glb.data, glb.length, NULL, &error);
    cr_assert(copy, "%s", error.message);
    text_free(&glb);
    gltf_writer_free(&writer);
    free(weights);
    return copy;
}

static void check_rewrites(const char *name)
{
    Error error = {0};
    Body *body = body_load(corpus_path(name).text, NULL, &error);
    cr_assert(body, "%s", error.message);
    Body *once = with_rigid_weights(body), *twice = with_rigid_weights(once);
    cr_assert(once->vertex_count == body->vertex_count && once->edge_count == body->edge_count);
    cr_expect(memcmp(once->bind_cm, body->bind_cm, body->vertex_count * sizeof(Vec3)) == 0);
    for (size_t vertex = 0, count; vertex < body->vertex_count; vertex++) {
        const WeightSlot *old = body_slots_of(body, vertex, &count);
        const WeightSlot *now = body_slots_of(once, vertex, &count);
        bool is_replaced = vertex < body->primitives[0].vertex_count;
        cr_assert(now->joint == old->joint && now->weight == (is_replaced ? 1 : old->weight));
    }
    cr_expect(twice->gltf->buffers[0].length <= once->gltf->buffers[0].length + 3, "%s", name);
    cr_expect(twice->gltf->view_count == once->gltf->view_count);
    cr_expect(twice->gltf->accessors.count == once->gltf->accessors.count);
    body_free(body);
    body_free(once);
    body_free(twice);
}

Test(rewrite, replaces_one_attribute_without_growing)
{
    check_rewrites("bodies/human-sintel.glb");
    check_rewrites("bodies/mannequin-meshopt.glb");
    check_rewrites("bodies/AnimationLibrary_Godot_Standard.gltf");
}

Test(rewrite, takes_an_attribute_out_of_draco)
{
    if (!draco_is_available())
        cr_skip_test("built without Draco");
    check_rewrites("khronos/RiggedFigure/glTF-Draco/RiggedFigure.gltf");
}
