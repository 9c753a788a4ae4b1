/* The order in which three.js's GLTFLoader reserves names. Meshes are left out, since they are
 * named after every node. So are nodes that the loader never reaches. */
#include "base/memory.h"
#include "formats/gltf/gltf.h"

/* Objects of one kind, each of which is loaded once. */
typedef struct Pool {
    cJSON **items;
    size_t count;
    bool *is_loaded;
} Pool;

typedef struct Loader {
    Pool named_nodes, whole_nodes, skins, cameras, lights;
    NameBearer *bearers;
    size_t count;
} Loader;

static Pool pool_of(const cJSON *array)
{
    Pool pool = {0};
    pool.items = json_index(array, &pool.count);
    pool.is_loaded = NEW(bool, pool.count);
    return pool;
}

/* The object that `number` picks, the first time; else NULL. */
static const cJSON *take(Pool *pool, const cJSON *number)
{
    size_t index;
    Error ignored;
    if (!gltf_to_index(number, pool->count, "", &index, &ignored) || pool->is_loaded[index])
        return NULL;
    pool->is_loaded[index] = true;
    return pool->items[index];
}

static void reserve(Loader *loader, const cJSON *object, int node)
{
    const char *name = json_string_or(object, "name", "");
    if (*name)
        *APPEND(loader->bearers, loader->count) = (NameBearer){name, node};
}

static void name_node(Loader *loader, const cJSON *number)
{
    const cJSON *node = take(&loader->named_nodes, number);
    if (!node)
        return;
    const cJSON *light = json_get(gltf_extension(node, "KHR_lights_punctual"), "light");
    reserve(loader, node, number->valueint);
    reserve(loader, take(&loader->cameras, json_get(node, "camera")), NO_NODE);
    reserve(loader, take(&loader->lights, light), NO_NODE);
}

/* Recurses no deeper than the nodes do. */
static void load_node(Loader *loader, const cJSON *number)
{
    const cJSON *node = take(&loader->whole_nodes, number), *item;
    name_node(loader, number);
    cJSON_ArrayForEach (item, json_get(node, "children"))
        load_node(loader, item);
    const cJSON *skin = take(&loader->skins, json_get(node, "skin"));
    cJSON_ArrayForEach (item, json_get(skin, "joints"))
        name_node(loader, item);
}

NameBearer *gltf_three_js_bearers(const Model *model, size_t *count)
{
    const Gltf *gltf = model->document;
    const cJSON *json = gltf->json, *nodes = json_get(json, "nodes"), *holder, *item;
    Loader loader = {pool_of(nodes), pool_of(nodes), pool_of(json_get(json, "skins")),
                     pool_of(json_get(json, "cameras")),
                     pool_of(json_get(gltf_extension(json, "KHR_lights_punctual"), "lights"))};
    cJSON_ArrayForEach (holder, json_get(json, "scenes")) {
        reserve(&loader, holder, NO_NODE);
        cJSON_ArrayForEach (item, json_get(holder, "nodes"))
            load_node(&loader, item);
    }
    cJSON_ArrayForEach (holder, json_get(json, "animations"))
        cJSON_ArrayForEach (item, json_get(holder, "channels"))
            load_node(&loader, json_get(json_get(item, "target"), "node"));
    const Pool pools[] = {loader.named_nodes, loader.whole_nodes, loader.skins, loader.cameras,
                          loader.lights};
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        free(pools[i].items);
        free(pools[i].is_loaded);
    }
    *count = loader.count;
    return loader.bearers;
}
