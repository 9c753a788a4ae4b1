/* The geometry and weights of one primitive of a skinned mesh. */
#pragma once

#include "formats/gltf/gltf.h"

/* A joint and weight exactly as the file stores them. */
typedef struct WeightSlot {
    uint32_t joint; /* in the primitive's skin; anything when the weight is 0 */
    float weight;   /* in the primitive's `weight_unit` */
} WeightSlot;

typedef struct Triangle {
    uint32_t corners[3];
} Triangle;

typedef struct GltfPrimitiveSource {
    const cJSON *object;
    const cJSON *morph_weights; /* the node's, else the mesh's, else NULL */
} GltfPrimitiveSource;

typedef struct GltfPrimitiveSize {
    size_t vertices, triangles, weights, morph_offsets;
} GltfPrimitiveSize;

/* What compression has done to a primitive. */
typedef struct GltfPacking {
    bool needs_draco;
    bool has_packed_weights;
    double sum_rounding; /* how far it can have moved a vertex's sum of weights, as a fraction */
} GltfPacking;

typedef struct GltfPrimitive {
    size_t vertex_count, triangle_count;
    double *positions_m; /* finite x, y, z, with the morph targets applied */
    Triangle *triangles; /* strips and fans are unrolled */
    double weight_unit;
    size_t slots_per_vertex; /* 0 when it has no weights */
    WeightSlot *slots;       /* unchecked */
    GltfPacking packing;
} GltfPrimitive;

/* What the primitive says that it holds, without reading it. Points, lines and a primitive with no
 * positions hold nothing. */
bool gltf_primitive_measure(const Gltf *gltf, GltfPrimitiveSource source, GltfPrimitiveSize *size,
                            Error *error);
/* For one that was measured, has vertices and is within the limits. Free it even after a failure.
 */
bool gltf_primitive_read(const Gltf *gltf, GltfPrimitiveSource source, GltfPrimitive *primitive,
                         Error *error);
void gltf_primitive_free(GltfPrimitive *primitive);
