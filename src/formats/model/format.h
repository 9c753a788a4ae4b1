/* What a model format provides. Each lives in its own folder, and is a row of formats/formats.c. */
#pragma once

#include "formats/model/clip.h"
#include "formats/model/limits.h"
#include "formats/model/surface.h"
#include "formats/model/write.h"

typedef struct MeshSize {
    size_t vertices, triangles, weights, morph_offsets;
} MeshSize;

/* One primitive's own, for the caller to free. */
typedef struct Geometry {
    double *positions_m; /* finite x, y, z, with the morph targets applied */
    Triangle *triangles;
} Geometry;

typedef struct MorphTarget {
    const char *name; /* as the file has it, or NULL */
    double default_weight;
} MorphTarget;

/* A thing that three.js names. */
typedef struct NameBearer {
    const char *name; /* as the file has it */
    int node;         /* NO_NODE for a scene, a camera or a light */
} NameBearer;

typedef struct MeshSurvey MeshSurvey;

typedef struct ModelFormat {
    const char *name;
    const char *const *suffixes; /* ends in NULL */
    bool has_doubtful_unit;      /* its files often misstate their unit of length */
    bool (*recognises)(const Text *file);
    /* From `file`, fills the nodes (through model_add_nodes), skins, counts, clip names and
     * humanoid map. It checks every index, and the limits on joints. Names may be left NULL.
     * It marks the hidden nodes, and those that start a level of detail. `close` follows even a
     * failure. */
    bool (*open)(Model *model, Error *error);
    void (*close)(void *document);
    /* Gives each primitive of the mesh at `place` to survey_add, without reading it. */
    bool (*list_primitives)(const Model *model, Primitive place, MeshSurvey *survey, Error *error);
    /* Also fills the primitive's two counts, its weights and its packing. */
    bool (*read_primitive)(const Model *model, Primitive *primitive, Geometry *geometry,
                           Error *error);
    /* Fills the tracks, within the limits on keys. What it leaves after a failure is freed. */
    bool (*read_clip)(const Model *model, size_t index, Clip *clip, Error *error);
    /* A new array of the morph targets of a node that has a mesh. */
    MorphTarget *(*list_morphs)(const Model *model, size_t node, size_t *count);
    /* A new array of finite x, y, z for each vertex of a primitive that has been read; or NULL if
     * the target does not move it. */
    bool (*read_morph)(const Model *model, const Primitive *primitive, size_t index,
                       double **offsets_m, Error *error);

    /* The rest may be NULL, but for one of these two. For the first, see model_write; without it a
     * copy is converted to glTF, with what the second gives of a primitive that has been read. */
    bool (*write)(const ModelEdit *edit, const char *path, Text *file, Error *error);
    bool (*read_surface)(const Model *model, const Primitive *primitive, Surface *surface,
                         Error *error);
    /* Why Godot will not import the file, and what to do, as a new string; or NULL. */
    char *(*godot_refusal)(const Model *model, const Mesh *skinned);
    /* A new array, in the order in which three.js's loader reserves their names. That decides who
     * keeps a name that several bear. */
    NameBearer *(*three_js_bearers)(const Model *model, size_t *count);
} ModelFormat;

/* Adds that many nodes, none with a parent, mesh, skin or transform. */
bool model_add_nodes(Model *model, size_t count, Error *error);
/* Checks that the nodes form trees, and sets `order`. */
bool model_order_nodes(Model *model, Error *error);
/* Does that, and derives the rest of what a format has opened. */
bool model_complete(Model *model, Error *error);
/* `size` is what the primitive says that it holds. Points and lines hold nothing. */
bool survey_add(MeshSurvey *survey, const Primitive *primitive, MeshSize size, Error *error);
