/* Holds new weights, and writes them in the types that the file had. */
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/rewrite.h"
#include "skin/repair/repair_parts.h"

enum { SET_SLOTS = 4 };

struct Draft {
    const Body *body;
    /* For each primitive that has changed. The first of several instances holds them for all. */
    WeightSlot **slots;
    const BodyPrimitive *current; /* the rest is for this one */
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

/* A primitive with no weights at all gets one set. */
static size_t slot_count_of(const BodyPrimitive *primitive)
{
    return primitive->slots_per_vertex ? primitive->slots_per_vertex : SET_SLOTS;
}

static void open_primitive(Draft *draft, const BodyPrimitive *primitive)
{
    const Body *body = draft->body;
    draft->current = primitive;
    draft->owner = 0;
    while (body->primitives[draft->owner].mesh != primitive->mesh ||
           body->primitives[draft->owner].index != primitive->index)
        draft->owner++;
    size_t count = primitive->vertex_count * slot_count_of(primitive);
    if (!draft->slots[draft->owner]) {
        draft->slots[draft->owner] = primitive->slots_per_vertex
                                         ? memory_copy(primitive->slots, count, sizeof(WeightSlot))
                                         : NEW(WeightSlot, count);
        for (size_t at = 0; at < count; at += slot_count_of(primitive))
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
    const BodyPrimitive *primitive = body_primitive_of(draft->body, vertex);
    if (primitive != draft->current)
        open_primitive(draft, primitive);
    Influence *joints = NEW(Influence, count);
    size_t used = 0, slot_count = slot_count_of(primitive);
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

/* The type that the file's joints had, unless one no longer fits it. */
static WriteComponent joint_type(const Gltf *gltf, const BodyPrimitive *primitive, const char *name,
                                 const float *joints, size_t count)
{
    const cJSON *object = cJSON_GetArrayItem(
        json_get(gltf->meshes.items[primitive->mesh], "primitives"), (int)primitive->index);
    double index = json_number_or(json_get(object, "attributes"), name, -1), most = 0;
    const cJSON *accessor = index >= 0 ? gltf->accessors.items[(size_t)index] : NULL;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, joints[i]);
    if (most <= UINT8_MAX && json_number_or(accessor, "componentType", WRITE_U8) == WRITE_U8)
        return WRITE_U8;
    return most <= UINT16_MAX ? WRITE_U16 : WRITE_U32;
}

/* `array` holds floats, whatever its component. */
static void write_attribute(GltfWriter *writer, const BodyPrimitive *primitive, const char *name,
                            WriteArray array)
{
    const float *values = array.data;
    void *packed = NEW(uint32_t, array.count * SET_SLOTS);
    for (size_t i = 0; i < array.count * SET_SLOTS; i++) {
        if (array.component == WRITE_U8)
            ((uint8_t *)packed)[i] = (uint8_t)values[i];
        else if (array.component == WRITE_U16)
            ((uint16_t *)packed)[i] = (uint16_t)values[i];
        else if (array.component == WRITE_U32)
            ((uint32_t *)packed)[i] = (uint32_t)values[i];
        else
            ((float *)packed)[i] = values[i];
    }
    array.data = packed;
    gltf_rewrite_attribute(writer, primitive->mesh, primitive->index, primitive->packing, name,
                           &array);
    free(packed);
}

static void write_set(GltfWriter *writer, const Gltf *gltf, const BodyPrimitive *primitive,
                      const WeightSlot *slots, size_t set)
{
    size_t count = primitive->vertex_count * SET_SLOTS;
    float *joints = NEW(float, count), *weights = NEW(float, count);
    for (size_t i = 0; i < count; i++) {
        WeightSlot slot =
            slots[i / SET_SLOTS * slot_count_of(primitive) + set * SET_SLOTS + i % SET_SLOTS];
        joints[i] = (float)(slot.joint & 0xffffffU); /* more is no joint, and no exact float */
        weights[i] = slot.weight;
    }
    char name[32];
    text_put(name, sizeof name, "JOINTS_%zu", set);
    WriteArray array = {joints, primitive->vertex_count, SET_SLOTS,
                        joint_type(gltf, primitive, name, joints, count), WRITE_VERTICES};
    write_attribute(writer, primitive, name, array);
    text_put(name, sizeof name, "WEIGHTS_%zu", set);
    array.data = weights;
    array.normalised = primitive->weight_unit > 1;
    array.component = !array.normalised                     ? WRITE_F32
                      : primitive->weight_unit == UINT8_MAX ? WRITE_U8
                                                            : WRITE_U16;
    write_attribute(writer, primitive, name, array);
    free(joints);
    free(weights);
}

GltfWriter draft_document(const Draft *draft)
{
    const Body *body = draft->body;
    GltfWriter writer = gltf_rewrite_begin(body->gltf);
    for (size_t p = 0; p < body->primitive_count; p++) {
        const BodyPrimitive *primitive = &body->primitives[p];
        for (size_t set = 0; draft->slots[p] && set < slot_count_of(primitive) / SET_SLOTS; set++)
            write_set(&writer, body->gltf, primitive, draft->slots[p], set);
    }
    return writer;
}
