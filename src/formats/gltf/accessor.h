/* Accessors: typed arrays in buffer views, which may be interleaved, sparse or have no view. */
#pragma once

#include "formats/gltf/gltf.h"

typedef enum GltfComponent {
    GLTF_I8 = 5120,
    GLTF_U8 = 5121,
    GLTF_I16 = 5122,
    GLTF_U16 = 5123,
    GLTF_U32 = 5125,
    GLTF_F32 = 5126,
} GltfComponent;

/* Its value is the number of components. */
typedef enum GltfShape { GLTF_SCALAR = 1, GLTF_VEC3 = 3, GLTF_VEC4 = 4, GLTF_MAT4 = 16 } GltfShape;

typedef struct GltfAccessor {
    size_t index; /* in the file */
    size_t count;
    GltfShape shape;
    GltfComponent component;
    bool normalised;
    const uint8_t *data; /* NULL for all zeros */
    size_t stride;
    bool is_packed;       /* by meshopt or Draco */
    double float_step;    /* to which Draco has rounded floats, or meshopt those up to 1; or 0 */
    double relative_step; /* see GltfView */
    size_t sparse_count;
    GltfComponent sparse_component;
    const uint8_t *sparse_indices, *sparse_values;
} GltfAccessor;

/* Opens the accessor that `object` names at `key`, and checks that its data is all there. O(1). */
bool gltf_accessor_open(const Gltf *gltf, const cJSON *object, const char *key, GltfShape shape,
                        GltfAccessor *accessor, Error *error);
/* A new array of count × shape numbers as stored, or NULL. */
double *gltf_accessor_raw(const Gltf *gltf, const GltfAccessor *accessor, Error *error);
/* The same, with normalised integers as fractions. Refuses a number that is not finite. */
double *gltf_accessor_numbers(const Gltf *gltf, const GltfAccessor *accessor, Error *error);

/* 0 for a type that glTF lacks. */
size_t gltf_component_bytes(GltfComponent component);
/* What stands for 1 in a normalised accessor of the type. */
double gltf_component_unit(GltfComponent component);
bool gltf_component_is_unsigned(GltfComponent component);
