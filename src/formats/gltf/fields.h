/* Checked readers for the kinds of field that glTF objects share. Errors name the key. */
#pragma once

#include "formats/gltf/gltf.h"

#define GLTF_ABSENT SIZE_MAX

/* A JSON number that picks one of `count` things, which `what` names in the plural. */
bool gltf_to_index(const cJSON *item, size_t count, const char *what, size_t *index, Error *error);
/* The same at a key. An absent optional one gives GLTF_ABSENT. */
bool gltf_read_index(const cJSON *object, const char *key, JsonNeed need, size_t count,
                     const char *what, size_t *index, Error *error);
/* A count, length or offset of at most 32 bits. An absent optional one gives 0. */
bool gltf_read_size(const cJSON *object, const char *key, JsonNeed need, size_t *size,
                    Error *error);
/* A string's place in the NULL-terminated `choices`. An absent optional one leaves `choice`. */
bool gltf_read_choice(const cJSON *object, const char *key, JsonNeed need,
                      const char *const *choices, int *choice, Error *error);
/* An optional array of objects. Free list->items, even after a failure. */
bool gltf_read_list(const cJSON *object, const char *key, GltfList *list, Error *error);
/* The object's data for an extension, or NULL. */
const cJSON *gltf_extension(const cJSON *object, const char *name);
