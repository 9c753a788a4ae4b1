/* One level of detail as a graph, for distances through the mesh. A point is the vertices that lie
 * together and mainly follow one bone, so texture seams are shut, and rigid parts that merely touch
 * are apart. Near linear in the body. */
#pragma once

#include "skin/body/weld.h"
#include "skin/character/character.h"

typedef struct SkinPoint {
    Vec3 at_cm;  /* in the bind pose */
    Vec3 normal; /* times its area; it may face in or out */
    double area_cm2;
    uint32_t vertex; /* one of its own */
    uint32_t piece;  /* the first of the points that edges join it to */
} SkinPoint;

typedef struct SkinGraph {
    SkinPoint *points;
    size_t count;
    uint32_t *point_of; /* for each vertex; NO_GROUP in another level, or with no weights */
    WeldGraph links;    /* a neighbour may repeat */
} SkinGraph;

SkinGraph skin_graph_of(const Character *character, size_t lod);
void skin_graph_free(SkinGraph *graph);

/* Lowers each point's distance to the least over the ways from `starts` along edges. A point whose
 * distance is negative bars the way. */
void skin_graph_spread(const SkinGraph *graph, IndexList starts, float *distances_cm);
