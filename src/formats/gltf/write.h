/* Writing glTF: data is appended to one buffer, described in the JSON tree, and packed as a GLB. */
#pragma once

#include <float.h>

#include "formats/gltf/accessor.h"

/* The caller owns both parts. `json` is an object, and `bin` is its buffer 0. */
typedef struct GltfWriter {
    cJSON *json;
    Text bin;
    /* A new document only grows, so its two longest arrays need not be walked to be counted. */
    bool is_new;
    int view_count, accessor_count;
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
 * NULL, gets the object's number. That costs the array's length. */
cJSON *gltf_writer_append(GltfWriter *writer, const char *key, int *index);
/* These copy the data, and give the number of the new buffer view or accessor. */
int gltf_writer_add_view(GltfWriter *writer, const void *bytes, size_t count, WriteTarget target);
int gltf_writer_add_accessor(GltfWriter *writer, const WriteArray *array);

/* Of `length` vectors, all zero but the `count` at those rising `places`. It is bounded. `values`
 * has a vector of zeros after them. */
int gltf_writer_add_sparse(GltfWriter *writer, size_t length, const uint32_t *places,
                           const float *values, size_t count);
/* Adds an accessor, and gives `object` its number at `key`. */
void gltf_writer_add_array(GltfWriter *writer, cJSON *object, const char *key, WriteArray array);
/* `name` may be NULL. */
cJSON *gltf_writer_add_named(GltfWriter *writer, const char *list, const char *name);
void gltf_writer_add_binds(GltfWriter *writer, cJSON *skin, const Affine *inverses_m, size_t count);
/* `list` is extensionsUsed or extensionsRequired. */
void gltf_writer_use_extension(GltfWriter *writer, const char *list, const char *name);
/* To the array at `key`, which it makes if need be. */
void gltf_append_number(cJSON *object, const char *key, double number);
void gltf_put_matrix(double out[16], const Affine *affine);
void gltf_set_transform(cJSON *object, const Transform *local);

/* Sets the length of buffer 0 and appends the GLB to `glb`. Fails over the format's 4 GiB. */
bool gltf_writer_pack(GltfWriter *writer, Text *glb, Error *error);
/* Appends the file that is to lie at `path`: a GLB, unless it names a .gltf. It may be NULL. */
bool gltf_writer_save(GltfWriter *writer, const char *path, Text *file, Error *error);

static inline float gltf_float(double number)
{
    return (float)clamp(number, -FLT_MAX, FLT_MAX);
}

static inline bool gltf_is_binary_name(const char *path)
{
    return !path || !text_has_suffix(path, ".gltf");
}
