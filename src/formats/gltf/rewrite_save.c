#include <stdlib.h>

#include "formats/gltf/limits.h"
#include "formats/gltf/rewrite.h"
#include "formats/gltf/uri.h"
#include "os/file.h"

bool gltf_rewrite_check_name(const char *path, Error *error)
{
    return text_has_suffix(path, ".glb") || text_has_suffix(path, ".vrm") ||
           text_has_suffix(path, ".gltf") ||
           error_set(error, "%s: the format is unknown; end the name in .glb, .gltf or .vrm", path);
}

/* NULL for a format that needs an extension, or that is no picture. */
static const char *mime_type_of(const Text *bytes)
{
    if (text_starts_with(text_string(bytes), "\x89PNG"))
        return "image/png";
    return text_starts_with(text_string(bytes), "\xff\xd8\xff") ? "image/jpeg" : NULL;
}

static bool take_in_image(GltfWriter *writer, cJSON *image, const char *uri, const char *folder)
{
    Text bytes = {0};
    Error ignored; /* a missing texture stays missing */
    UriScope scope = {folder, .max_bytes = GLTF_MAX_BYTES};
    bool has_room = writer->bin.length < GLTF_MAX_BYTES;
    const char *type =
        has_room && uri_read(uri, &scope, &bytes, &ignored) ? mime_type_of(&bytes) : NULL;
    if (type) {
        cJSON_DeleteItemFromObjectCaseSensitive(image, "uri");
        cJSON_DeleteItemFromObjectCaseSensitive(image, "mimeType");
        json_add_string(image, "mimeType", type);
        int view = gltf_writer_add_view(writer, bytes.data, bytes.length, WRITE_OTHER);
        cJSON_AddNumberToObject(image, "bufferView", view);
    }
    text_free(&bytes);
    return type != NULL;
}

static void carry_images(GltfWriter *writer, const char *from, const char *to, bool is_binary)
{
    cJSON *image;
    cJSON_ArrayForEach (image, json_get(writer->json, "images")) {
        const char *uri = json_string_or(image, "uri", NULL);
        if (!uri || (is_binary && take_in_image(writer, image, uri, from)))
            continue;
        char *moved = uri_rebase(uri, from, to);
        cJSON_ReplaceItemInObjectCaseSensitive(image, "uri", cJSON_CreateString(moved));
        free(moved);
    }
}

static void add_as_text(GltfWriter *writer, Text *file)
{
    gltf_rewrite_compact(writer);
    if (writer->bin.length) {
        char *uri = uri_embed(&writer->bin);
        json_add_string(json_get(writer->json, "buffers")->child, "uri", uri);
        free(uri);
    }
    json_add_text(file, writer->json, JSON_PRETTY);
    text_add(file, "\n");
}

bool gltf_rewrite_file(GltfWriter *writer, const Gltf *source, const char *path, Text *file,
                       Error *error)
{
    char *from = path_folder(source->path), *to = path_folder(path);
    bool is_binary = !text_has_suffix(path, ".gltf");
    carry_images(writer, from, to, is_binary);
    free(from);
    free(to);
    if (is_binary)
        return gltf_rewrite_pack(writer, file, error) || error_at(error, "%s", path);
    add_as_text(writer, file);
    return true;
}
