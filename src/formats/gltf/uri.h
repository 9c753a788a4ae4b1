/* The bytes that a URI in a model stands for: embedded data, or a regular file beside the model.
 * Never the network, a device or an absolute path. */
#pragma once

#include "formats/gltf/gltf.h"

typedef struct UriScope {
    const char *folder; /* the model's; NULL allows embedded data alone */
    bool allow_outside;
    size_t max_bytes; /* of a file */
} UriScope;

bool uri_is_embedded(const char *uri);
/* Notes the image files that the model names as inputs, though they are not read. */
void gltf_note_images(const Gltf *gltf);
/* Fills an empty buffer. On failure there is nothing to free. */
bool uri_read(const char *uri, const UriScope *scope, Text *contents, Error *error);
/* A URI that starts from `from_folder`, as a new one that starts from `to_folder`. Embedded data,
 * URLs and absolute paths are copied. */
char *uri_rebase(const char *uri, const char *from_folder, const char *to_folder);
/* Gives a buffer's object a data URI that holds the bytes. */
void uri_embed(cJSON *object, const Text *bytes);
