#include "skin/body/boundary.h"

#include "base/memory.h"

#define NONE UINT32_MAX

static uint32_t *index_edges(const Body *body)
{
    uint32_t *start = NEW(uint32_t, body->vertex_count + 1);
    for (size_t i = 0; i < body->edge_count; i++)
        start[body->edges[i].a + 1]++;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        start[vertex + 1] += start[vertex];
    return start;
}

static uint32_t find_edge(const Boundary *boundary, uint32_t one, uint32_t other)
{
    uint32_t a = one < other ? one : other, b = one < other ? other : one;
    uint32_t low = boundary->edge_start[a], high = boundary->edge_start[a + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, found = boundary->body->edges[middle].b;
        if (found == b)
            return middle;
        if (found < b)
            low = middle + 1;
        else
            high = middle;
    }
    return NONE;
}

bool boundary_are_joined(const Boundary *boundary, uint32_t a, uint32_t b)
{
    return find_edge(boundary, a, b) != NONE;
}

/* For each edge, as a new array: the corner that it faces plus 1, or 0 if it faces none or several.
 * Counting its triangles would miss the boundary of a double-sided sheet. */
static uint32_t *faced_corners(const Boundary *boundary)
{
    const Body *body = boundary->body;
    uint32_t *faces = NEW(uint32_t, body->edge_count);
    for (size_t i = 0; i < body->triangle_count; i++) {
        const uint32_t *at = body->triangles[i].corners;
        if (at[0] == at[1] || at[1] == at[2] || at[2] == at[0])
            continue;
        for (int side = 0; side < 3; side++) {
            uint32_t *seen = &faces[find_edge(boundary, at[(side + 1) % 3], at[(side + 2) % 3])];
            *seen = *seen == 0 || *seen == at[side] + 1 ? at[side] + 1 : NONE;
        }
    }
    for (size_t i = 0; i < body->edge_count; i++)
        faces[i] = faces[i] == NONE ? 0 : faces[i];
    return faces;
}

void boundary_init(Boundary *boundary, const Body *body)
{
    uint32_t *start = NEW(uint32_t, body->vertex_count + 2);
    *boundary = (Boundary){start, .body = body, .edge_start = index_edges(body)};
    uint32_t *faces = faced_corners(boundary);
    for (size_t i = 0; i < body->edge_count; i++) {
        start[body->edges[i].a + 2] += faces[i] != 0;
        start[body->edges[i].b + 2] += faces[i] != 0;
    }
    for (size_t i = 2; i < body->vertex_count + 2; i++)
        start[i] += start[i - 1];
    boundary->spokes = NEW(Spoke, start[body->vertex_count + 1]);
    for (size_t i = 0; i < body->edge_count; i++) {
        Edge edge = body->edges[i];
        if (!faces[i])
            continue;
        boundary->spokes[start[edge.a + 1]++] = (Spoke){edge.b, faces[i] - 1};
        boundary->spokes[start[edge.b + 1]++] = (Spoke){edge.a, faces[i] - 1};
    }
    free(faces);
}

void boundary_free(Boundary *boundary)
{
    free(boundary->start);
    free(boundary->spokes);
    free(boundary->edge_start);
    *boundary = (Boundary){0};
}
