/* Morph targets, for the clips that drive them. Draco never packs these. */
#include "base/memory.h"
#include "formats/gltf/accessor.h"

const cJSON *gltf_default_weights(const Gltf *gltf, size_t node)
{
    const cJSON *own = json_get(gltf->node_objects.items[node], "weights");
    return own ? own : json_get(gltf->meshes.items[gltf->model->nodes[node].mesh], "weights");
}

static const cJSON *first_of(const cJSON *array)
{
    return cJSON_IsArray(array) ? array->child : NULL;
}

/* glTF has no place for them. Exporters use the mesh's extras, and VRM 0 its primitives'. */
static const cJSON *first_name(const cJSON *mesh)
{
    const cJSON *names = json_get(json_get(mesh, "extras"), "targetNames");
    const cJSON *primitive = first_of(json_get(mesh, "primitives"));
    return first_of(names ? names : json_get(json_get(primitive, "extras"), "targetNames"));
}

MorphTarget *gltf_list_morphs(const Model *model, size_t node, size_t *count)
{
    const Gltf *gltf = model->document;
    const cJSON *mesh = gltf->meshes.items[model->nodes[node].mesh], *primitive;
    *count = 0;
    cJSON_ArrayForEach (primitive, json_get(mesh, "primitives")) {
        size_t own = (size_t)cJSON_GetArraySize(json_get(primitive, "targets"));
        *count = own > *count ? own : *count;
    }
    MorphTarget *targets = NEW(MorphTarget, *count);
    const cJSON *name = first_name(mesh), *weight = first_of(gltf_default_weights(gltf, node));
    for (size_t i = 0; name && i < *count; i++, name = name->next)
        targets[i].name = cJSON_GetStringValue(name);
    for (size_t i = 0; weight && i < *count; i++, weight = weight->next)
        targets[i].default_weight = weight->valuedouble;
    return targets;
}

static bool read_offsets(const Gltf *gltf, const cJSON *target, size_t vertex_count,
                         double **offsets_m, Error *error)
{
    GltfAccessor accessor;
    if (!gltf_accessor_open(gltf, target, "POSITION", GLTF_VEC3, &accessor, error))
        return false;
    if (accessor.count != vertex_count)
        return error_set(error, "POSITION: has %zu elements for %zu vertices", accessor.count,
                         vertex_count);
    *offsets_m = gltf_accessor_numbers(gltf, &accessor, error);
    return *offsets_m || error_at(error, "POSITION");
}

bool gltf_read_morph(const Model *model, const Primitive *primitive, size_t index,
                     double **offsets_m, Error *error)
{
    const cJSON *target = cJSON_GetArrayItem(json_get(primitive->source, "targets"), (int)index);
    *offsets_m = NULL;
    return !json_get(target, "POSITION") ||
           read_offsets(model->document, target, primitive->vertex_count, offsets_m, error) ||
           error_at(error, "targets[%zu]", index);
}
