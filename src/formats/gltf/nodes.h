/* The node hierarchy. */
#pragma once

#include "formats/gltf/gltf.h"

/* Fills the document's nodes and order from its node_objects, and checks that they form trees. */
bool gltf_read_nodes(Gltf *gltf, Error *error);
/* From 16 numbers in column order. Refuses one that is not finite, or has perspective. */
bool gltf_to_affine(const double matrix[16], Affine *affine, Error *error);
