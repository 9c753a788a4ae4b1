#include <string.h>

#include "base/memory.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/fields.h"
#include "formats/gltf/limits.h"
#include "formats/gltf/nodes.h"
#include "skin/body/body_parts.h"
#include "skin/body/skinning.h"

static void copy_nodes(Body *body)
{
    const Gltf *gltf = body->gltf;
    body->node_count = gltf->node_count;
    body->order = gltf->order;
    body->nodes = NEW(BodyNode, body->node_count);
    body->rest_local = NEW(Transform, body->node_count);
    body->rest_world = NEW(Affine, body->node_count);
    for (size_t i = 0; i < body->node_count; i++) {
        const GltfNode *node = &gltf->nodes[i];
        body->nodes[i].name =
            node->name && *node->name ? text_copy(node->name) : text_format("node_%zu", i);
        /* A name must not start a line of its own, which could pass for a command to paste. */
        for (char *c = body->nodes[i].name; (c = strchr(c, '\n'));)
            *c = ' ';
        body->nodes[i].parent = node->parent;
        body->rest_local[i] = node->local;
        body->rest_local[i].translation = vec3_scale(node->local.translation, CM_PER_M);
    }
    skin_world_matrices(body, body->rest_local, body->rest_world);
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
        ok = gltf_to_affine(numbers + 16 * i, matrix, error) || error_at(error, "matrix %zu", i);
        matrix->origin = vec3_scale(matrix->origin, CM_PER_M);
    }
    free(numbers);
    return ok;
}

/* `matrix_count` runs over all the skins, since they may share one long accessor. */
static bool read_skin(Body *body, const cJSON *skin, size_t *matrix_count, Error *error)
{
    static const char key[] = "inverseBindMatrices";
    const cJSON *joints = NULL, *joint;
    if (!json_read_array(skin, "joints", JSON_REQUIRED, &joints, error))
        return false;
    size_t first = body->binding_count;
    cJSON_ArrayForEach (joint, joints) {
        size_t node;
        if (!gltf_to_index(joint, body->node_count, "nodes", &node, error))
            return error_at(error, "joints[%zu]", body->binding_count - first);
        if (!gltf_within_limit(body->binding_count + 1, GLTF_MAX_JOINTS, "joints", error))
            return false;
        *APPEND(body->bindings, body->binding_count) = (Binding){(int)node, affine_identity()};
        body->joint_count += !body->nodes[node].is_joint;
        body->nodes[node].is_joint = true;
    }
    if (body->binding_count == first || !json_get(skin, key))
        return true;
    GltfAccessor accessor;
    return gltf_accessor_open(body->gltf, skin, key, GLTF_MAT4, &accessor, error) &&
           gltf_within_limit(*matrix_count += accessor.count, GLTF_MAX_JOINTS,
                             "inverse bind matrices", error) &&
           (read_inverse_binds(body->gltf, &accessor, body->bindings + first,
                               body->binding_count - first, error) ||
            error_at(error, "%s", key));
}

/* Engines disagree on what a sheared matrix means, which matters only if a joint hangs from it. */
static bool check_transforms(const Body *body, Error *error)
{
    bool *carries_joint = NEW(bool, body->node_count);
    bool ok = true;
    for (size_t i = body->node_count; ok && i-- > 0;) {
        int node = body->order[i], parent = body->nodes[node].parent;
        carries_joint[node] |= body->nodes[node].is_joint;
        if (parent != NO_NODE)
            carries_joint[parent] |= carries_joint[node];
        if (carries_joint[node] && body->gltf->nodes[node].sheared)
            ok = error_set(error,
                           "nodes[%d]: matrix: has shear, which glTF forbids; apply the node's "
                           "transform and export again",
                           node);
    }
    free(carries_joint);
    for (size_t i = 0; ok && i < body->node_count; i++) {
        const Affine *world = &body->rest_world[body->order[i]];
        if (!isfinite(vec3_length(world->x) + vec3_length(world->y) + vec3_length(world->z) +
                      vec3_length(world->origin)))
            ok = error_set(error, "nodes[%d]: its transform is too large to stay finite",
                           body->order[i]);
    }
    return ok;
}

bool body_read_skeleton(Body *body, size_t *skin_start, Error *error)
{
    copy_nodes(body);
    const GltfList *skins = &body->gltf->skins;
    size_t matrix_count = 0;
    for (size_t i = 0; i < skins->count; i++) {
        if (!read_skin(body, skins->items[i], &matrix_count, error))
            return error_at(error, "skins[%zu]", i);
        skin_start[i + 1] = body->binding_count;
    }
    return check_transforms(body, error);
}
