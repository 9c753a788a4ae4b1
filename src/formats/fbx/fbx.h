/* FBX 7, binary and ASCII. The model's first nodes are the file's, in its order. Then come a root,
 * which turns the file's axes to ours, and the nodes that nodes.c and skins.c add. Lengths are
 * converted where they are read. A mesh is one primitive, whose vertices are its control points. */
#pragma once

#include "formats/fbx/placement.h"
#include "formats/model/format.h"

enum { FBX_MAX_SHAPE_LINKS = 1000000 }; /* counted again for each node that shows their mesh */

typedef struct FbxNode {
    const FbxObject *object;
    FbxPlacement placement;
    int parent; /* in the file, or NO_NODE */
    FbxInherit inherit;
    int scale_source; /* whose scale it takes, unless it inherits a matrix; or NO_NODE */
    bool lends_scale; /* a node below it takes or undoes its scale */
    int compensator;  /* the node put between it and its parent, or NO_NODE */
} FbxNode;

/* A percentage of a blend shape channel at which one shape, or the plain mesh, counts wholly. */
typedef struct FbxStop {
    double percent;
    bool exists, is_outermost;
} FbxStop;

/* One shape of a channel. */
typedef struct FbxTarget {
    const FbxObject *channel, *shape;
    const char *name;
    double full_percent;
    FbxStop neighbours[2]; /* below and above */
    double default_weight;
} FbxTarget;

typedef struct FbxMesh {
    const FbxObject *geometry;
    int node;
    Affine to_mesh_m; /* from a control point */
    size_t vertex_count;
    FbxTarget *targets;
    size_t target_count;
    WeightSlot *slots; /* NULL if it has no skin */
    size_t slots_per_vertex;
    char *lod_name;
} FbxMesh;

typedef struct Fbx {
    Model *model;
    FbxTree tree;
    FbxObjects objects;
    double unit_m;
    double frames_per_s;
    FbxNode *nodes;
    size_t node_count; /* which is the root's number */
    int *order;        /* of those, parents first */
    Vec3 *scales;      /* of those, in the default pose; see fbx_place_node */
    FbxMesh *meshes;   /* one for each node that shows one */
    const FbxObject **takes;
} Fbx;

extern const ModelFormat fbx_format;

/* The steps of opening, in their order. */
bool fbx_read_nodes(Fbx *fbx, Error *error);
bool fbx_list_meshes(Fbx *fbx, Error *error);
bool fbx_read_skins(Fbx *fbx, Error *error);
void fbx_list_takes(Fbx *fbx);

/* Fills a mesh's `slots` from its clusters, whose joint numbers are their places in the list. A
 * vertex with no weight gets the joint after those, and sets `has_unweighted`. */
bool fbx_read_weights(const Fbx *fbx, const FbxObject *const *objects, size_t count, FbxMesh *mesh,
                      size_t *total, bool *has_unweighted, Error *error);

/* Sets the transform of a node, and of its compensator, from its own T, R and S. `scales` has the
 * scale along each node's own axes in the world; those above it must be set, and its own is. */
void fbx_place_node(const Fbx *fbx, int node, const Transform *own, Vec3 *scales,
                    Transform *local_m);

/* Lists the mesh's targets, a channel's in rising order. `total` counts links toward their limit.
 */
bool fbx_list_targets(const Fbx *fbx, FbxMesh *mesh, size_t *total, Error *error);
double fbx_channel_percent(const FbxObject *channel);
double fbx_target_weight(const FbxTarget *target, double percent);
/* Adds the target's offsets, times the weight, to an x, y and z for each vertex. */
bool fbx_add_offsets(const Fbx *fbx, const FbxMesh *mesh, const FbxTarget *target, double weight,
                     double *positions_m, Error *error);

/* A mesh's polygons as triangles. Free it even after a failure. */
typedef struct FbxFaces {
    Triangle *triangles;
    Triangle *corners;  /* the same, as places in the file's list of polygon corners */
    uint32_t *polygons; /* of each triangle */
    size_t count;
} FbxFaces;

/* Gives the control points too, before any target. */
bool fbx_read_faces(const Fbx *fbx, const FbxMesh *mesh, double **positions_m, FbxFaces *faces,
                    Error *error);
void fbx_faces_free(FbxFaces *faces);

/* The members of fbx_format. */
bool fbx_list_primitives(const Model *model, Primitive place, MeshSurvey *survey, Error *error);
bool fbx_read_primitive(const Model *model, Primitive *primitive, Geometry *geometry, Error *error);
bool fbx_read_clip(const Model *model, size_t index, Clip *clip, Error *error);
MorphTarget *fbx_list_morphs(const Model *model, size_t node, size_t *count);
bool fbx_read_morph(const Model *model, const Primitive *primitive, size_t index,
                    double **offsets_m, Error *error);
bool fbx_read_surface(const Model *model, const Primitive *primitive, Surface *surface,
                      Error *error);
