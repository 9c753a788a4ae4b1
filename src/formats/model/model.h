/* A model file in any format: its nodes and skins, checked, and the names of its clips. Meshes and
 * clips are read from it on demand. It does not change once open, so threads may share it. */
#pragma once

#include <stdint.h>

#include "base/affine.h"
#include "base/text.h"

#define CM_PER_M 100.0

enum { NO_NODE = -1, NO_MESH = -1, NO_SKIN = -1 };

/* A node's place in its parent. */
typedef struct Transform {
    Vec3 translation; /* centimetres, unless the transform's name ends in _m */
    Quat rotation;    /* unit */
    Vec3 scale;
} Transform;

static inline Affine transform_to_affine(const Transform *transform)
{
    return affine_from_parts(transform->translation, transform->rotation, transform->scale);
}

/* Above the noise of matrices printed to four digits. */
#define MATRIX_TOLERANCE 1e-3

/* Drops any shear, which the second then finds. */
Transform transform_of_affine(const Affine *matrix);
bool transform_holds(const Transform *transform, const Affine *matrix);
bool transform_is_finite(const Transform *transform);

typedef struct ModelNode {
    char *name;            /* "node_INDEX" when the file gives none; need not be unique */
    int parent;            /* or NO_NODE */
    int mesh, skin;        /* or NO_MESH and NO_SKIN; several nodes may show one mesh */
    const char *mesh_name; /* the format's own, or NULL */
    size_t lod;            /* the level of detail that it belongs to; 0 is the fullest */
    bool has_weights;      /* its mesh has, whether or not the node has a skin */
    bool is_hidden; /* invisible, shrunk or in no default scene; never, if no skin would show */
    bool is_spare;  /* no part of a skeleton in use: it is hidden, or serves hidden meshes alone */
    bool is_joint;  /* of any skin, and not spare */
    bool is_in_skeleton;   /* a joint, or below one */
    bool sheared;          /* its matrix is more than a Transform can hold */
    bool is_compensator;   /* not in the file: it keeps its parent's scale from its one child */
    bool has_guessed_bind; /* no skin in the file binds this joint, so it is bound as it rests */
    bool has_dual_quaternions; /* its skin asks to be blended so, which is not done */
} ModelNode;

/* One joint of one skin. A node that is in several skins has a binding in each. */
typedef struct Binding {
    int node;
    Affine inverse_bind; /* from the mesh to the joint in the bind pose; centimetres */
} Binding;

/* An entry of the file's own humanoid map, such as VRM's. */
typedef struct HumanoidBone {
    const char *role; /* such as "leftIndexProximal"; may be NULL */
    int node;
} HumanoidBone;

typedef enum ConstraintKind { CONSTRAINT_ROLL, CONSTRAINT_AIM, CONSTRAINT_ROTATION } ConstraintKind;

/* Turns a node as another moves, as VRMC_node_constraint does: by the source's turn about one axis,
 * toward the source, or by the source's whole turn. */
typedef struct NodeConstraint {
    int node, source; /* never the same */
    ConstraintKind kind;
    Vec3 roll_axis; /* in the node's own frame */
    double weight;  /* above 0, and at most 1 */
} NodeConstraint;

typedef struct Model {
    const struct ModelFormat *format;
    void *document; /* the format's own */
    char *path;     /* or the name given to bytes in memory */
    Text file;
    bool is_in_memory;   /* so it has no folder, and can name no other file */
    bool allow_outside;  /* whether a file that it names may lie outside its folder */
    uint64_t hash;       /* of every file read */
    size_t stored_bytes; /* in those files */

    size_t node_count; /* numbered as in the file */
    ModelNode *nodes;
    Transform *local_m; /* the default pose, which need not be the bind pose */
    int *order;         /* every node, parents first */
    size_t joint_count; /* nodes that are joints */

    size_t skin_count, binding_count;
    size_t *skin_start; /* skin s has the bindings from skin_start[s] up to skin_start[s + 1] */
    Binding *bindings;

    size_t mesh_count;
    bool has_weights; /* in any mesh, skinned or not */
    size_t clip_count;
    char **clip_names; /* "clip_INDEX" when the file gives none */
    size_t humanoid_count;
    HumanoidBone *humanoid; /* of two entries for a node, the later counts */
    size_t constraint_count;
    NodeConstraint *constraints; /* at most one for each node */
} Model;

void model_free(Model *model);
