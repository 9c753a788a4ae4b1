/* How a primitive looks. No check reads it; a copy in another format carries it along. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum SurfaceKind {
    SURFACE_NORMAL, /* unit */
    SURFACE_UV,     /* from the top left */
    SURFACE_COLOUR, /* RGBA, from 0 to 1 */
    SURFACE_KIND_COUNT
} SurfaceKind;

enum { SURFACE_MAX_LAYERS = 12 };
static const size_t surface_widths[SURFACE_KIND_COUNT] = {3, 2, 4};

typedef struct SurfaceLayer {
    SurfaceKind kind;
    float *values; /* for each corner of each triangle */
} SurfaceLayer;

typedef struct SurfaceMaterial {
    size_t number; /* in the model, which may share it between primitives */
    const char *name;
    double colour[3];
} SurfaceMaterial;

/* Its arrays are for the caller to free, even after a failure. */
typedef struct Surface {
    SurfaceLayer layers[SURFACE_MAX_LAYERS]; /* at most one of normals */
    size_t layer_count;
    SurfaceMaterial *materials;
    size_t material_count;
    uint32_t *material_of; /* for each triangle; 0 if there are none */
} Surface;
