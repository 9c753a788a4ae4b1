#include "formats/gltf/gltf.h"

#include "base/memory.h"
#include "formats/gltf/buffers.h"
#include "formats/gltf/container.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/fields.h"
#include "formats/gltf/limits.h"
#include "formats/gltf/nodes.h"
#include "formats/gltf/tree.h"
#include "os/file.h"

static bool check_version(const cJSON *json, Error *error)
{
    const char *version = json_string_or(json_get(json, "asset"), "version", NULL);
    if (!version)
        return error_set(error, "is JSON but not glTF: it has no asset.version; give a .glb, "
                                ".gltf or .vrm file");
    return text_starts_with(version, "2.") ||
           error_set(error, "asset: version: is '%.20s'; export the model as glTF 2.0", version);
}

/* Finding a key walks its object, so one huge object used many times would take quadratic time.
 * Extras are never searched. The parser has bounded the depth. */
static bool check_object_sizes(const cJSON *json, Error *error)
{
    size_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, json) {
        count++;
        if (item->child && !text_equal(item->string, "extras") && !check_object_sizes(item, error))
            return item->string ? error_at(error, "%.40s", item->string) : false;
    }
    return !cJSON_IsObject(json) ||
           gltf_within_limit(count, GLTF_MAX_OBJECT_KEYS, "keys in one object", error);
}

static bool read_document(Gltf *gltf, UriScope scope, Error *error)
{
    GltfBytes binary_chunk = {0};
    gltf->hash = content_hash(gltf->file.data, gltf->file.length);
    gltf->byte_count = gltf->stored_count = gltf->file.length;
    if (!gltf_open_container(gltf, &binary_chunk, error) || !check_version(gltf->json, error) ||
        !check_object_sizes(gltf->json, error))
        return false;
    gltf_tree_drop_overridden(gltf->json);
    return gltf_check_extensions(gltf->json, error) &&
           gltf_read_list(gltf->json, "accessors", &gltf->accessors, error) &&
           gltf_read_list(gltf->json, "meshes", &gltf->meshes, error) &&
           gltf_read_list(gltf->json, "skins", &gltf->skins, error) &&
           gltf_read_list(gltf->json, "animations", &gltf->animations, error) &&
           gltf_read_list(gltf->json, "nodes", &gltf->node_objects, error) &&
           gltf_read_nodes(gltf, error) && gltf_read_buffers(gltf, binary_chunk, scope, error);
}

/* Takes `file`. */
static Gltf *open_document(const char *path, Text file, UriScope scope, Error *error)
{
    Gltf *gltf = NEW(Gltf, 1);
    gltf->path = text_copy(path);
    gltf->file = file;
    if (read_document(gltf, scope, error))
        return gltf;
    error_prepend(error, "%s", path);
    gltf_free(gltf);
    return NULL;
}

Gltf *gltf_load(const char *path, const GltfOptions *options, Error *error)
{
    Text file = {0};
    if (!file_read(path, GLTF_MAX_BYTES, &file, error))
        return NULL;
    char *folder = path_folder(path);
    UriScope scope = {folder, options && options->allow_outside};
    Gltf *gltf = open_document(path, file, scope, error);
    if (gltf)
        gltf_note_images(gltf);
    free(folder);
    return gltf;
}

Gltf *gltf_load_bytes(const char *name, const void *bytes, size_t count, Error *error)
{
    if (!gltf_within_limit(count, GLTF_MAX_BYTES, "bytes", error)) {
        error_prepend(error, "%s", name);
        return NULL;
    }
    Text file = {0};
    text_add_bytes(&file, bytes, count);
    return open_document(name, file, (UriScope){0}, error);
}

void gltf_free(Gltf *gltf)
{
    if (!gltf)
        return;
    for (size_t i = 0; i < gltf->buffer_count; i++)
        free(gltf->buffers[i].owned);
    for (size_t i = 0; i < gltf->view_count; i++)
        free(gltf->views[i].bytes.owned);
    free(gltf->buffers);
    free(gltf->views);
    free(gltf->nodes);
    free(gltf->order);
    free(gltf->accessors.items);
    free(gltf->meshes.items);
    free(gltf->skins.items);
    free(gltf->animations.items);
    free(gltf->node_objects.items);
    cJSON_Delete(gltf->json);
    text_free(&gltf->file);
    free(gltf->path);
    free(gltf);
}
