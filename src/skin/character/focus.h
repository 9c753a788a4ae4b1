/* Narrows a character's checks to some regions of its skin, or to what lies outside them. An edge,
 * seam or triangle is in a region when all its vertices are. A NULL focus takes in everything. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FOCUS_MAX_REGIONS = 64 };

typedef struct Focus {
    uint64_t *vertex_regions, *node_regions; /* a bit for each region that holds it */
    uint64_t wanted, excluded; /* what is judged is in all of these, and none of those */
} Focus;

/* Repeat a vertex to ask about an edge, or about the vertex alone. */
static inline bool focus_holds(const Focus *focus, uint32_t a, uint32_t b, uint32_t c)
{
    if (!focus)
        return true;
    const uint64_t *regions = focus->vertex_regions, shared = regions[a] & regions[b] & regions[c];
    return !(shared & focus->excluded) && (shared & focus->wanted) == focus->wanted;
}

static inline bool focus_holds_node(const Focus *focus, uint32_t node)
{
    return !focus || (!(focus->node_regions[node] & focus->excluded) &&
                      (focus->node_regions[node] & focus->wanted) == focus->wanted);
}
