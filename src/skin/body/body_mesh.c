/* Gathers the skinned primitives into one mesh. All are measured before any is read, so that a
 * small file that shows one mesh many times is refused at once. */
#include "base/memory.h"
#include "formats/gltf/fields.h"
#include "formats/gltf/limits.h"
#include "skin/body/body_parts.h"

typedef struct Survey {
    GltfPrimitiveSource *sources; /* one for each of the body's primitives */
    size_t source_count;
    size_t seen_count; /* with those that have no triangles */
    GltfPrimitiveSize total;
} Survey;

bool body_error_in(const BodyPrimitive *primitive, Error *error)
{
    return error_at(error, "nodes[%zu]: meshes[%zu]: primitives[%zu]", primitive->node,
                    primitive->mesh, primitive->index);
}

static bool add_size(GltfPrimitiveSize *total, GltfPrimitiveSize size, Error *error)
{
    return gltf_within_limit(total->vertices += size.vertices, GLTF_MAX_VERTICES,
                             "skinned vertices", error) &&
           gltf_within_limit(total->triangles += size.triangles, GLTF_MAX_TRIANGLES,
                             "skinned triangles", error) &&
           gltf_within_limit(total->weights += size.weights, GLTF_MAX_WEIGHTS, "weights", error) &&
           gltf_within_limit(total->morph_offsets += size.morph_offsets, GLTF_MAX_MORPH_OFFSETS,
                             "morph offsets", error);
}

/* `place` has the node, mesh, skin and bindings. */
static bool survey_mesh(Body *body, BodyPrimitive place, Survey *survey, Error *error)
{
    const cJSON *mesh = body->gltf->meshes.items[place.mesh];
    const cJSON *primitives = NULL;
    GltfPrimitiveSource source = {0};
    if (!json_read_array(mesh, "primitives", JSON_REQUIRED, &primitives, error) ||
        !json_read_array(mesh, "weights", JSON_OPTIONAL, &source.morph_weights, error))
        return error_at(error, "meshes[%zu]", place.mesh);
    if (!json_read_array(body->gltf->node_objects.items[place.node], "weights", JSON_OPTIONAL,
                         &source.morph_weights, error))
        return error_at(error, "nodes[%zu]", place.node);
    cJSON_ArrayForEach (source.object, primitives) {
        GltfPrimitiveSize size;
        if (!gltf_within_limit(++survey->seen_count, GLTF_MAX_PRIMITIVES, "primitives", error) ||
            !gltf_primitive_measure(body->gltf, source, &size, error) ||
            !add_size(&survey->total, size, error))
            return body_error_in(&place, error);
        if (size.vertices > 0) {
            *APPEND(body->primitives, body->primitive_count) = place;
            *APPEND(survey->sources, survey->source_count) = source;
        }
        place.index++;
    }
    return true;
}

static bool survey_nodes(Body *body, const size_t *skin_start, Survey *survey, Error *error)
{
    const Gltf *gltf = body->gltf;
    for (size_t node = 0; node < gltf->node_count; node++) {
        const cJSON *object = gltf->node_objects.items[node];
        BodyPrimitive place = {.node = node};
        if (!gltf_read_index(object, "mesh", JSON_OPTIONAL, gltf->meshes.count, "meshes",
                             &place.mesh, error) ||
            !gltf_read_index(object, "skin", JSON_OPTIONAL, gltf->skins.count, "skins", &place.skin,
                             error))
            return error_at(error, "nodes[%zu]", node);
        if (place.mesh == GLTF_ABSENT || place.skin == GLTF_ABSENT)
            continue;
        place.first_binding = skin_start[place.skin];
        place.binding_count = skin_start[place.skin + 1] - place.first_binding;
        if (!survey_mesh(body, place, survey, error))
            return false;
    }
    GltfPrimitiveSize total = survey->total;
    return gltf_within_expansion(
        total.vertices + total.triangles + total.weights + total.morph_offsets, gltf->stored_count,
        "vertices, triangles, weights and morph offsets", error);
}

/* Numbers the primitive's vertices and triangles, and takes its slots. */
static void place_primitive(Body *body, BodyPrimitive *primitive, GltfPrimitive *data)
{
    primitive->first_vertex = body->vertex_count;
    primitive->first_triangle = body->triangle_count;
    body->vertex_count += primitive->vertex_count = data->vertex_count;
    body->triangle_count += primitive->triangle_count = data->triangle_count;
    primitive->weight_unit = data->weight_unit;
    primitive->slots_per_vertex = data->slots_per_vertex;
    primitive->slots = data->slots;
    primitive->packing = data->packing;
    data->slots = NULL;
}

static void copy_geometry(Body *body, const BodyPrimitive *primitive, const GltfPrimitive *data)
{
    for (size_t i = 0; i < data->vertex_count; i++)
        body->bind_cm[primitive->first_vertex + i] =
            vec3_scale(vec3_from(data->positions_m + 3 * i), CM_PER_M);
    for (size_t i = 0; i < data->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            body->triangles[primitive->first_triangle + i].corners[corner] =
                data->triangles[i].corners[corner] + (uint32_t)primitive->first_vertex;
}

static bool read_primitives(Body *body, const Survey *survey, Error *error)
{
    size_t count = survey->source_count;
    GltfPrimitive *data = NEW(GltfPrimitive, count);
    GltfPrimitiveSize total = {0}; /* again, since Draco can hold more than was measured */
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = gltf_primitive_read(body->gltf, survey->sources[i], &data[i], error);
        GltfPrimitiveSize size = {data[i].vertex_count, data[i].triangle_count,
                                  data[i].vertex_count * data[i].slots_per_vertex};
        ok = (ok && add_size(&total, size, error)) || body_error_in(&body->primitives[i], error);
        place_primitive(body, &body->primitives[i], &data[i]);
    }
    if (ok) {
        body->bind_cm = NEW(Vec3, body->vertex_count);
        body->triangles = NEW(Triangle, body->triangle_count);
    }
    for (size_t i = 0; i < count; i++) {
        if (ok)
            copy_geometry(body, &body->primitives[i], &data[i]);
        gltf_primitive_free(&data[i]);
    }
    free(data);
    return ok;
}

bool body_read_mesh(Body *body, const size_t *skin_start, Error *error)
{
    Survey survey = {0};
    bool ok =
        survey_nodes(body, skin_start, &survey, error) && read_primitives(body, &survey, error);
    free(survey.sources);
    return ok;
}
