#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "formats/model/format.h"
#include "formats/model/shown.h"

bool model_add_nodes(Model *model, size_t count, Error *error)
{
    size_t first = model->node_count;
    if (!model_within_limit(first + count, MODEL_MAX_NODES, "nodes", error))
        return false;
    model->node_count += count;
    model->nodes = memory_resize(model->nodes, model->node_count, sizeof(ModelNode));
    model->local_m = memory_resize(model->local_m, model->node_count, sizeof(Transform));
    model->order = memory_resize(model->order, model->node_count, sizeof(int));
    for (size_t i = first; i < model->node_count; i++) {
        model->nodes[i] = (ModelNode){NULL, NO_NODE, NO_MESH, NO_SKIN};
        model->local_m[i] = (Transform){.rotation = quat_identity(), vec3(1, 1, 1)};
    }
    return true;
}

/* Takes the nodes in the file's order, each after those of its ancestors that are still to come. */
bool model_order_nodes(Model *model, Error *error)
{
    enum { UNSEEN = 0, CLIMBING = -1 };
    int *depth = NEW(int, model->node_count), *chain = NEW(int, model->node_count);
    size_t placed = 0;
    bool ok = true;
    for (size_t start = 0; ok && start < model->node_count; start++) {
        int node = (int)start, length = 0;
        for (; node != NO_NODE && depth[node] == UNSEEN; node = model->nodes[node].parent) {
            depth[node] = CLIMBING;
            chain[length++] = node;
        }
        int level = node == NO_NODE ? 0 : depth[node];
        if (level == CLIMBING)
            ok = error_set(error, "nodes[%d]: is its own ancestor; the nodes form a cycle", node);
        else if (!model_within_limit(level + length, MODEL_MAX_NODE_DEPTH, "levels of nodes",
                                     error))
            ok = error_at(error, "nodes[%zu]", start);
        while (length > 0) {
            node = chain[--length];
            depth[node] = ++level;
            model->order[placed++] = node;
        }
    }
    free(depth);
    free(chain);
    return ok;
}

/* Engines disagree on what a sheared matrix means, which matters only if a joint hangs from it. */
static bool check_shear(const Model *model, Error *error)
{
    bool *carries_joint = NEW(bool, model->node_count);
    bool ok = true;
    for (size_t i = model->node_count; ok && i-- > 0;) {
        int node = model->order[i], parent = model->nodes[node].parent;
        carries_joint[node] |= model->nodes[node].is_joint;
        if (parent != NO_NODE)
            carries_joint[parent] |= carries_joint[node];
        if (carries_joint[node] && model->nodes[node].sheared)
            ok = error_set(error,
                           "nodes[%d]: matrix: has shear, which %s forbids; apply the node's "
                           "transform and export again",
                           node, model->format->name);
    }
    free(carries_joint);
    return ok;
}

static void name_if_nameless(char **name, const char *kind, size_t index)
{
    if (*name && **name)
        return;
    free(*name);
    *name = text_format("%s_%zu", kind, index);
}

bool model_complete(Model *model, Error *error)
{
    assert(model->binding_count == (model->skin_count ? model->skin_start[model->skin_count] : 0));
    for (size_t i = 0; i < model->node_count; i++) {
        assert(model->nodes[i].skin < (int)model->skin_count);
        name_if_nameless(&model->nodes[i].name, "node", i);
        /* A name must not start a line of its own, which could pass for a command to paste. */
        for (char *c = model->nodes[i].name; (c = strchr(c, '\n'));)
            *c = ' ';
    }
    for (size_t i = 0; i < model->clip_count; i++)
        name_if_nameless(&model->clip_names[i], "clip", i);
    if (!model_order_nodes(model, error))
        return false;
    model_settle_shown(model);
    model_settle_lods(model);
    return check_shear(model, error);
}

void model_free(Model *model)
{
    if (!model)
        return;
    if (model->document)
        model->format->close(model->document);
    for (size_t i = 0; i < model->node_count; i++)
        free(model->nodes[i].name);
    for (size_t i = 0; i < model->clip_count; i++)
        free(model->clip_names[i]);
    free(model->nodes);
    free(model->local_m);
    free(model->order);
    free(model->skin_start);
    free(model->bindings);
    free(model->clip_names);
    free(model->humanoid);
    free(model->constraints);
    text_free(&model->file);
    free(model->path);
    free(model);
}
