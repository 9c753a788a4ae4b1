/* The outside of a glTF file: GLB chunks or plain JSON. */
#include <string.h>

#include "formats/gltf/gltf.h"
#include "formats/gltf/tree.h"

static bool parse(Gltf *gltf, GltfBytes text, Error *error)
{
    gltf->json_text = text;
    gltf->json = gltf_tree_parse((const char *)text.data, text.length, error);
    return gltf->json != NULL;
}

static bool find_chunks(const uint8_t *bytes, size_t length, GltfBytes *json, GltfBytes *binary,
                        Error *error)
{
    /* Fewer bytes than a chunk's header are padding. */
    for (size_t at = GLB_HEADER_BYTES; at + GLB_CHUNK_HEADER_BYTES <= length;) {
        GltfBytes chunk = {bytes + at + GLB_CHUNK_HEADER_BYTES, gltf_u32_at(bytes + at)};
        uint32_t type = gltf_u32_at(bytes + at + 4);
        if (chunk.length > length - at - GLB_CHUNK_HEADER_BYTES)
            return error_set(error, "byte %zu: a chunk of %zu bytes runs past the end of the file",
                             at, chunk.length);
        if (type == GLB_CHUNK_JSON && at == GLB_HEADER_BYTES)
            *json = chunk;
        if (type == GLB_CHUNK_BIN && !binary->data)
            *binary = chunk;
        at += GLB_CHUNK_HEADER_BYTES + chunk.length;
    }
    return json->data || error_set(error, "byte 12: a GLB must start with a JSON chunk");
}

static bool open_glb(Gltf *gltf, Error *error)
{
    const uint8_t *bytes = (const uint8_t *)gltf->model->file.data;
    if (gltf->model->file.length < GLB_HEADER_BYTES)
        return error_set(error, "is cut short inside its header; export or copy it again");
    uint32_t version = gltf_u32_at(bytes + 4), length = gltf_u32_at(bytes + 8);
    if (version != 2)
        return error_set(error, "is GLB version %u; export it as glTF 2.0", version);
    if (length > gltf->model->file.length)
        return error_set(error, "is cut short: it has %zu bytes of %u; export or copy it again",
                         gltf->model->file.length, length);
    GltfBytes json = {0};
    if (!find_chunks(bytes, length, &json, &gltf->binary_chunk, error))
        return false;
    /* Some exporters pad with zeros where spaces belong. */
    while (json.length > 0 && json.data[json.length - 1] == 0)
        json.length--;
    return parse(gltf, json, error) || error_at(error, "JSON chunk");
}

bool gltf_recognises(const Text *file)
{
    const char *text = text_string(file);
    return text_starts_with(text, "glTF") || text[strspn(text, " \t\r\n")] == '{';
}

bool gltf_open_container(Gltf *gltf, Error *error)
{
    const Text *file = &gltf->model->file;
    if (!text_starts_with(file->data, "glTF"))
        return parse(gltf, (GltfBytes){(const uint8_t *)file->data, file->length}, error);
    if (file->length != gltf->model->stored_bytes) /* it had a byte order mark, or was UTF-16 */
        return error_set(error, "is a GLB that was saved as text; export or copy it again");
    return open_glb(gltf, error);
}
