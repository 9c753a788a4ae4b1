/* Two counting sorts: by the higher end, where repeats are dropped, and then by the lower. */
#include "skin/body/body_edges.h"

#include "base/memory.h"

static Edge side_of(const Triangle *triangle, int side)
{
    uint32_t a = triangle->corners[side], b = triangle->corners[side == 2 ? 0 : side + 1];
    return a < b ? (Edge){a, b} : (Edge){b, a};
}

/* Turns each bucket's size into where it starts, and gives the total. */
static uint32_t sizes_to_starts(uint32_t *buckets, size_t count)
{
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = buckets[i];
        buckets[i] = total;
        total += size;
    }
    return total;
}

/* The lower end of every side, grouped by the higher end b; that group stops at ends[b]. */
static uint32_t *group_by_higher_end(const Triangle *triangles, size_t triangle_count,
                                     size_t vertex_count, uint32_t *ends)
{
    for (size_t i = 0; i < triangle_count; i++)
        for (int side = 0; side < 3; side++)
            ends[side_of(&triangles[i], side).b]++;
    uint32_t *lower = NEW(uint32_t, sizes_to_starts(ends, vertex_count));
    for (size_t i = 0; i < triangle_count; i++) {
        for (int side = 0; side < 3; side++) {
            Edge edge = side_of(&triangles[i], side);
            lower[ends[edge.b]++] = edge.a;
        }
    }
    return lower;
}

/* Counts each lower end's distinct edges in `places`, and with `edges` also puts them there. */
static void place_edges(const uint32_t *lower, const uint32_t *ends, size_t vertex_count,
                        uint32_t *places, Edge *edges)
{
    uint32_t *last_b = NEW(uint32_t, vertex_count); /* no edge has b = 0 */
    for (uint32_t b = 0, at = 0; b < vertex_count; b++) {
        for (; at < ends[b]; at++) {
            uint32_t a = lower[at];
            if (a == b || last_b[a] == b)
                continue;
            last_b[a] = b;
            if (edges)
                edges[places[a]] = (Edge){a, b};
            places[a]++;
        }
    }
    free(last_b);
}

Edge *distinct_edges(const Triangle *triangles, size_t triangle_count, size_t vertex_count,
                     size_t *edge_count)
{
    uint32_t *ends = NEW(uint32_t, vertex_count), *places = NEW(uint32_t, vertex_count);
    uint32_t *lower = group_by_higher_end(triangles, triangle_count, vertex_count, ends);
    place_edges(lower, ends, vertex_count, places, NULL);
    *edge_count = sizes_to_starts(places, vertex_count);
    Edge *edges = NEW(Edge, *edge_count);
    place_edges(lower, ends, vertex_count, places, edges);
    free(lower);
    free(ends);
    free(places);
    return edges;
}
