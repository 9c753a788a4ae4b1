#include "formats/gltf/container.h"

#include <string.h>

#include "base/memory.h"
#include "base/unicode.h"
#include "formats/gltf/tree.h"

#define EXPORT_STEPS "choose File > Export > glTF 2.0, with skinning on"

#define COMPRESSED                                                                                 \
    "is compressed, not glTF; unpack it or, if it is a Blender file, open it in Blender "          \
    "and " EXPORT_STEPS

static const struct {
    const char *start, *suffix, *advice;
} other_formats[] = {
    {"version https://git-lfs", NULL, "is a Git LFS pointer, not the model; run 'git lfs pull'"},
    {"Kaydara FBX", ".fbx",
     "is an FBX file, not glTF; to convert it, import it into Blender and " EXPORT_STEPS},
    {"; FBX", NULL,
     "is a text FBX file, not glTF; convert it with FBX2glTF, or export glTF from its source"},
    {"BLENDER", ".blend",
     "is a Blender file, not glTF; to convert it, open it in Blender and " EXPORT_STEPS},
    {"PK\3\4", NULL, "is a zip archive, not glTF; unpack it and name the model inside"},
    {"\x1f\x8b", NULL, COMPRESSED},
    {"\x28\xb5\x2f\xfd", NULL, COMPRESSED},
};

const char *gltf_advice_for_name(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(other_formats); i++)
        if (other_formats[i].suffix && text_has_suffix(path, other_formats[i].suffix))
            return other_formats[i].advice;
    return NULL;
}

static bool explain_other_format(const Gltf *gltf, Error *error)
{
    if (gltf->file.length == 0)
        return error_set(error, "is empty; export or copy it again");
    const char *by_name = gltf_advice_for_name(gltf->path);
    for (size_t i = 0; i < COUNT_OF(other_formats); i++) {
        /* The name says more than that it is compressed. */
        bool is_vague = by_name && text_equal(other_formats[i].advice, COMPRESSED);
        if (!is_vague && text_starts_with(gltf->file.data, other_formats[i].start))
            return error_set(error, "%s", other_formats[i].advice);
    }
    if (by_name)
        return error_set(error, "%s", by_name);
    return error_set(error, "is not glTF: it starts with neither a GLB header nor a JSON object; "
                            "give a .glb, .gltf or .vrm file");
}

static bool parse(Gltf *gltf, GltfBytes text, Error *error)
{
    gltf->json_text = text;
    gltf->json = gltf_tree_parse((const char *)text.data, text.length, error);
    return gltf->json != NULL;
}

static bool fail_cut_short(size_t has, size_t needs, Error *error)
{
    return error_set(error, "is cut short: it has %zu bytes of %zu; export or copy it again", has,
                     needs);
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

static bool open_glb(Gltf *gltf, GltfBytes *binary, Error *error)
{
    const uint8_t *bytes = (const uint8_t *)gltf->file.data;
    if (gltf->file.length < GLB_HEADER_BYTES)
        return error_set(error, "is cut short inside its header; export or copy it again");
    uint32_t version = gltf_u32_at(bytes + 4), length = gltf_u32_at(bytes + 8);
    if (version != 2)
        return error_set(error, "is GLB version %u; export it as glTF 2.0", version);
    if (length > gltf->file.length)
        return fail_cut_short(gltf->file.length, length, error);
    GltfBytes json = {0};
    if (!find_chunks(bytes, length, &json, binary, error))
        return false;
    /* Some exporters pad with zeros where spaces belong. */
    while (json.length > 0 && json.data[json.length - 1] == 0)
        json.length--;
    return parse(gltf, json, error) || error_at(error, "JSON chunk");
}

bool gltf_open_container(Gltf *gltf, GltfBytes *binary, Error *error)
{
    Text *file = &gltf->file;
    gltf->is_binary = file->length >= 4 && gltf_u32_at((const uint8_t *)file->data) == GLB_MAGIC;
    if (gltf->is_binary)
        return open_glb(gltf, binary, error);
    if (!unicode_to_utf8(file, error))
        return explain_other_format(gltf, error);
    const char *text = text_string(file);
    if (text[strspn(text, " \t\r\n")] != '{')
        return explain_other_format(gltf, error);
    return parse(gltf, (GltfBytes){(const uint8_t *)text, file->length}, error);
}
