/* A glTF 2.0 document (.glb, .gltf or .vrm): its JSON tree as the file had it, its buffers, and its
 * node hierarchy, checked. Accessors, meshes and clips are read from it on demand. It does not
 * change once loaded, so threads may share it. Loading is linear in the size of the files. */
#pragma once

#include <stdint.h>

#include "base/json.h"
#include "formats/gltf/transform.h"

#define NO_NODE (-1)

typedef struct GltfOptions {
    bool allow_outside; /* let a relative URI leave the model's folder */
} GltfOptions;

typedef struct GltfList {
    cJSON **items; /* objects in the tree */
    size_t count;
} GltfList;

typedef struct GltfNode {
    const char *name; /* NULL when it has none */
    int parent;       /* or NO_NODE */
    Transform local;
    bool sheared; /* its matrix is more than `local` can hold */
} GltfNode;

typedef struct GltfBytes {
    const uint8_t *data; /* NULL for a buffer that only stands in for compressed data */
    size_t length;
    void *owned; /* what to free, if `data` is not part of something else */
} GltfBytes;

typedef struct GltfView {
    GltfBytes bytes;        /* decompressed */
    size_t stride;          /* 0 when tightly packed */
    bool is_packed;         /* it has meshopt data */
    bool is_plain;          /* its own buffer has data, which for a packed view is the fallback */
    bool has_colour_filter; /* which is left undone, so the bytes mean nothing */
    /* The step to which a filter has rounded floats of up to 1, or 0. */
    double float_step;
} GltfView;

typedef struct Gltf {
    char *path; /* or the name given to bytes in memory */
    Text file;
    bool is_binary;
    uint64_t hash;       /* of the file and of every buffer file that it names */
    size_t byte_count;   /* read and unpacked */
    size_t stored_count; /* bytes of those files */
    GltfBytes json_text; /* in `file` */
    cJSON *json;
    GltfList accessors, meshes, skins, animations, node_objects;
    GltfBytes *buffers;
    size_t buffer_count;
    GltfView *views;
    size_t view_count;
    GltfNode *nodes;
    int *order; /* every node, parents first */
    size_t node_count;
} Gltf;

/* `options` may be NULL. Errors start with the path. */
Gltf *gltf_load(const char *path, const GltfOptions *options, Error *error);
/* Copies the bytes. They have no folder, so a buffer in another file is an error. */
Gltf *gltf_load_bytes(const char *name, const void *bytes, size_t count, Error *error);
void gltf_free(Gltf *gltf);
