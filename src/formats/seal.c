#include "formats/seal.h"

#include <string.h>

#include "formats/gltf/gltf.h"
#include "os/file.h"

enum { SEAL_BYTES = 64, GLB_SEAL_AT = GLB_HEADER_BYTES + GLB_CHUNK_HEADER_BYTES + 1 };

static bool is_glb(const Text *model)
{
    return model->length > GLB_SEAL_AT && gltf_u32_at((const uint8_t *)model->data) == GLB_MAGIC;
}

static void lengthen(char *field)
{
    uint32_t length = gltf_u32_at((const uint8_t *)field) + SEAL_BYTES;
    memcpy(field, &length, sizeof length);
}

/* Writes the seal that the rest of the model calls for. */
static void fill(Text *model, size_t at)
{
    memset(model->data + at, ' ', SEAL_BYTES);
    uint64_t hash = content_hash(model->data, model->length);
    for (int bit = 0; bit < SEAL_BYTES; bit++)
        model->data[at + bit] = hash >> bit & 1 ? '\t' : ' ';
}

void seal_add(Text *model)
{
    size_t at = is_glb(model) ? GLB_SEAL_AT : strcspn(text_string(model), "\n");
    size_t rest = model->length - at;
    text_addf(model, "%*s", SEAL_BYTES, "");
    memmove(model->data + at + SEAL_BYTES, model->data + at, rest);
    if (is_glb(model)) {
        lengthen(model->data + GLB_HEADER_BYTES - sizeof(uint32_t));
        lengthen(model->data + GLB_HEADER_BYTES);
    }
    fill(model, at);
}

bool seal_is_intact(Text *model)
{
    size_t end = is_glb(model) ? GLB_SEAL_AT + SEAL_BYTES : strcspn(text_string(model), "\n");
    if (end < SEAL_BYTES || end > model->length)
        return false;
    char found[SEAL_BYTES], *seal = model->data + end - SEAL_BYTES;
    memcpy(found, seal, SEAL_BYTES);
    fill(model, end - SEAL_BYTES);
    bool intact = memcmp(found, seal, SEAL_BYTES) == 0;
    memcpy(seal, found, SEAL_BYTES);
    return intact;
}
