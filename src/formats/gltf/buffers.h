/* Buffers, and the views that slice them. */
#pragma once

#include "formats/gltf/uri.h"

/* Fills the document's buffers and views, unpacks meshopt, and adds other files to its hash. */
bool gltf_read_buffers(Gltf *gltf, GltfBytes binary_chunk, UriScope scope, Error *error);
