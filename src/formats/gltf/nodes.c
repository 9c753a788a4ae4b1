/* The node hierarchy, and the skins that bind meshes to it. */
#include "base/memory.h"
#include "formats/gltf/accessor.h"

/* From 16 numbers in column order. */
static bool to_affine(const double matrix[16], Affine *affine, Error *error)
{
    for (int i = 0; i < 16; i++)
        if (!isfinite(matrix[i]))
            return error_set(error, "item %d is not a finite number", i);
    if (fabs(matrix[3]) + fabs(matrix[7]) + fabs(matrix[11]) + fabs(matrix[15] - 1) >
        MATRIX_TOLERANCE)
        return error_set(error, "its last row must be 0, 0, 0, 1");
    *affine = (Affine){vec3_from(matrix), vec3_from(matrix + 4), vec3_from(matrix + 8),
                       vec3_from(matrix + 12)};
    return true;
}

static bool read_matrix(const cJSON *numbers, Transform *local, bool *sheared, Error *error)
{
    double items[16];
    Affine matrix;
    if (!json_to_numbers(numbers, items, 16, error) || !to_affine(items, &matrix, error))
        return error_at(error, "matrix");
    *local = transform_of_affine(&matrix);
    *sheared = !transform_holds(local, &matrix);
    return true;
}

static bool read_transform(const cJSON *object, Transform *local, bool *sheared, Error *error)
{
    const cJSON *matrix = json_get(object, "matrix");
    if (matrix)
        return read_matrix(matrix, local, sheared, error);
    double translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (!json_read_numbers(object, "translation", JSON_OPTIONAL, translation, 3, error) ||
        !json_read_numbers(object, "rotation", JSON_OPTIONAL, rotation, 4, error) ||
        !json_read_numbers(object, "scale", JSON_OPTIONAL, scale, 3, error))
        return false;
    if (!quat_is_usable(quat_from(rotation)))
        return error_set(error, "rotation: must be a quaternion of length 1");
    *local =
        (Transform){vec3_from(translation), quat_normalise(quat_from(rotation)), vec3_from(scale)};
    return true;
}

static bool adopt_children(Gltf *gltf, size_t parent, Error *error)
{
    const cJSON *children = NULL, *item;
    if (!json_read_array(gltf->node_objects.items[parent], "children", JSON_OPTIONAL, &children,
                         error))
        return false;
    cJSON_ArrayForEach (item, children) {
        size_t child;
        if (!gltf_to_index(item, gltf->model->node_count, "nodes", &child, error))
            return error_at(error, "children");
        int other = gltf->model->nodes[child].parent;
        if (other != NO_NODE && other != (int)parent)
            return error_set(error, "children: node %zu has two parents, this and node %d", child,
                             other);
        gltf->model->nodes[child].parent = (int)parent;
    }
    return true;
}

static bool read_node(Gltf *gltf, size_t index, Error *error)
{
    const cJSON *object = gltf->node_objects.items[index];
    ModelNode *node = &gltf->model->nodes[index];
    size_t mesh, skin;
    if (!read_transform(object, &gltf->model->local_m[index], &node->sheared, error) ||
        !adopt_children(gltf, index, error) ||
        !gltf_read_index(object, "mesh", JSON_OPTIONAL, gltf->meshes.count, "meshes", &mesh,
                         error) ||
        !gltf_read_index(object, "skin", JSON_OPTIONAL, gltf->skins.count, "skins", &skin, error))
        return error_at(error, "nodes[%zu]", index);
    node->name = text_copy(json_string_or(object, "name", NULL));
    node->mesh = mesh == GLTF_ABSENT ? NO_MESH : (int)mesh;
    node->skin = skin == GLTF_ABSENT ? NO_SKIN : (int)skin;
    return true;
}

bool gltf_read_nodes(Gltf *gltf, Error *error)
{
    bool ok = model_add_nodes(gltf->model, gltf->node_objects.count, error);
    for (size_t i = 0; ok && i < gltf->node_objects.count; i++)
        ok = read_node(gltf, i, error);
    return ok;
}

static bool read_inverse_binds(const Gltf *gltf, const GltfAccessor *accessor, Binding *bindings,
                               size_t count, Error *error)
{
    if (accessor->count < count)
        return error_set(error, "has %zu matrices for %zu joints", accessor->count, count);
    double *numbers = gltf_accessor_numbers(gltf, accessor, error);
    bool ok = numbers != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        Affine *matrix = &bindings[i].inverse_bind;
        ok = to_affine(numbers + 16 * i, matrix, error) || error_at(error, "matrix %zu", i);
        matrix->origin = vec3_scale(matrix->origin, CM_PER_M);
    }
    free(numbers);
    return ok;
}

/* `matrix_count` runs over all the skins, since they may share one long accessor. */
static bool read_skin(const Gltf *gltf, const cJSON *skin, size_t *matrix_count, Error *error)
{
    static const char key[] = "inverseBindMatrices";
    Model *model = gltf->model;
    const cJSON *joints = NULL, *joint;
    if (!json_read_array(skin, "joints", JSON_REQUIRED, &joints, error))
        return false;
    size_t first = model->binding_count;
    cJSON_ArrayForEach (joint, joints) {
        size_t node;
        if (!gltf_to_index(joint, model->node_count, "nodes", &node, error))
            return error_at(error, "joints[%zu]", model->binding_count - first);
        if (!model_within_limit(model->binding_count + 1, MODEL_MAX_JOINTS, "joints", error))
            return false;
        *APPEND(model->bindings, model->binding_count) = (Binding){(int)node, affine_identity()};
    }
    if (model->binding_count == first || !json_get(skin, key))
        return true;
    GltfAccessor accessor;
    return gltf_accessor_open(gltf, skin, key, GLTF_MAT4, &accessor, error) &&
           model_within_limit(*matrix_count += accessor.count, MODEL_MAX_JOINTS,
                              "inverse bind matrices", error) &&
           (read_inverse_binds(gltf, &accessor, model->bindings + first,
                               model->binding_count - first, error) ||
            error_at(error, "%s", key));
}

bool gltf_read_skins(Gltf *gltf, Error *error)
{
    Model *model = gltf->model;
    model->skin_start = NEW(size_t, (model->skin_count = gltf->skins.count) + 1);
    for (size_t i = 0, matrix_count = 0; i < model->skin_count; i++) {
        if (!read_skin(gltf, gltf->skins.items[i], &matrix_count, error))
            return error_at(error, "skins[%zu]", i);
        model->skin_start[i + 1] = model->binding_count;
    }
    return true;
}
