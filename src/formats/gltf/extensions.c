#include "formats/gltf/extensions.h"

#include <string.h>

#include "base/memory.h"
#include "formats/gltf/gltf.h"

static const char *const read_names[] = {"KHR_mesh_quantization",   "EXT_meshopt_compression",
                                         "KHR_meshopt_compression", DRACO_EXTENSION,
                                         "KHR_animation_pointer",   "MSFT_lod",
                                         "KHR_node_visibility",     NULL};

/* Starts of names whose specifications move no skinned vertex, wherever they are used. */
static const char *const harmless_starts[] = {"KHR_materials_variants",
                                              "KHR_techniques_webgl",
                                              "KHR_xmp",
                                              "KHR_node_hoverability",
                                              "KHR_node_selectability",
                                              "GODOT_single_root",
                                              "EXT_mesh_gpu_instancing",
                                              "OMI_collider",
                                              "OMI_physics_",
                                              "VRM"};

/* A name has the form PREFIX_scope_feature. These start the scopes of looks and sounds. */
static const char *const harmless_scopes[] = {"material", "texture", "image",
                                              "light",    "camera",  "audio"};

/* Where an extension is used, as bits. */
enum {
    ON_LOOKS = 1, /* on what is never read */
    ON_ROOT = 2,
    ON_SCENE = 4, /* on a node or a scene, as a light is */
    ON_SHAPE = 8, /* on anything else: meshes, skins, animations and their data */
};

typedef struct Unknown {
    const char *name;
    unsigned places;
    const char *where; /* the key in the document of a use that is not on looks */
} Unknown;

typedef struct Unknowns {
    Unknown *items; /* sorted by name */
    size_t count;
} Unknowns;

bool gltf_extension_is_read(const char *name)
{
    return gltf_find_word(name, read_names) >= 0;
}

bool gltf_requires_extension(const cJSON *document, const char *name)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, "extensionsRequired"))
        if (text_equal(item->valuestring, name))
            return true;
    return false;
}

static bool starts_with_any(const char *text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_starts_with(text, starts[i]))
            return true;
    return false;
}

static bool has_harmless_scope(const char *name)
{
    const char *mark = strchr(name, '_');
    return mark && starts_with_any(mark + 1, harmless_scopes, COUNT_OF(harmless_scopes));
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Unknown *)a)->name, ((const Unknown *)b)->name);
}

static void note_uses(Unknowns *unknowns, const cJSON *json, unsigned place, const char *where)
{
    bool lists_extensions = text_equal(json->string, "extensions") && cJSON_IsObject(json);
    const cJSON *item;
    cJSON_ArrayForEach (item, json) {
        Unknown *unknown = lists_extensions ? bsearch(&(Unknown){item->string}, unknowns->items,
                                                      unknowns->count, sizeof(Unknown), by_name)
                                            : NULL;
        if (unknown && place > unknown->places && place != ON_LOOKS)
            unknown->where = where;
        if (unknown)
            unknown->places |= place;
        if (!text_equal(item->string, "extras"))
            note_uses(unknowns, item,
                      lists_extensions && has_harmless_scope(item->string) ? ON_LOOKS : place,
                      where);
    }
}

static unsigned place_of(const char *key)
{
    static const char *const looks[] = {"materials", "textures", "images", "samplers",
                                        "cameras",   "asset",    NULL};
    if (gltf_find_word(key, looks) >= 0)
        return ON_LOOKS;
    if (text_equal(key, "nodes") || text_equal(key, "scenes"))
        return ON_SCENE;
    return text_equal(key, "extensions") ? ON_ROOT : ON_SHAPE;
}

/* Beside a use on looks, the root only holds its tables. With no use at all, an extension changes
 * what the core properties mean, as KHR_mesh_quantization does. */
static bool is_harmless(const Unknown *unknown)
{
    if (unknown->places & ON_SHAPE)
        return false;
    return has_harmless_scope(unknown->name) ||
           (unknown->places & (ON_LOOKS | ON_SCENE)) == ON_LOOKS;
}

static bool check_unknowns(const cJSON *document, Unknowns *unknowns, Error *error)
{
    qsort(unknowns->items, unknowns->count, sizeof(Unknown), by_name);
    const cJSON *item;
    cJSON_ArrayForEach (item, document)
        if (!text_equal(item->string, "extras"))
            note_uses(unknowns, item, place_of(item->string), item->string);
    for (size_t i = 0; i < unknowns->count; i++) {
        /* Of a name that is listed twice, this finds the one that was noted. */
        const Unknown *unknown = bsearch(&unknowns->items[i], unknowns->items, unknowns->count,
                                         sizeof(Unknown), by_name);
        if (!is_harmless(unknown))
            return error_set(error,
                             "extensionsRequired: '%.80s' is not supported, and may change the "
                             "%.40s; export the model without it",
                             unknown->name, unknown->places >= ON_SCENE ? unknown->where : "model");
    }
    return true;
}

bool gltf_check_extensions(const cJSON *document, Error *error)
{
    const cJSON *required = NULL, *item;
    if (!json_read_strings(document, "extensionsRequired", &required, error))
        return false;
    Unknowns unknowns = {0};
    cJSON_ArrayForEach (item, required)
        if (!gltf_extension_is_read(item->valuestring) &&
            !starts_with_any(item->valuestring, harmless_starts, COUNT_OF(harmless_starts)))
            APPEND(unknowns.items, unknowns.count)->name = item->valuestring;
    bool ok = unknowns.count == 0 || check_unknowns(document, &unknowns, error);
    free(unknowns.items);
    return ok;
}
