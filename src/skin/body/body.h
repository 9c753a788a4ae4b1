/* A skinned character, ready to pose: every node of its file, and as one mesh all that it shows of
 * skin and of rigid parts on bones. Lengths are centimetres. It does not change once loaded, so
 * threads may share it. Loading takes time and memory linear in the vertices and triangles. */
#pragma once

#include "base/json.h"
#include "formats/model/mesh.h"

typedef enum Engine { ENGINE_GLTF, ENGINE_GODOT } Engine;

/* {0} is the default. */
typedef struct BodyOptions {
    Engine engine; /* whose rule turns the file's weights into influences */
    bool allow_outside;
    bool allow_no_skin; /* a skeleton or a file of clips gives a body with no vertices */
    bool allow_scenery; /* a file with no body gives all its meshes, as rigid parts */
    /* A weight that is not finite, or that is on a joint the skin lacks, leaves a vertex with no
     * defined place, so the file is refused. With this it loads, for lint and repair; the vertex
     * gets no influences and the caller must report `broken_count`. */
    bool allow_broken_weights;
} BodyOptions;

typedef struct Influence {
    uint32_t binding;
    int node; /* the binding's */
    double weight;
} Influence;

/* What is wrong with a vertex's weights in the file, as bits. */
typedef enum WeightFault {
    WEIGHT_ZERO_SUM = 1,       /* or below zero; no influences */
    WEIGHT_NEGATIVE = 2,       /* skinned as it is */
    WEIGHT_NOT_FINITE = 4,     /* broken; no influences */
    WEIGHT_UNKNOWN_JOINT = 8,  /* broken; no influences */
    WEIGHT_REPEATED_JOINT = 16 /* merged into one influence */
} WeightFault;

typedef struct Edge {
    uint32_t a, b; /* a < b */
} Edge;

typedef struct Body {
    Model *model;     /* which owns the path, nodes and order below */
    Mesh mesh;        /* which owns the primitives, bind positions and triangles */
    Mesh unbound;     /* shown meshes with no skin that have weights, or that no bone carries */
    const char *path; /* or the name given to bytes in memory */
    uint64_t hash;    /* of every file read */
    Engine engine;
    char *engine_refusal; /* why that engine will not import the file, and what to do; or NULL */

    size_t node_count; /* numbered as in the file */
    ModelNode *nodes;
    const int *order;      /* every node, parents first */
    Transform *rest_local; /* the file's default pose */
    Affine *rest_world;
    size_t joint_count; /* nodes that are joints */
    int *bone_of; /* for each node, the joint at or nearest above it; or else its tree's root */

    size_t binding_count;
    Binding *bindings; /* the model's, then one on the node of each rigid part */

    size_t primitive_count;
    Primitive *primitives;
    size_t lod_count; /* at least 1. Levels of detail lie in one place, and each is judged alone */

    size_t vertex_count;
    Vec3 *bind_cm; /* with morph targets at their default weights */
    Vec3 *rest_cm; /* skinned in the default pose; finite */
    /* Vertex v has influences[influence_start[v]] up to influences[influence_start[v + 1]]: no
     * weight is 0, no binding comes twice, and they sum to 1 (just under with ENGINE_GODOT). */
    uint32_t *influence_start;
    Influence *influences;
    uint8_t *weight_faults;  /* WeightFault bits for each vertex */
    size_t unweighted_count; /* vertices with no influences, the broken ones among them */
    size_t broken_count;

    size_t triangle_count;
    Triangle *triangles; /* a corner may repeat */
    size_t edge_count;
    Edge *edges; /* the distinct pairs, sorted by a, then b; unweighted vertices have them too */
} Body;

/* `options` may be NULL. Errors start with the path. */
Body *body_load(const char *path, const BodyOptions *options, Error *error);
/* From the bytes of a model that needs no other file. Copies them. */
Body *body_load_bytes(const char *name, const void *bytes, size_t count, const BodyOptions *options,
                      Error *error);
void body_free(Body *body);

/* O(log primitives). */
const Primitive *body_primitive_of(const Body *body, size_t vertex);
static inline size_t body_lod_of(const Body *body, size_t vertex)
{
    return body->lod_count > 1 ? body_primitive_of(body, vertex)->lod : 0;
}
/* Such a vertex has one influence, on its mesh's own node, and no stored weights. */
static inline bool body_is_rigid(const Body *body, size_t vertex)
{
    return body->primitives[body->primitive_count - 1].is_rigid &&
           body_primitive_of(body, vertex)->is_rigid;
}
/* The vertex's weights as stored; `count` gets its primitive's slots_per_vertex. */
const WeightSlot *body_slots_of(const Body *body, size_t vertex, size_t *count);
/* The first node with exactly that name, or NO_NODE. O(nodes). */
int body_find_node(const Body *body, const char *name);

typedef struct InfluenceList {
    const Influence *items;
    size_t count;
} InfluenceList;

static inline InfluenceList body_influences(const Body *body, size_t vertex)
{
    uint32_t start = body->influence_start[vertex];
    return (InfluenceList){body->influences + start, body->influence_start[vertex + 1] - start};
}

/* A vertex that is not stays at its bind position. Lint reports it; other checks leave it out. */
static inline bool body_is_weighted(const Body *body, size_t vertex)
{
    return body_influences(body, vertex).count > 0;
}

/* The first of the largest weights, in a list that is not empty. */
static inline const Influence *influence_heaviest(InfluenceList list)
{
    const Influence *heaviest = list.items;
    for (size_t i = 1; i < list.count; i++)
        if (list.items[i].weight > heaviest->weight)
            heaviest = &list.items[i];
    return heaviest;
}

/* The node of its largest weight, or NO_NODE if it has none. */
static inline int body_heaviest_node(const Body *body, size_t vertex)
{
    InfluenceList list = body_influences(body, vertex);
    return list.count ? influence_heaviest(list)->node : NO_NODE;
}

/* How much of their weight two vertices have on the same nodes. */
static inline double influences_shared(InfluenceList a, InfluenceList b)
{
    double shared = 0;
    for (size_t i = 0; i < a.count; i++)
        for (size_t k = 0; k < b.count; k++)
            if (a.items[i].node == b.items[k].node)
                shared += fmin(a.items[i].weight, b.items[k].weight);
    return shared;
}

static inline double triangle_area_cm2(const Vec3 *vertices_cm, const Triangle *triangle)
{
    Vec3 first_cm = vertices_cm[triangle->corners[0]];
    return vec3_length(vec3_cross(vec3_sub(vertices_cm[triangle->corners[1]], first_cm),
                                  vec3_sub(vertices_cm[triangle->corners[2]], first_cm))) /
           2;
}
