/* All the primitives are measured before any is read, so that a small file that shows one mesh many
 * times is refused at once. */
#include "base/memory.h"
#include "formats/model/format.h"

struct MeshSurvey {
    Mesh *mesh;
    bool is_rigid;
    size_t seen_count; /* with those that have no triangles */
    MeshSize total;
};

bool primitive_error(const Primitive *primitive, Error *error)
{
    return error_at(error, "nodes[%zu]: meshes[%zu]: primitives[%zu]", primitive->node,
                    primitive->mesh, primitive->index);
}

static bool add_size(MeshSurvey *survey, MeshSize size, Error *error)
{
    MeshSize *total = &survey->total;
    return model_within_limit(total->vertices += size.vertices, MODEL_MAX_VERTICES,
                              survey->is_rigid ? "vertices" : "skinned vertices", error) &&
           model_within_limit(total->triangles += size.triangles, MODEL_MAX_TRIANGLES,
                              survey->is_rigid ? "triangles" : "skinned triangles", error) &&
           model_within_limit(total->weights += size.weights, MODEL_MAX_WEIGHTS, "weights",
                              error) &&
           model_within_limit(total->morph_offsets += size.morph_offsets, MODEL_MAX_MORPH_OFFSETS,
                              "morph offsets", error);
}

bool survey_add(MeshSurvey *survey, const Primitive *primitive, MeshSize size, Error *error)
{
    if (size.vertices > 0)
        *APPEND(survey->mesh->primitives, survey->mesh->primitive_count) = *primitive;
    return model_within_limit(++survey->seen_count, MODEL_MAX_PRIMITIVES, "primitives", error) &&
           add_size(survey, size, error);
}

/* The nodes that `rigid` marks or, with NULL, the skinned ones. */
static bool survey_nodes(const Model *model, const bool *rigid, MeshSurvey *survey, Error *error)
{
    survey->is_rigid = rigid != NULL;
    for (size_t i = 0; i < model->node_count; i++) {
        const ModelNode *node = &model->nodes[i];
        if (node->mesh == NO_MESH || node->is_hidden ||
            !(node->skin == NO_SKIN ? rigid && rigid[i] : !rigid))
            continue;
        Primitive place = {i, (size_t)node->mesh, .skin = (size_t)node->skin,
                           .is_rigid = survey->is_rigid, .lod = node->lod};
        if (!rigid) {
            place.first_binding = model->skin_start[node->skin];
            place.binding_count = model->skin_start[node->skin + 1] - place.first_binding;
        }
        if (!model->format->list_primitives(model, place, survey, error))
            return false;
    }
    MeshSize total = survey->total;
    return model_within_expansion(
        total.vertices + total.triangles + total.weights + total.morph_offsets, model->stored_bytes,
        "vertices, triangles, weights and morph offsets", error);
}

static void copy_geometry(Mesh *mesh, const Primitive *primitive, Geometry own)
{
    for (size_t i = 0; i < primitive->vertex_count; i++)
        mesh->positions_cm[primitive->first_vertex + i] =
            vec3_scale(vec3_from(own.positions_m + 3 * i), CM_PER_M);
    for (size_t i = 0; i < primitive->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            mesh->triangles[primitive->first_triangle + i].corners[corner] =
                own.triangles[i].corners[corner] + (uint32_t)primitive->first_vertex;
}

static bool read_surveyed(const Model *model, MeshSurvey survey, Error *error)
{
    Mesh *mesh = survey.mesh;
    Geometry *parts = NEW(Geometry, mesh->primitive_count);
    survey.total = (MeshSize){0}; /* again, since packed data can hold more than was measured */
    bool ok = true;
    for (size_t i = 0; ok && i < mesh->primitive_count; i++) {
        Primitive *primitive = &mesh->primitives[i];
        primitive->first_vertex = survey.total.vertices;
        primitive->first_triangle = survey.total.triangles;
        ok = model->format->read_primitive(model, primitive, &parts[i], error);
        MeshSize size = {primitive->vertex_count, primitive->triangle_count,
                         primitive->vertex_count * primitive->slots_per_vertex};
        ok = (ok && add_size(&survey, size, error)) || primitive_error(primitive, error);
    }
    if (ok) {
        mesh->positions_cm = NEW(Vec3, mesh->vertex_count = survey.total.vertices);
        mesh->triangles = NEW(Triangle, mesh->triangle_count = survey.total.triangles);
    }
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        if (ok)
            copy_geometry(mesh, &mesh->primitives[i], parts[i]);
        free(parts[i].positions_m);
        free(parts[i].triangles);
    }
    free(parts);
    return ok;
}

bool mesh_read_rigid(const Model *model, const bool *rigid, Mesh *mesh, Error *error)
{
    *mesh = (Mesh){0};
    MeshSurvey survey = {mesh};
    return survey_nodes(model, rigid, &survey, error) && read_surveyed(model, survey, error);
}

bool mesh_read_skinned(const Model *model, const bool *rigid, Mesh *mesh, Error *error)
{
    *mesh = (Mesh){0};
    MeshSurvey survey = {mesh};
    return survey_nodes(model, NULL, &survey, error) &&
           (!rigid || survey_nodes(model, rigid, &survey, error)) &&
           read_surveyed(model, survey, error);
}

void mesh_free(Mesh *mesh)
{
    for (size_t i = 0; i < mesh->primitive_count; i++)
        free(mesh->primitives[i].slots);
    free(mesh->primitives);
    free(mesh->positions_cm);
    free(mesh->triangles);
}
