/* Skins. A cluster's Transform leads from the mesh's node to its bone as they were bound. A skinned
 * mesh is kept where its node's default pose has it in the world, and the binds start from there.
 */
#include <string.h>

#include "base/memory.h"
#include "formats/fbx/fbx.h"

typedef struct Binder {
    Fbx *fbx;
    Affine *world_m;  /* of each node that there was at the start, in the default pose */
    size_t *bound_at; /* for each of the file's nodes, its binding in this skin plus 1, or 0 */
    size_t weight_count, walked_count;
    Error *error;
} Binder;

static Affine *default_world_m(const Model *model)
{
    Affine *world_m = NEW(Affine, model->node_count);
    FOR_EACH (const int, node, model->order, model->node_count) {
        int parent = model->nodes[*node].parent;
        Affine own = transform_to_affine(&model->local_m[*node]);
        world_m[*node] = parent == NO_NODE ? own : affine_mul(&world_m[parent], &own);
    }
    return world_m;
}

static bool is_finite(const Affine *a)
{
    return vec3_is_finite(vec3_add(vec3_add(a->x, a->y), vec3_add(a->z, a->origin)));
}

static Affine in_centimetres(Affine matrix_m)
{
    matrix_m.origin = vec3_scale(matrix_m.origin, CM_PER_M);
    return matrix_m;
}

/* From the world to the node, or no change for one that is scaled to nothing. */
static Affine into_node_m(const Binder *binder, int node)
{
    Affine inverse = affine_inverse(&binder->world_m[node]);
    return is_finite(&inverse) ? inverse : affine_identity();
}

static bool add_binding(Binder *binder, int node, Affine inverse_bind)
{
    Model *model = binder->fbx->model;
    *APPEND(model->bindings, model->binding_count) = (Binding){node, inverse_bind};
    if (node < (int)binder->fbx->node_count && !binder->bound_at[node])
        binder->bound_at[node] = model->binding_count;
    return model_within_limit(model->binding_count, MODEL_MAX_JOINTS, "joints", binder->error);
}

/* With no Transform, a bone is taken as bound where it rests. */
static bool bind_cluster(Binder *binder, const FbxObject *cluster, const Affine *to_mesh_node_m)
{
    const Fbx *fbx = binder->fbx;
    int bone = (int)fbx_linked(cluster->sources, FBX_MODEL)->index;
    Affine inverse_bind_m = into_node_m(binder, bone);
    FbxArray m = {0};
    bool ok = fbx_array_count(cluster->record, "Transform") != 16 ||
              fbx_array(&fbx->tree, cluster->record, "Transform", &m, binder->error);
    if (ok && m.count) {
        Affine to_bone_m = {vec3_from(m.items), vec3_from(m.items + 4), vec3_from(m.items + 8),
                            vec3_scale(vec3_from(m.items + 12), fbx->unit_m)};
        inverse_bind_m = affine_mul(&to_bone_m, to_mesh_node_m);
        ok = is_finite(&inverse_bind_m) ||
             error_set(binder->error, "Transform: is not finite; bind the mesh again");
    }
    free(m.items);
    return ok ? add_binding(binder, bone, in_centimetres(inverse_bind_m))
              : fbx_object_error(cluster, binder->error);
}

/* Blender ends each chain in a node that only records the last bone's length. */
static bool is_bone(const FbxObject *object)
{
    return (fbx_is_of_type(object, "LimbNode") || fbx_is_of_type(object, "Limb")) &&
           !(text_has_suffix(object->name, "_end") && !fbx_linked(object->sources, FBX_MODEL));
}

/* A rig may be built of dummies or meshes instead. A mesh that carries nothing is a prop. */
static bool is_bone_like(const FbxObject *object, const FbxObject *bone)
{
    static const char *const types[] = {"Null", "Root", "Mesh"};
    bool is_alike = false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        is_alike |= fbx_is_of_type(object, types[i]) && fbx_is_of_type(bone, types[i]);
    return is_alike &&
           (!fbx_linked(object->sources, FBX_GEOMETRY) || fbx_linked(object->sources, FBX_MODEL));
}

/* Binds a bone as it rests against a neighbour that is bound. */
static bool bind_beside(Binder *binder, int node, int neighbour)
{
    const Fbx *fbx = binder->fbx;
    const FbxObject *object = fbx->nodes[node].object;
    if (binder->bound_at[node] || !binder->bound_at[neighbour] ||
        !(is_bone(object) || is_bone_like(object, fbx->nodes[neighbour].object)))
        return true;
    fbx->model->nodes[node].has_guessed_bind = !fbx_linked(object->destinations, FBX_CLUSTER);
    Affine into_node = into_node_m(binder, node);
    Affine between = in_centimetres(affine_mul(&into_node, &binder->world_m[neighbour]));
    const Binding *known = &fbx->model->bindings[binder->bound_at[neighbour] - 1];
    return add_binding(binder, node, affine_mul(&between, &known->inverse_bind));
}

/* Maya and 3ds Max write no cluster for a bone with no weight. It is a joint all the same, or a
 * finger that was never painted would pass for no finger. */
static bool bind_idle_bones(Binder *binder)
{
    const Fbx *fbx = binder->fbx;
    bool ok = model_within_expansion(binder->walked_count += fbx->node_count,
                                     fbx->model->stored_bytes, "nodes in skins", binder->error);
    for (size_t i = fbx->node_count; ok && i-- > 0;) {
        int node = fbx->order[i], parent = fbx->nodes[node].parent;
        ok = parent == NO_NODE || bind_beside(binder, parent, node);
    }
    for (size_t i = 0; ok && i < fbx->node_count; i++) {
        int node = fbx->order[i], parent = fbx->nodes[node].parent;
        ok = parent == NO_NODE || bind_beside(binder, node, parent);
    }
    return ok;
}

/* A vertex with no weight follows its mesh's node. The bone is named as Blender's glTF names it. */
static bool bind_neutral_bone(Binder *binder, int mesh_node, const Affine *to_mesh_node_m)
{
    Model *model = binder->fbx->model;
    if (!model_add_nodes(model, 1, binder->error))
        return false;
    int node = (int)model->node_count - 1;
    model->nodes[node].name = text_format("neutral_bone_%d", mesh_node);
    model->nodes[node].parent = mesh_node;
    return add_binding(binder, node, in_centimetres(*to_mesh_node_m));
}

static bool uses_dual_quaternions(const Fbx *fbx, const FbxObject *skin)
{
    const FbxValue *type = fbx_field(skin->record, "SkinningType");
    bool is_used = fbx_is_string(type, "DualQuaternion");
    FbxArray shares = {0};
    Error ignored;
    if (fbx_is_string(type, "Blend") &&
        fbx_array(&fbx->tree, skin->record, "BlendWeights", &shares, &ignored))
        FOR_EACH (const double, share, shares.items, shares.count)
            is_used |= *share > 0;
    free(shares.items);
    return is_used;
}

static void end_skin(Binder *binder)
{
    Model *model = binder->fbx->model;
    model->skin_start[++model->skin_count] = model->binding_count;
    memset(binder->bound_at, 0, binder->fbx->node_count * sizeof *binder->bound_at);
}

static bool bind_mesh(Binder *binder, FbxMesh *mesh, const FbxObject *const *clusters, size_t count)
{
    Affine to_mesh_node_m = into_node_m(binder, mesh->node);
    Affine to_world_m = affine_inverse(&to_mesh_node_m);
    mesh->to_mesh_m = affine_mul(&to_world_m, &mesh->to_mesh_m);
    bool has_unweighted = false;
    bool ok = fbx_read_weights(binder->fbx, clusters, count, mesh, &binder->weight_count,
                               &has_unweighted, binder->error);
    for (size_t i = 0; ok && i < count; i++)
        ok = bind_cluster(binder, clusters[i], &to_mesh_node_m);
    return ok && (!has_unweighted || bind_neutral_bone(binder, mesh->node, &to_mesh_node_m)) &&
           bind_idle_bones(binder);
}

/* Of several skins on one mesh, the first that has a bone counts. */
static bool read_skin(Binder *binder, FbxMesh *mesh)
{
    Model *model = binder->fbx->model;
    const FbxObject **clusters = NULL, *skin = NULL;
    size_t count = 0;
    FBX_EACH_LINK (deformer, mesh->geometry->sources, FBX_SKIN) {
        if (count > 0)
            break;
        skin = deformer->other;
        FBX_EACH_LINK (link, skin->sources, FBX_CLUSTER)
            if (fbx_linked(link->other->sources, FBX_MODEL))
                *APPEND(clusters, count) = link->other;
    }
    bool ok = count == 0 || bind_mesh(binder, mesh, clusters, count);
    free((void *)clusters);
    if (!ok || count == 0)
        return ok || fbx_object_error(binder->fbx->nodes[mesh->node].object, binder->error);
    ModelNode *node = &model->nodes[mesh->node];
    node->skin = (int)model->skin_count;
    node->has_weights = model->has_weights = true;
    node->has_dual_quaternions = uses_dual_quaternions(binder->fbx, skin);
    end_skin(binder);
    return true;
}

/* A file of clips, or a robot of rigid parts, has a skeleton and no skin. */
static bool bind_bare_skeleton(Binder *binder)
{
    const Fbx *fbx = binder->fbx;
    bool ok = true;
    for (int node = 0; ok && node < (int)fbx->node_count; node++)
        if (is_bone(fbx->nodes[node].object))
            ok = add_binding(binder, node, in_centimetres(into_node_m(binder, node)));
    if (fbx->model->binding_count > 0)
        end_skin(binder);
    return ok;
}

bool fbx_read_skins(Fbx *fbx, Error *error)
{
    Model *model = fbx->model;
    Binder binder = {fbx, default_world_m(model), NEW(size_t, fbx->node_count), .error = error};
    model->skin_start = NEW(size_t, model->mesh_count + 2);
    bool ok = true;
    for (size_t i = 0; ok && i < model->mesh_count; i++)
        ok = read_skin(&binder, &fbx->meshes[i]);
    ok = ok && (model->skin_count > 0 || bind_bare_skeleton(&binder));
    free(binder.world_m);
    free(binder.bound_at);
    return ok;
}
