/* Buffer views packed with meshoptimizer. */
#pragma once

#include "formats/gltf/gltf.h"

/* A buffer's or view's meshopt object, under either of the extension's names, or NULL. */
const cJSON *meshopt_extension(const cJSON *object);
/* Whether the data is in a form that this build cannot unpack, though it may be sound. */
bool meshopt_is_too_new(GltfBytes packed);
/* Unpacks into new memory, and tells the view of its bytes and its filter. On failure there is
 * nothing to free. */
bool meshopt_unpack(const Gltf *gltf, const cJSON *extension, GltfBytes packed, GltfView *view,
                    Error *error);
