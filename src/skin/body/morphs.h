/* A body's morph targets. Each is read when a clip first asks for it, and kept sparse. */
#pragma once

#include "skin/body/body.h"

typedef struct MorphOffset {
    uint32_t vertex;
    Vec3 offset_cm; /* of its bind position, at weight 1; never zero */
} MorphOffset;

/* One target of one node's mesh, over all its primitives. */
typedef struct Morph {
    int node;
    size_t index;          /* in the mesh */
    const char *name;      /* or NULL */
    double default_weight; /* which the body's bind_cm holds already */
    bool is_read;
    MorphOffset *offsets; /* by rising vertex */
    size_t offset_count;
    char *damage; /* why it has no offsets although the file gives some; or NULL */
} Morph;

/* How far a morph is from its default weight. */
typedef struct MorphWeight {
    const Morph *morph;
    double change;
} MorphWeight;

typedef struct Morphs Morphs;

/* Whether any of its meshes has a target. Reads no offsets. */
bool body_has_morphs(const Body *body);

/* Reads nothing yet. The body must outlive it. */
Morphs *morphs_new(const Body *body);
void morphs_free(Morphs *morphs);

/* The node's target with that name, if there is one to go by, or else with that index. NULL if it
 * has none such. It lasts as long as `morphs`, and may not be read yet. */
Morph *morphs_find(Morphs *morphs, int node, size_t index, const char *name);
/* Fills its offsets, once. Linear in the mesh's vertices. Fails only beyond the model's limits. */
bool morphs_read(Morphs *morphs, Morph *morph, Error *error);

/* Adds the offsets to `bind_cm`, which has vertex_count elements. Linear in those offsets. */
void morphs_apply(const MorphWeight *weights, size_t count, Vec3 *bind_cm);
/* Zero for a vertex that it does not move. O(log offsets). */
Vec3 morph_offset_cm(const Morph *morph, size_t vertex);
