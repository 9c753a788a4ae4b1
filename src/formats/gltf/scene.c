/* What the file shows when it loads: its default scene, less the nodes that an extension hides,
 * and the lower levels of detail that stand in for those. Linear in the nodes and channels. */
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/gltf.h"

typedef struct Walk {
    const Gltf *gltf;
    bool *is_switched; /* a clip animates its visibility */
    size_t *waiting, waiting_count;
} Walk;

static const cJSON *lower_levels(const cJSON *node)
{
    return json_get(gltf_extension(node, "MSFT_lod"), "ids");
}

static bool number_levels(const Gltf *gltf, Error *error)
{
    Model *model = gltf->model;
    for (size_t node = 0; node < model->node_count; node++) {
        size_t lod = 0, lower;
        const cJSON *id;
        cJSON_ArrayForEach (id, lower_levels(gltf->node_objects.items[node])) {
            if (!gltf_to_index(id, model->node_count, "nodes", &lower, error) ||
                !model_within_limit(++lod + 1, MODEL_MAX_LODS, "levels of detail", error))
                return error_at(error, "nodes[%zu]: MSFT_lod: ids", node);
            if (lower != node)
                model->nodes[lower].lod = lod;
        }
    }
    return true;
}

static bool *mark_switched(const Gltf *gltf)
{
    static const char start[] = "/nodes/";
    bool *is_switched = NEW(bool, gltf->model->node_count);
    for (size_t i = 0; i < gltf->animations.count; i++) {
        const cJSON *channel;
        cJSON_ArrayForEach (channel, json_get(gltf->animations.items[i], "channels")) {
            const char *pointer =
                json_string_or(gltf_extension(json_get(channel, "target"), "KHR_animation_pointer"),
                               "pointer", "");
            if (!text_starts_with(pointer, start))
                continue;
            char *rest;
            unsigned long node = strtoul(pointer + strlen(start), &rest, 10);
            if (node < gltf->model->node_count &&
                text_equal(rest, "/extensions/" VISIBILITY_EXTENSION "/visible"))
                is_switched[node] = true;
        }
    }
    return is_switched;
}

static bool is_invisible(const cJSON *node)
{
    const cJSON *in_hubs = json_get(gltf_extension(node, "MOZ_hubs_components"), "visible");
    return cJSON_IsFalse(json_get(gltf_extension(node, VISIBILITY_EXTENSION), "visible")) ||
           cJSON_IsFalse(json_get(in_hubs, "visible"));
}

/* Gives whether the node was hidden until now. */
static bool show(Walk *walk, size_t node)
{
    ModelNode *own = &walk->gltf->model->nodes[node];
    if (!own->is_hidden ||
        (is_invisible(walk->gltf->node_objects.items[node]) && !walk->is_switched[node]))
        return false;
    own->is_hidden = false;
    walk->waiting[walk->waiting_count++] = node;
    return true;
}

/* A lower level takes the place of the full one, so with no parent it has that one's. */
static void show_below(Walk *walk)
{
    ModelNode *nodes = walk->gltf->model->nodes;
    while (walk->waiting_count > 0) {
        size_t node = walk->waiting[--walk->waiting_count];
        const cJSON *object = walk->gltf->node_objects.items[node], *item;
        cJSON_ArrayForEach (item, json_get(object, "children"))
            show(walk, (size_t)item->valueint);
        cJSON_ArrayForEach (item, lower_levels(object))
            if (show(walk, (size_t)item->valueint) && nodes[item->valueint].parent == NO_NODE)
                nodes[item->valueint].parent = nodes[node].parent;
    }
}

/* With no default, engines take the first scene; with no scene, every tree. */
static bool show_roots(Walk *walk, const GltfList *scenes, Error *error)
{
    const Model *model = walk->gltf->model;
    if (scenes->count == 0) {
        for (size_t node = 0; node < model->node_count; node++)
            if (model->nodes[node].parent == NO_NODE && model->nodes[node].lod == 0)
                show(walk, node);
        return true;
    }
    size_t scene, node;
    if (!gltf_read_index(walk->gltf->json, "scene", JSON_OPTIONAL, scenes->count, "scenes", &scene,
                         error))
        return false;
    scene = scene == GLTF_ABSENT ? 0 : scene;
    const cJSON *root;
    cJSON_ArrayForEach (root, json_get(scenes->items[scene], "nodes")) {
        if (!gltf_to_index(root, model->node_count, "nodes", &node, error))
            return error_at(error, "scenes[%zu]: nodes", scene);
        show(walk, node);
    }
    return true;
}

bool gltf_read_scene(Gltf *gltf, Error *error)
{
    Model *model = gltf->model;
    for (size_t node = 0; node < model->node_count; node++)
        model->nodes[node].is_hidden = true;
    Walk walk = {gltf, mark_switched(gltf), NEW(size_t, model->node_count)};
    GltfList scenes;
    bool ok = gltf_read_list(gltf->json, "scenes", &scenes, error) && number_levels(gltf, error) &&
              show_roots(&walk, &scenes, error);
    if (ok)
        show_below(&walk);
    free(scenes.items);
    free(walk.is_switched);
    free(walk.waiting);
    return ok;
}
