#include "formats/model/shown.h"

#include "base/memory.h"

typedef enum SkinUse { UNUSED, USED_HIDDEN, USED_SHOWN } SkinUse;

static bool is_skinned(const ModelNode *node)
{
    return node->mesh != NO_MESH && node->skin != NO_SKIN;
}

/* A scale of 0 is how a mesh is put away. glTF ignores a skinned node's transform, but engines
 * that divide by it then draw nothing. */
static void hide_shrunk_meshes(Model *model)
{
    bool *is_shrunk = NEW(bool, model->node_count);
    for (size_t i = 0; i < model->node_count; i++) {
        int index = model->order[i];
        ModelNode *node = &model->nodes[index];
        is_shrunk[index] = vec3_length(model->local_m[index].scale) == 0 ||
                           (node->parent != NO_NODE && is_shrunk[node->parent]);
        node->is_hidden |= is_shrunk[index] && node->mesh != NO_MESH;
    }
    free(is_shrunk);
}

static void show_all_unless_skin_shows(Model *model)
{
    FOR_EACH (const ModelNode, node, model->nodes, model->node_count)
        if (is_skinned(node) && !node->is_hidden)
            return;
    FOR_EACH (ModelNode, node, model->nodes, model->node_count)
        node->is_hidden = false;
}

/* The joints of shown meshes, the shown joints of skins that no mesh has, and all above them. */
static bool *mark_needed(const Model *model)
{
    SkinUse *uses = NEW(SkinUse, model->skin_count);
    FOR_EACH (const ModelNode, node, model->nodes, model->node_count)
        if (is_skinned(node) && uses[node->skin] != USED_SHOWN)
            uses[node->skin] = node->is_hidden ? USED_HIDDEN : USED_SHOWN;
    bool *is_needed = NEW(bool, model->node_count);
    for (size_t skin = 0; skin < model->skin_count; skin++) {
        for (size_t i = model->skin_start[skin]; i < model->skin_start[skin + 1]; i++) {
            int node = model->bindings[i].node;
            is_needed[node] |=
                uses[skin] == USED_SHOWN || (uses[skin] == UNUSED && !model->nodes[node].is_hidden);
        }
    }
    for (size_t i = model->node_count; i-- > 0;) {
        int node = model->order[i], parent = model->nodes[node].parent;
        if (parent != NO_NODE)
            is_needed[parent] |= is_needed[node];
    }
    free(uses);
    return is_needed;
}

/* A skeleton that is in use stays whole, though only a hidden glove has its fingers. */
void model_settle_shown(Model *model)
{
    hide_shrunk_meshes(model);
    show_all_unless_skin_shows(model);
    for (size_t i = 0; i < model->binding_count; i++)
        model->nodes[model->bindings[i].node].is_joint = true;
    bool *is_needed = mark_needed(model);
    for (size_t i = 0; i < model->node_count; i++) {
        ModelNode *node = &model->nodes[model->order[i]];
        const ModelNode *parent = node->parent == NO_NODE ? NULL : &model->nodes[node->parent];
        node->is_in_skeleton = parent && parent->is_in_skeleton;
        node->is_spare = !is_needed[model->order[i]] && !node->is_in_skeleton &&
                         (node->is_joint || node->is_hidden || (parent && parent->is_spare));
        node->is_joint &= !node->is_spare;
        node->is_in_skeleton |= node->is_joint;
        model->joint_count += node->is_joint;
    }
    free(is_needed);
}
