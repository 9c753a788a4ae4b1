#include "skin/body/morphs.h"

#include <string.h>

#include "base/memory.h"
#include "formats/model/format.h"

typedef struct NodeMorphs {
    const Primitive *primitives; /* NULL if the node is no part of the body */
    size_t primitive_count;
    Morph *items; /* NULL until they are listed */
    size_t count;
    Morph **named; /* those with a name, by name */
    size_t named_count;
} NodeMorphs;

struct Morphs {
    const Body *body;
    NodeMorphs *nodes; /* NULL until a target is asked for */
    size_t read_count, kept_count;
};

bool body_has_morphs(const Body *body)
{
    size_t count = 0;
    for (size_t i = 0; i < body->primitive_count && count == 0; i++)
        if (i == 0 || body->primitives[i].node != body->primitives[i - 1].node)
            free(body->model->format->list_morphs(body->model, body->primitives[i].node, &count));
    return count > 0;
}

Morphs *morphs_new(const Body *body)
{
    return memory_copy(&(Morphs){body}, 1, sizeof(Morphs));
}

void morphs_free(Morphs *morphs)
{
    for (size_t node = 0; morphs && morphs->nodes && node < morphs->body->node_count; node++) {
        NodeMorphs *own = &morphs->nodes[node];
        FOR_EACH (Morph, morph, own->items, own->count) {
            free(morph->offsets);
            free(morph->damage);
        }
        free(own->items);
        free(own->named);
    }
    if (morphs)
        free(morphs->nodes);
    free(morphs);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(Morph *const *)a)->name, (*(Morph *const *)b)->name);
}

static void list_targets(const Model *model, int node, NodeMorphs *own)
{
    MorphTarget *targets = model->format->list_morphs(model, (size_t)node, &own->count);
    own->items = NEW(Morph, own->count);
    own->named = NEW(Morph *, own->count);
    for (size_t i = 0; i < own->count; i++) {
        own->items[i] = (Morph){node, i, targets[i].name, targets[i].default_weight};
        if (targets[i].name)
            own->named[own->named_count++] = &own->items[i];
    }
    qsort(own->named, own->named_count, sizeof(Morph *), by_name);
    free(targets);
}

static NodeMorphs *group_primitives(const Body *body)
{
    NodeMorphs *nodes = NEW(NodeMorphs, body->node_count);
    FOR_EACH (const Primitive, primitive, body->primitives, body->primitive_count)
        if (nodes[primitive->node].primitive_count++ == 0)
            nodes[primitive->node].primitives = primitive;
    return nodes;
}

Morph *morphs_find(Morphs *morphs, int node, size_t index, const char *name)
{
    if (!morphs->nodes)
        morphs->nodes = group_primitives(morphs->body);
    NodeMorphs *own = &morphs->nodes[node];
    if (own->primitives && !own->items)
        list_targets(morphs->body->model, node, own);
    Morph *at_index = index < own->count ? &own->items[index] : NULL;
    if (!name || own->named_count == 0 ||
        (at_index && at_index->name && text_equal(at_index->name, name)))
        return at_index;
    Morph **found = bsearch(&(Morph *){&(Morph){.name = name}}, own->named, own->named_count,
                            sizeof(Morph *), by_name);
    return found ? *found : NULL;
}

static bool read_primitive(const Model *model, const Primitive *primitive, Morph *morph,
                           Error *error)
{
    double *offsets_m;
    if (!model->format->read_morph(model, primitive, morph->index, &offsets_m, error))
        return primitive_error(primitive, error);
    for (size_t i = 0; offsets_m && i < primitive->vertex_count; i++) {
        Vec3 offset_cm = vec3_scale(vec3_from(offsets_m + 3 * i), CM_PER_M);
        if (offset_cm.x != 0 || offset_cm.y != 0 || offset_cm.z != 0)
            *APPEND(morph->offsets, morph->offset_count) =
                (MorphOffset){(uint32_t)(primitive->first_vertex + i), offset_cm};
    }
    free(offsets_m);
    return true;
}

bool morphs_read(Morphs *morphs, Morph *morph, Error *error)
{
    if (morph->is_read)
        return true;
    const Model *model = morphs->body->model;
    const NodeMorphs *own = &morphs->nodes[morph->node];
    /* A format may have to walk past the targets before it. */
    FOR_EACH (const Primitive, primitive, own->primitives, own->primitive_count)
        morphs->read_count += primitive->vertex_count + morph->index;
    if (!model_within_limit(morphs->read_count, MODEL_MAX_MORPH_OFFSETS, "morph offsets", error) ||
        !model_within_expansion(morphs->read_count, model->stored_bytes, "morph offsets", error))
        return error_at(error, "%s", model->path);
    morph->is_read = true;
    for (size_t i = 0; i < own->primitive_count && !morph->damage; i++) {
        Error damage;
        if (!read_primitive(model, &own->primitives[i], morph, &damage)) {
            morph->damage = text_copy(damage.message);
            morph->offset_count = 0;
        }
    }
    return model_within_limit(morphs->kept_count += morph->offset_count, MODEL_MAX_PLAYED_OFFSETS,
                              "animated morph offsets", error) ||
           error_at(error, "%s", model->path);
}

void morphs_apply(const MorphWeight *weights, size_t count, Vec3 *bind_cm)
{
    FOR_EACH (const MorphWeight, weight, weights, count)
        FOR_EACH (const MorphOffset, it, weight->morph->offsets, weight->morph->offset_count)
            bind_cm[it->vertex] =
                vec3_add_scaled(bind_cm[it->vertex], it->offset_cm, weight->change);
}

static int by_vertex(const void *vertex, const void *offset)
{
    size_t wanted = *(const size_t *)vertex, own = ((const MorphOffset *)offset)->vertex;
    return (wanted > own) - (wanted < own);
}

Vec3 morph_offset_cm(const Morph *morph, size_t vertex)
{
    const MorphOffset *found =
        morph->offset_count
            ? bsearch(&vertex, morph->offsets, morph->offset_count, sizeof *found, by_vertex)
            : NULL;
    return found ? found->offset_cm : (Vec3){0};
}
