/* Which extensions are read, and which of the others a file may require and still be judged. */
#pragma once

#include "base/json.h"

#define DRACO_EXTENSION "KHR_draco_mesh_compression"

/* Whether it is one whose objects are read. */
bool gltf_extension_is_read(const char *name);
bool gltf_requires_extension(const cJSON *document, const char *name);
/* Refuses, by name, a required extension that is not read and that could bear on where a skinned
 * vertex is. O(values × log required). */
bool gltf_check_extensions(const cJSON *document, Error *error);
