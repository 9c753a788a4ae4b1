#include <stdlib.h>

#include "formats/gltf/rewrite.h"
#include "formats/gltf/uri.h"
#include "os/file.h"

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
    UriScope scope = {folder, .max_bytes = MODEL_MAX_BYTES};
    bool has_room = writer->bin.length < MODEL_MAX_BYTES;
    const char *type =
        has_room && uri_read(uri, &scope, &bytes, &ignored) ? mime_type_of(&bytes) : NULL;
    if (type) {
        drop(image, "uri");
        drop(image, "mimeType");
        json_add_string(image, "mimeType", type);
        int view = gltf_writer_add_view(writer, bytes.data, bytes.length, WRITE_OTHER);
        cJSON_AddNumberToObject(image, "bufferView", view);
    }
    text_free(&bytes);
    return type != NULL;
}

static void carry_images(GltfWriter *writer, const char *from_path, const char *to_path,
                         bool is_binary)
{
    char *from = path_folder(from_path), *to = path_folder(to_path);
    cJSON *image;
    cJSON_ArrayForEach (image, json_get(writer->json, "images")) {
        const char *uri = json_string_or(image, "uri", NULL);
        if (!uri || (is_binary && take_in_image(writer, image, uri, from)))
            continue;
        char *moved = uri_rebase(uri, from, to);
        cJSON_ReplaceItemInObjectCaseSensitive(image, "uri", cJSON_CreateString(moved));
        free(moved);
    }
    free(from);
    free(to);
}

bool gltf_rewrite_save(GltfWriter *writer, const char *from, const char *path, Text *file,
                       Error *error)
{
    bool is_binary = !path || !text_has_suffix(path, ".gltf");
    if (path)
        carry_images(writer, from, path, is_binary);
    gltf_rewrite_compact(writer);
    if (is_binary)
        return gltf_writer_pack(writer, file, error);
    if (writer->bin.length) {
        char *uri = uri_embed(&writer->bin);
        json_add_string(json_get(writer->json, "buffers")->child, "uri", uri);
        free(uri);
    }
    json_add_text(file, writer->json, JSON_PRETTY);
    text_add(file, "\n");
    return true;
}
