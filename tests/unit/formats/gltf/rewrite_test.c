#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "formats/formats.h"
#include "formats/gltf/draco.h"
#include "skin/body/body.h"
#include "tests/unit/corpus.h"

/* A copy in which each vertex of the first primitive follows its first joint alone. */
static Body *with_rigid_weights(const Body *body)
{
    const Primitive *first = &body->primitives[0];
    WeightSlot **slots = NEW(WeightSlot *, 1);
    size_t count = first->vertex_count * first->slots_per_vertex;
    slots[0] = memory_copy(first->slots, count, sizeof(WeightSlot));
    for (size_t i = 0; i < count; i++)
        slots[0][i].weight = i % first->slots_per_vertex ? 0 : (float)first->weight_unit;
    Text glb = {0};
    Error error = {0};
    cr_assert(model_write(&(ModelEdit){body->model, first, 1, slots}, NULL, &glb, &error), "%s",
              error.message);
    Body *copy = body_load_bytes("copy", glb.data, glb.length, NULL, &error);
    cr_assert(copy, "%s", error.message);
    text_free(&glb);
    free(slots[0]);
    free(slots);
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
        cr_assert(now->joint == old->joint &&
                  now->weight == (is_replaced ? body->primitives[0].weight_unit : old->weight));
    }
    const Gltf *first = once->model->document, *second = twice->model->document;
    cr_expect(second->buffers[0].length <= first->buffers[0].length + 3, "%s", name);
    cr_expect(second->view_count == first->view_count);
    cr_expect(second->accessors.count == first->accessors.count);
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
