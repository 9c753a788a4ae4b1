/* Where the stored mesh ends: at a hem, a hole, or a seam along which its vertices are split. */
#pragma once

#include "skin/body/body.h"

/* One end of a boundary edge. */
typedef struct Spoke {
    uint32_t to;     /* the other end */
    uint32_t inward; /* the third corner of its triangle */
} Spoke;

typedef struct Boundary {
    uint32_t *start; /* vertex v has spokes[start[v]] up to spokes[start[v + 1]] */
    Spoke *spokes;
    const Body *body;
    uint32_t *edge_start; /* the edges whose lower end is v begin at edge_start[v] */
} Boundary;

/* Near linear in the body. */
void boundary_init(Boundary *boundary, const Body *body);
void boundary_free(Boundary *boundary);

static inline bool boundary_holds(const Boundary *boundary, size_t vertex)
{
    return boundary->start[vertex + 1] > boundary->start[vertex];
}

/* Whether any edge of the body joins them. */
bool boundary_are_joined(const Boundary *boundary, uint32_t a, uint32_t b);
