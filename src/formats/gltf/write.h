/* Writing glTF: data is appended to one buffer, described in the JSON tree, and packed as a GLB. */
#pragma once

#include "formats/gltf/accessor.h"

/* The caller owns both parts. `json` is an object, and `bin` is its buffer 0. */
typedef struct GltfWriter {
    cJSON *json;
    Text bin;
} GltfWriter;

/* The values are glTF's own. */
typedef enum WriteTarget {
    WRITE_OTHER = 0,
    WRITE_VERTICES = 34962,
    WRITE_INDICES = 34963,
} WriteTarget;

typedef struct WriteArray {
    const void *data; /* tightly packed; a vertex attribute takes a multiple of 4 bytes */
    size_t count;     /* of elements; at least 1 */
    int width;        /* components in an element: 1 to 4, or 16 for a matrix */
    GltfComponent component;
    WriteTarget target;
    bool normalised;
    bool bounded; /* floats only: writes min and max, which positions and key times need */
} WriteArray;

/* An empty glTF 2.0 document. */
GltfWriter gltf_writer_new(void);
void gltf_writer_free(GltfWriter *writer);

/* Appends an object to the top-level array `key`, which it makes if need be. `index`, unless
 * NULL, gets the object's number. Costs the array's length. */
cJSON *gltf_writer_append(GltfWriter *writer, const char *key, int *index);
/* These copy the data, and give the number of the new buffer view or accessor. */
int gltf_writer_add_view(GltfWriter *writer, const void *bytes, size_t count, WriteTarget target);
int gltf_writer_add_accessor(GltfWriter *writer, const WriteArray *array);

/* Sets the length of buffer 0 and appends the GLB to `glb`. Fails over the format's 4 GiB. */
bool gltf_writer_pack(GltfWriter *writer, Text *glb, Error *error);
