/* The triangles and weights of some of a model's nodes, as one mesh. */
#pragma once

#include "formats/model/model.h"

/* A joint and weight exactly as the file stores them. */
typedef struct WeightSlot {
    uint32_t joint; /* in the primitive's skin; anything when the weight is 0 */
    float weight;   /* in the primitive's `weight_unit` */
} WeightSlot;

enum { SLOTS_PER_SET = 4 }; /* a vertex has whole sets, as glTF and engines store them */

typedef struct Triangle {
    uint32_t corners[3];
} Triangle;

/* What compression has done to a primitive. */
typedef struct Packing {
    bool needs_draco;
    bool has_packed_weights;
    double sum_rounding; /* how far it can have moved a vertex's sum of weights, as a fraction */
    double weight_step;  /* to which each weight is rounded, as a fraction; or 0 */
    double position_step_cm;    /* to which each coordinate is rounded, in the mesh's space; or 0 */
    bool has_integer_positions; /* so its grid starts at the mesh's origin */
} Packing;

/* One list of triangles in one node's mesh. */
typedef struct Primitive {
    size_t node, mesh, index, skin; /* in the file; `index` counts within the mesh */
    const void *source;             /* where its format finds it */
    size_t first_vertex, vertex_count;
    size_t first_triangle, triangle_count;
    size_t first_binding, binding_count; /* joint j of its skin is binding first_binding + j */
    double weight_unit;                  /* what weights should sum to: 1, 255 or 65535 */
    size_t slots_per_vertex;             /* 0 when it has no weights */
    WeightSlot *slots;                   /* unchecked */
    Packing packing;
    bool is_rigid; /* its node has no skin, so it has no weights, and moves with that node */
    size_t lod;    /* level of detail: 0 for the fullest, or for a mesh with no levels */
} Primitive;

/* Skinned vertices come before rigid ones. Each kind is numbered by node, then primitive, then the
 * file's own order. */
typedef struct Mesh {
    size_t primitive_count, vertex_count, triangle_count;
    Primitive *primitives;
    Vec3 *positions_cm; /* in their node's mesh, with morph targets at their default weights */
    Triangle *triangles;
} Mesh;

/* Reads the meshes of the nodes that `rigid` marks and that have no skin. Linear in the vertices
 * and triangles. Free the mesh even after a failure. */
bool mesh_read_rigid(const Model *model, const bool *rigid, Mesh *mesh, Error *error);
/* The same, after every skinned mesh that is shown. `rigid` may be NULL. */
bool mesh_read_skinned(const Model *model, const bool *rigid, Mesh *mesh, Error *error);
void mesh_free(Mesh *mesh);

/* Puts the primitive's place in the file in front of the message. Gives false. */
bool primitive_error(const Primitive *primitive, Error *error);
