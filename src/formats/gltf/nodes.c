#include "formats/gltf/nodes.h"

#include "base/memory.h"
#include "formats/gltf/fields.h"
#include "formats/gltf/limits.h"

/* Above the noise of matrices printed to four digits. */
static const double MATRIX_TOLERANCE = 1e-3;

bool gltf_to_affine(const double matrix[16], Affine *affine, Error *error)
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

/* An axis of zero scale has no direction, so it takes one square to the others. */
static Quat rotation_of(const Affine *matrix, double x_sign)
{
    Vec3 axes[3] = {vec3_scale(matrix->x, x_sign), matrix->y, matrix->z};
    int first = 0;
    for (int i = 1; i < 3; i++)
        if (vec3_length(axes[i]) > vec3_length(axes[first]))
            first = i;
    Vec3 *a = &axes[first], *b = &axes[(first + 1) % 3], *c = &axes[(first + 2) % 3];
    *a = vec3_unit_or(*a, vec3(1, 0, 0));
    *b = vec3_unit_or(vec3_reject(*b, *a), vec3_unit_or(vec3_cross(*c, *a), vec3_any_square(*a)));
    *c = vec3_cross(*a, *b);
    return quat_from_axes(axes[0], axes[1], axes[2]);
}

static bool is_same_axis(Vec3 a, Vec3 b)
{
    return vec3_distance(a, b) <= MATRIX_TOLERANCE * vec3_length(a);
}

static bool read_matrix(const cJSON *numbers, GltfNode *node, Error *error)
{
    double items[16];
    Affine matrix;
    if (!json_to_numbers(numbers, items, 16, error) || !gltf_to_affine(items, &matrix, error))
        return error_at(error, "matrix");
    double x_sign = affine_determinant(&matrix) < 0 ? -1 : 1;
    Vec3 scale = {x_sign * vec3_length(matrix.x), vec3_length(matrix.y), vec3_length(matrix.z)};
    node->local = (Transform){matrix.origin, rotation_of(&matrix, x_sign), scale};
    Affine rebuilt = transform_to_affine(&node->local);
    node->sheared = !is_same_axis(matrix.x, rebuilt.x) || !is_same_axis(matrix.y, rebuilt.y) ||
                    !is_same_axis(matrix.z, rebuilt.z);
    return true;
}

static bool read_transform(const cJSON *object, GltfNode *node, Error *error)
{
    const cJSON *matrix = json_get(object, "matrix");
    if (matrix && !read_matrix(matrix, node, error))
        return false;
    if (matrix)
        return true;
    double translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (!json_read_numbers(object, "translation", JSON_OPTIONAL, translation, 3, error) ||
        !json_read_numbers(object, "rotation", JSON_OPTIONAL, rotation, 4, error) ||
        !json_read_numbers(object, "scale", JSON_OPTIONAL, scale, 3, error))
        return false;
    if (!quat_is_usable(quat_from(rotation)))
        return error_set(error, "rotation: must be a quaternion of length 1");
    node->local =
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
        if (!gltf_to_index(item, gltf->node_count, "nodes", &child, error))
            return error_at(error, "children");
        int other = gltf->nodes[child].parent;
        if (other != NO_NODE && other != (int)parent)
            return error_set(error, "children: node %zu has two parents, this and node %d", child,
                             other);
        gltf->nodes[child].parent = (int)parent;
    }
    return true;
}

/* Takes the nodes in the file's order, each after those of its ancestors that are still to come. */
static bool order_parents_first(Gltf *gltf, Error *error)
{
    enum { UNSEEN = 0, CLIMBING = -1 };
    int *depth = NEW(int, gltf->node_count), *chain = NEW(int, gltf->node_count);
    size_t placed = 0;
    bool ok = true;
    for (size_t start = 0; ok && start < gltf->node_count; start++) {
        int node = (int)start, length = 0;
        for (; node != NO_NODE && depth[node] == UNSEEN; node = gltf->nodes[node].parent) {
            depth[node] = CLIMBING;
            chain[length++] = node;
        }
        int level = node == NO_NODE ? 0 : depth[node];
        if (level == CLIMBING)
            ok = error_set(error, "nodes[%d]: is its own ancestor; the nodes form a cycle", node);
        else if (!gltf_within_limit(level + length, GLTF_MAX_NODE_DEPTH, "levels of nodes", error))
            ok = error_at(error, "nodes[%zu]", start);
        while (length > 0) {
            node = chain[--length];
            depth[node] = ++level;
            gltf->order[placed++] = node;
        }
    }
    free(depth);
    free(chain);
    return ok;
}

bool gltf_read_nodes(Gltf *gltf, Error *error)
{
    if (!gltf_within_limit(gltf->node_objects.count, GLTF_MAX_NODES, "nodes", error))
        return false;
    gltf->node_count = gltf->node_objects.count;
    gltf->nodes = NEW(GltfNode, gltf->node_count);
    gltf->order = NEW(int, gltf->node_count);
    for (size_t i = 0; i < gltf->node_count; i++)
        gltf->nodes[i].parent = NO_NODE;
    for (size_t i = 0; i < gltf->node_count; i++) {
        const cJSON *object = gltf->node_objects.items[i];
        gltf->nodes[i].name = json_string_or(object, "name", NULL);
        if (!read_transform(object, &gltf->nodes[i], error) || !adopt_children(gltf, i, error))
            return error_at(error, "nodes[%zu]", i);
    }
    return order_parents_first(gltf, error);
}
