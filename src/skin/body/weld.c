/* Space is cut into cells so small that the points in one, a clump, all weld without a test. Cells
 * are hashed by the block, so a point seldom looks in more than a few buckets, and a block holds a
 * bounded number of clumps however many points it has. */
#include "skin/body/weld.h"

#include "base/sets.h"
#include "skin/body/body_edges.h"
#include "skin/body/weld_grids.h"

enum { BLOCK_SHIFT = 3, REACH_CELLS = 2, MEMBERS_TESTED = 32 };
#define NONE UINT32_MAX

typedef struct Cell {
    uint64_t x, y, z;
} Cell;

/* A clump goes by its first point. */
typedef struct Grid {
    const Vec3 *points_cm;
    double distance_cm, cells_per_cm;
    size_t bucket_mask;
    uint32_t *buckets, *next_clump, *next_member;
    uint32_t *sets;
} Grid;

static uint64_t cell_along(const Grid *grid, double place_cm)
{
    const int64_t middle = INT64_C(1) << 61;
    double cells = clamp(floor(place_cm * grid->cells_per_cm), -0x1p60, 0x1p60);
    /* Flat meshes lie on the axes; keep those in the middle of a block. */
    return (uint64_t)((int64_t)cells + middle + (1 << BLOCK_SHIFT) / 2);
}

static Cell cell_of(const Grid *grid, Vec3 point_cm)
{
    return (Cell){cell_along(grid, point_cm.x), cell_along(grid, point_cm.y),
                  cell_along(grid, point_cm.z)};
}

static uint32_t *bucket_of(const Grid *grid, uint64_t x, uint64_t y, uint64_t z)
{
    uint64_t hash = x * 0x9e3779b97f4a7c15U + y * 0xc2b2ae3d27d4eb4fU + z * 0x165667b19e3779f9U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return &grid->buckets[(hash >> 32) & grid->bucket_mask];
}

static bool reaches_clump(const Grid *grid, Vec3 point_cm, uint32_t clump)
{
    double nearest_cm = INFINITY;
    uint32_t member = clump;
    for (int i = 0; i < MEMBERS_TESTED && member != NONE; i++, member = grid->next_member[member]) {
        nearest_cm = fmin(nearest_cm, vec3_distance(point_cm, grid->points_cm[member]));
        if (nearest_cm <= grid->distance_cm)
            return true;
    }
    /* Any of the untested may be nearer, by up to a cell's diagonal. */
    return member != NONE && nearest_cm <= 2 * grid->distance_cm;
}

/* Welds the point to the clumps from `clump` on. True when one of them takes it in. */
static bool visit_bucket(Grid *grid, uint32_t clump, uint32_t point, Cell cell)
{
    Vec3 point_cm = grid->points_cm[point];
    double reach_cm = 2 * grid->distance_cm;
    bool placed = false;
    for (; clump != NONE; clump = grid->next_clump[clump]) {
        Vec3 step = vec3_sub(point_cm, grid->points_cm[clump]);
        if (vec3_dot(step, step) > reach_cm * reach_cm)
            continue;
        Cell other = cell_of(grid, grid->points_cm[clump]);
        if (other.x == cell.x && other.y == cell.y && other.z == cell.z) {
            placed = true;
            /* Two blocks may share a bucket, and an exact copy adds nothing to test against. */
            if (grid->next_member[clump] != point && vec3_dot(step, step) > 0) {
                grid->next_member[point] = grid->next_member[clump];
                grid->next_member[clump] = point;
            }
        } else if (sets_find(grid->sets, point) == sets_find(grid->sets, clump) ||
                   !reaches_clump(grid, point_cm, clump)) {
            continue;
        }
        sets_join(grid->sets, point, clump);
    }
    return placed;
}

static void add_point(Grid *grid, uint32_t point)
{
    Cell cell = cell_of(grid, grid->points_cm[point]);
    Cell low = {(cell.x - REACH_CELLS) >> BLOCK_SHIFT, (cell.y - REACH_CELLS) >> BLOCK_SHIFT,
                (cell.z - REACH_CELLS) >> BLOCK_SHIFT};
    bool placed = false;
    grid->next_member[point] = NONE;
    for (uint64_t x = low.x; x <= (cell.x + REACH_CELLS) >> BLOCK_SHIFT; x++)
        for (uint64_t y = low.y; y <= (cell.y + REACH_CELLS) >> BLOCK_SHIFT; y++)
            for (uint64_t z = low.z; z <= (cell.z + REACH_CELLS) >> BLOCK_SHIFT; z++)
                placed |= visit_bucket(grid, *bucket_of(grid, x, y, z), point, cell);
    if (placed)
        return;
    uint32_t *bucket =
        bucket_of(grid, cell.x >> BLOCK_SHIFT, cell.y >> BLOCK_SHIFT, cell.z >> BLOCK_SHIFT);
    grid->next_clump[point] = *bucket;
    *bucket = point;
}

static void join_points(const Vec3 *points_cm, size_t count, double distance_cm, const bool *only,
                        uint32_t *sets)
{
    size_t used = 0, buckets = 1;
    for (size_t i = 0; i < count; i++)
        used += !only || only[i];
    while (buckets < 4 * used)
        buckets *= 2;
    Grid grid = {points_cm,
                 distance_cm,
                 .cells_per_cm = sqrt(3) / fmax(distance_cm, 1e-12),
                 .bucket_mask = buckets - 1,
                 .buckets = NEW(uint32_t, buckets),
                 .next_clump = NEW(uint32_t, count),
                 .next_member = NEW(uint32_t, count),
                 .sets = sets};
    for (size_t i = 0; i < buckets; i++)
        grid.buckets[i] = NONE;
    for (uint32_t point = 0; point < count; point++)
        if ((!only || only[point]) && vec3_is_finite(points_cm[point]))
            add_point(&grid, point);
    free(grid.buckets);
    free(grid.next_clump);
    free(grid.next_member);
}

/* List i has its size in start[i + 2]. Afterwards, filling it at start[i + 1]++ leaves its
 * beginning in start[i]. */
static void sum_sizes(uint32_t *start, size_t list_count)
{
    for (size_t i = 2; i < list_count + 2; i++)
        start[i] += start[i - 1];
}

/* Takes the sets. */
static void list_groups(Weld *weld, uint32_t *sets, size_t count, const bool *only)
{
    uint32_t *group_of = NEW(uint32_t, count), *start = NEW(uint32_t, count + 2), groups = 0;
    for (uint32_t point = 0; point < count; point++) {
        group_of[point] = NO_GROUP;
        if (only && !only[point])
            continue;
        uint32_t first = sets_find(sets, point);
        group_of[point] = first == point ? groups++ : group_of[first];
        start[group_of[point] + 2]++;
    }
    free(sets);
    sum_sizes(start, groups);
    *weld = (Weld){groups, group_of, start, NEW(uint32_t, start[groups + 1])};
    for (uint32_t point = 0; point < count; point++)
        if (group_of[point] != NO_GROUP)
            weld->members[start[group_of[point] + 1]++] = point;
}

void weld_init(Weld *weld, const Vec3 *points_cm, size_t count, double distance_cm,
               const bool *only)
{
    uint32_t *sets = sets_new(count);
    join_points(points_cm, count, distance_cm, only, sets);
    list_groups(weld, sets, count, only);
}

void weld_body(Weld *weld, const Body *body, const Vec3 *points_cm, double distance_cm,
               const bool *only)
{
    uint32_t *sets = sets_new(body->vertex_count);
    bool *in_level = NEW(bool, body->vertex_count);
    for (size_t lod = 0; lod < body->lod_count; lod++) {
        FOR_EACH (const Primitive, part, body->primitives, body->primitive_count)
            for (size_t i = part->first_vertex; i < part->first_vertex + part->vertex_count; i++)
                in_level[i] = part->lod == lod && (!only || only[i]);
        join_points(points_cm, body->vertex_count, distance_cm, in_level, sets);
    }
    free(in_level);
    weld_across_grids(body, points_cm, distance_cm, only, sets);
    list_groups(weld, sets, body->vertex_count, only);
}

void weld_free(Weld *weld)
{
    free(weld->group_of);
    free(weld->member_start);
    free(weld->members);
    *weld = (Weld){0};
}

void weld_graph_init(WeldGraph *graph, const Weld *weld, const Body *body)
{
    Triangle *welded = NEW(Triangle, body->triangle_count);
    for (size_t i = 0; i < body->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            welded[i].corners[corner] = weld->group_of[body->triangles[i].corners[corner]];
    size_t edge_count;
    Edge *edges = distinct_edges(welded, body->triangle_count, weld->group_count, &edge_count);
    free(welded);
    *graph = (WeldGraph){NEW(uint32_t, weld->group_count + 2), NEW(uint32_t, 2 * edge_count)};
    for (size_t i = 0; i < edge_count; i++) {
        graph->start[edges[i].a + 2]++;
        graph->start[edges[i].b + 2]++;
    }
    sum_sizes(graph->start, weld->group_count);
    for (size_t i = 0; i < edge_count; i++) {
        graph->neighbours[graph->start[edges[i].a + 1]++] = edges[i].b;
        graph->neighbours[graph->start[edges[i].b + 1]++] = edges[i].a;
    }
    free(edges);
}

void weld_graph_free(WeldGraph *graph)
{
    free(graph->start);
    free(graph->neighbours);
    *graph = (WeldGraph){0};
}
