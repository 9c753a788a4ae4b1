/* Holds new weights, in the slots and the unit that the file had. */
#include <string.h>

#include "base/memory.h"
#include "skin/repair/repair_stages.h"

struct Draft {
    const Body *body;
    /* For each primitive that has changed. The first of several instances holds them for all. */
    WeightSlot **slots;
    const Primitive *current; /* the rest is for this one */
    size_t owner;
    uint32_t *joint_of_node; /* plus 1, or 0 */
};

Draft *draft_new(const Body *body)
{
    Draft *draft = NEW(Draft, 1);
    *draft = (Draft){body, NEW(WeightSlot *, body->primitive_count),
                     .joint_of_node = NEW(uint32_t, body->node_count)};
    return draft;
}

void draft_free(Draft *draft)
{
    for (size_t p = 0; p < draft->body->primitive_count; p++)
        free(draft->slots[p]);
    free((void *)draft->slots);
    free(draft->joint_of_node);
    free(draft);
}

static void open_primitive(Draft *draft, const Primitive *primitive)
{
    const Body *body = draft->body;
    draft->current = primitive;
    draft->owner = 0;
    while (body->primitives[draft->owner].mesh != primitive->mesh ||
           body->primitives[draft->owner].index != primitive->index)
        draft->owner++;
    size_t count = primitive->vertex_count * edit_slot_count(primitive);
    if (!draft->slots[draft->owner]) {
        draft->slots[draft->owner] = primitive->slots_per_vertex
                                         ? memory_copy(primitive->slots, count, sizeof(WeightSlot))
                                         : NEW(WeightSlot, count);
        for (size_t at = 0; at < count; at += edit_slot_count(primitive))
            repair_undo_rounding(primitive, draft->slots[draft->owner] + at);
    }
    uint32_t *joint_of = draft->joint_of_node;
    memset(joint_of, 0, body->node_count * sizeof *joint_of);
    for (size_t joint = primitive->binding_count; joint-- > 0;)
        joint_of[body->bindings[primitive->first_binding + joint].node] = (uint32_t)joint + 1;
    for (size_t i = 0; i < body->node_count; i++) {
        int node = body->order[i], parent = body->nodes[node].parent;
        if (!joint_of[node] && parent != NO_NODE)
            joint_of[node] = joint_of[parent];
    }
}

void draft_set(Draft *draft, size_t vertex, const Influence *weights, size_t count)
{
    const Primitive *primitive = body_primitive_of(draft->body, vertex);
    if (primitive->is_rigid)
        return;
    if (primitive != draft->current)
        open_primitive(draft, primitive);
    Influence *joints = NEW(Influence, count);
    size_t used = 0, slot_count = edit_slot_count(primitive);
    for (size_t i = 0; i < count; i++) {
        uint32_t joint = draft->joint_of_node[weights[i].node];
        if (!joint--)
            continue;
        size_t place = 0;
        while (place < used && joints[place].binding != joint)
            place++;
        used += place == used;
        joints[place].binding = joint;
        joints[place].weight += weights[i].weight;
    }
    repair_quantise(joints, used, primitive->weight_unit,
                    draft->slots[draft->owner] + (vertex - primitive->first_vertex) * slot_count,
                    slot_count);
    free(joints);
}

ModelEdit draft_edit(const Draft *draft)
{
    const Body *body = draft->body;
    return (ModelEdit){body->model, body->primitives, body->primitive_count, draft->slots};
}
