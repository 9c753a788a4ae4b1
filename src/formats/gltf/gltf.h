/* A glTF 2.0 document (.glb, .gltf or .vrm): its JSON tree as the file had it, and its buffers.
 * Opening it is linear in the size of the files. */
#pragma once

#include "base/json.h"
#include "formats/model/format.h"

extern const ModelFormat gltf_format;

#define VISIBILITY_EXTENSION "KHR_node_visibility"

enum { GLTF_MAX_JSON_VALUES = 8000000, GLTF_MAX_OBJECT_KEYS = 1000 };
enum { GLB_HEADER_BYTES = 12, GLB_CHUNK_HEADER_BYTES = 8 };
enum { GLB_MAGIC = 0x46546c67, GLB_CHUNK_JSON = 0x4e4f534a, GLB_CHUNK_BIN = 0x004e4942 };

typedef struct GltfList {
    cJSON **items; /* objects in the tree */
    size_t count;
} GltfList;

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
    /* The most by which it steps a float, as a share of the largest near it; or 0. */
    double relative_step;
} GltfView;

typedef struct Gltf {
    Model *model;
    size_t byte_count;                 /* read and unpacked */
    GltfBytes json_text, binary_chunk; /* in the model's file */
    cJSON *json;
    GltfList accessors, meshes, skins, animations, node_objects;
    GltfBytes *buffers;
    size_t buffer_count;
    GltfView *views;
    size_t view_count;
} Gltf;

/* The stages of opening, in their order. The buffers' other files join the model's hash. */
bool gltf_open_container(Gltf *gltf, Error *error);
bool gltf_read_nodes(Gltf *gltf, Error *error);
bool gltf_read_scene(Gltf *gltf, Error *error);
bool gltf_read_buffers(Gltf *gltf, Error *error);
bool gltf_read_skins(Gltf *gltf, Error *error);

/* The operations of the format; see ModelFormat. */
bool gltf_recognises(const Text *file);
bool gltf_list_primitives(const Model *model, Primitive place, MeshSurvey *survey, Error *error);
bool gltf_read_primitive(const Model *model, Primitive *primitive, Geometry *geometry,
                         Error *error);
bool gltf_read_clip(const Model *model, size_t index, Clip *clip, Error *error);
MorphTarget *gltf_list_morphs(const Model *model, size_t node, size_t *count);
bool gltf_read_morph(const Model *model, const Primitive *primitive, size_t index,
                     double **offsets_m, Error *error);
bool gltf_write(const ModelEdit *edit, const char *path, Text *file, Error *error);
char *gltf_godot_refusal(const Model *model, const Mesh *skinned);
NameBearer *gltf_three_js_bearers(const Model *model, size_t *count);
/* As model_write, for a model of another format. */
bool gltf_convert(const ModelEdit *edit, const char *path, Text *file, Error *error);
/* Appends a GLB. */
bool gltf_build(const NewModel *given, Text *glb, Error *error);

/* The morph weights of a node that has a mesh: its own, else the mesh's, else NULL. */
const cJSON *gltf_default_weights(const Gltf *gltf, size_t node);

/* Checked readers for the kinds of field that glTF objects share. Errors name the key. */
#define GLTF_ABSENT SIZE_MAX

/* A JSON number that picks one of `count` things, which `what` names in the plural. */
bool gltf_to_index(const cJSON *item, size_t count, const char *what, size_t *index, Error *error);
/* The same at a key. An absent optional one gives GLTF_ABSENT. */
bool gltf_read_index(const cJSON *object, const char *key, JsonNeed need, size_t count,
                     const char *what, size_t *index, Error *error);
/* A count, length or offset of at most 32 bits. An absent optional one gives 0. */
bool gltf_read_size(const cJSON *object, const char *key, JsonNeed need, size_t *size,
                    Error *error);
/* A word's place in a list that ends in NULL, or -1. */
int gltf_find_word(const char *word, const char *const *words);
/* The same for the string at a key. An absent optional one leaves `choice`. */
bool gltf_read_choice(const cJSON *object, const char *key, JsonNeed need,
                      const char *const *choices, int *choice, Error *error);
/* An optional array of objects. Free list->items, even after a failure. */
bool gltf_read_list(const cJSON *object, const char *key, GltfList *list, Error *error);
/* The object's data for an extension, or NULL. */
const cJSON *gltf_extension(const cJSON *object, const char *name);

/* glTF is little-endian, and promises no alignment that can be trusted. */
static inline uint32_t gltf_u32_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}
