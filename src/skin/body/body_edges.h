/* The edges of a triangle mesh. */
#pragma once

#include "skin/body/body.h"

/* A new array of the distinct pairs of different vertices, sorted by a, then b. Linear, however
 * many triangles meet at a vertex. */
Edge *distinct_edges(const Triangle *triangles, size_t triangle_count, size_t vertex_count,
                     size_t *edge_count);
