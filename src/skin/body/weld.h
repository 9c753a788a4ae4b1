/* The surface as it looks, rather than as it is stored: vertices that lie together, in whatever
 * primitive, are one point of it. Time and memory are linear, however many vertices coincide. */
#pragma once

#include "skin/body/body.h"

#define NO_GROUP UINT32_MAX

typedef struct IndexList {
    const uint32_t *items; /* ascending */
    size_t count;
} IndexList;

/* Groups are numbered in the order of their lowest vertices. */
typedef struct Weld {
    size_t group_count;
    uint32_t *group_of; /* for each vertex */
    uint32_t *member_start, *members;
} Weld;

/* Groups points that a chain of steps, each within `distance_cm`, joins. Among dozens of points in
 * one place a step may be up to twice that. With `only`, unmarked points get NO_GROUP. */
void weld_init(Weld *weld, const Vec3 *points_cm, size_t count, double distance_cm,
               const bool *only);
/* The same for a body's vertices, wherever `points_cm` puts them. No group holds two levels of
 * detail, and boundary vertices that compression has rounded apart weld again. */
void weld_body(Weld *weld, const Body *body, const Vec3 *points_cm, double distance_cm,
               const bool *only);
void weld_free(Weld *weld);

static inline IndexList weld_members(const Weld *weld, size_t group)
{
    uint32_t start = weld->member_start[group];
    return (IndexList){weld->members + start, weld->member_start[group + 1] - start};
}

/* Which groups an edge of the body joins. */
typedef struct WeldGraph {
    uint32_t *start, *neighbours;
} WeldGraph;

/* The weld must hold every vertex of the body. */
void weld_graph_init(WeldGraph *graph, const Weld *weld, const Body *body);
void weld_graph_free(WeldGraph *graph);

/* Each comes once, and never the group itself. */
static inline IndexList weld_neighbours(const WeldGraph *graph, size_t group)
{
    uint32_t start = graph->start[group];
    return (IndexList){graph->neighbours + start, graph->start[group + 1] - start};
}
