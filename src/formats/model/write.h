/* What can be written as a model file; formats/formats.h writes it. */
#pragma once

#include "formats/model/mesh.h"

/* A copy of a model with other weights, or another default pose. All else stays as it was. */
typedef struct ModelEdit {
    const Model *model;
    const Primitive *primitives; /* as they were read */
    size_t primitive_count;
    WeightSlot **slots; /* for each: edit_slot_count for each of its vertices, or NULL */
    bool *is_posed;     /* for each node: whether it takes its transform from `local_m`; or NULL */
    Transform *local_m;
    /* For a model that must be converted to be written: whether its normals, UVs and materials go
     * along. They split vertices, which then no longer have their numbers. */
    bool carries_surface;
} ModelEdit;

/* A primitive with no weights at all gets room for four. */
static inline size_t edit_slot_count(const Primitive *primitive)
{
    return primitive->slots_per_vertex ? primitive->slots_per_vertex : (size_t)SLOTS_PER_SET;
}

typedef struct NewJoint {
    const char *name;
    int parent;        /* an earlier joint; NO_NODE for the first */
    Transform local_m; /* with no scale */
    Affine inverse_bind_m;
} NewJoint;

typedef struct NewClip {
    const char *name;
    size_t key_count;
    const float *times_s;
    const bool *is_turned; /* for each joint */
    float (*rotations)[4]; /* local; `key_count` for each joint */
} NewClip;

typedef enum NewMeshKind {
    NEW_MESH_PLAIN,
    NEW_MESH_RIGID,       /* has no skin, and hangs from the joint `parent` */
    NEW_MESH_QUANTISED,   /* its positions are integers, on a grid of its own */
    NEW_MESH_LOWER_LOD,   /* stands in for the first mesh at a distance */
    NEW_MESH_OTHER_SCENE, /* alone in a further scene, with a copy of the skeleton */
} NewMeshKind;

/* A run of the model's vertices, and a run of its triangles that use no others. */
typedef struct NewMesh {
    const char *name;
    NewMeshKind kind;
    int parent;
    size_t first_vertex, vertex_count, first_triangle, triangle_count;
} NewMesh;

/* A model, which is skinned if there are joints. Joint number j becomes node j. */
typedef struct NewModel {
    size_t vertex_count, triangle_count;
    float (*positions_m)[3], (*normals)[3];
    uint32_t *corners;      /* three for each triangle */
    uint16_t (*colours)[4]; /* linear RGBA; with NULL the mesh is clay */
    const char *name;       /* of the mesh and its node, or NULL */
    size_t joint_count, clip_count;
    const NewJoint *joints;
    const NewClip *clips;
    uint8_t (*vertex_joints)[4];
    float (*weights)[4];
    size_t mesh_count; /* with 0, as it must be with no joints, all is one mesh called `name` */
    const NewMesh *meshes;
} NewModel;
