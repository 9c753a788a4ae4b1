/* A changed copy of a document. Whatever is not replaced stays as it was, compressed or not,
 * understood or not, and nothing is renumbered, so unknown extensions still hold. Numbers in its
 * tree may be raw items (see tree.h), so they are read through this header. */
#pragma once

#include "formats/gltf/tree.h"
#include "formats/gltf/write.h"

/* Puts the data of all the source's buffers into the writer's, which becomes buffer 0. */
void gltf_rewrite_gather(GltfWriter *writer, const Gltf *source);
/* Drops the bytes that were replaced, and describes the buffers. */
void gltf_rewrite_compact(GltfWriter *writer);

/* NaN when there is none. */
static inline double number_at(const cJSON *object, const char *key)
{
    return gltf_tree_number(json_get(object, key));
}

/* 0 when there is none. */
static inline size_t size_at(const cJSON *object, const char *key)
{
    double number = number_at(object, key);
    return number >= 0 && number <= UINT32_MAX ? (size_t)number : 0;
}

static inline void set_number(cJSON *object, const char *key, size_t number)
{
    if (json_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, cJSON_CreateNumber((double)number));
    else
        cJSON_AddNumberToObject(object, key, (double)number);
}

static inline void drop(cJSON *object, const char *key)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
}
