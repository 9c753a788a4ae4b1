/* Compression rounds positions to a grid, often one for each mesh. Twins on one grid stay together,
 * but on two grids each moves by up to half a cell's diagonal. On a coarse grid that reaches their
 * neighbours as well, so two vertices weld only if each is the other's nearest on its grid. */
#include "skin/body/weld_grids.h"

#include "base/sets.h"
#include "skin/body/boundary.h"

/* In weld distances: by default 1 cm, as 8 bits round a whole body. Past that no shape is left. */
static const double most_slack = 1000;
/* These bound the work where many points lie together. */
enum { MOST_TESTED = 128, MOST_NEAR = 24 };

typedef struct Point {
    uint64_t cell;
    uint32_t vertex, grid, lod;
    double slack_cm; /* how far rounding can have moved it */
} Point;

typedef struct Cloud {
    const Vec3 *points_cm;
    double distance_cm, cell_cm;
    Point *points; /* by cell */
    size_t count;
} Cloud;

static double largest_scale(const Affine *a)
{
    return fmax(vec3_length(a->x), fmax(vec3_length(a->y), vec3_length(a->z)));
}

/* The step takes its scale from the inverse binds, or from a rigid part's node. */
static double slack_cm(const Body *body, const Primitive *primitive, size_t vertex)
{
    if (!body_is_weighted(body, vertex))
        return 0;
    const Binding *binding =
        &body->bindings[influence_heaviest(body_influences(body, vertex))->binding];
    Affine matrix = affine_mul(&body->rest_world[binding->node], &binding->inverse_bind);
    return sqrt(3) / 2 * primitive->packing.position_step_cm * largest_scale(&matrix);
}

/* Integers of one type in one skin share a grid. Draco gives each primitive its own. */
static bool shares_grid(const Primitive *a, const Primitive *b)
{
    return a->packing.position_step_cm == b->packing.position_step_cm &&
           (a->packing.position_step_cm == 0 ||
            (a->packing.has_integer_positions && b->packing.has_integer_positions &&
             a->first_binding == b->first_binding));
}

static void gather_points(Cloud *cloud, const Body *body, const bool *only)
{
    Boundary boundary;
    boundary_init(&boundary, body);
    for (uint32_t p = 0, grid = 0; p < body->primitive_count; p++) {
        const Primitive *primitive = &body->primitives[p];
        grid += p > 0 && !shares_grid(primitive - 1, primitive);
        for (size_t i = 0; i < primitive->vertex_count; i++) {
            uint32_t vertex = (uint32_t)(primitive->first_vertex + i);
            if ((only && !only[vertex]) || !boundary_holds(&boundary, vertex) ||
                !vec3_is_finite(cloud->points_cm[vertex]))
                continue;
            double cm = fmin(slack_cm(body, primitive, vertex), most_slack * cloud->distance_cm);
            *APPEND(cloud->points, cloud->count) =
                (Point){0, vertex, grid, (uint32_t)primitive->lod, cm};
            cloud->cell_cm = fmax(cloud->cell_cm, 2 * (2 * cm + cloud->distance_cm));
        }
    }
    boundary_free(&boundary);
}

/* Cells that are far apart may share a number. */
static uint64_t cell_of(const Cloud *cloud, Vec3 point_cm, uint32_t lod)
{
    const double along_cm[] = {point_cm.x, point_cm.y, point_cm.z};
    uint64_t cell = lod;
    for (int axis = 0; axis < 3; axis++) {
        double place = clamp(floor(along_cm[axis] / cloud->cell_cm), -0x1p60, 0x1p60);
        cell = cell << 19 | ((uint64_t)(int64_t)place & 0x7ffff);
    }
    return cell;
}

static int by_cell(const void *first, const void *second)
{
    const Point *a = first, *b = second;
    if (a->cell != b->cell)
        return a->cell < b->cell ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static size_t first_in_cell(const Cloud *cloud, uint64_t cell)
{
    size_t low = 0, high = cloud->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (cloud->points[middle].cell < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double apart_cm(const Cloud *cloud, const Point *a, const Point *b)
{
    return vec3_distance(cloud->points_cm[a->vertex], cloud->points_cm[b->vertex]);
}

/* The nearest within reach on each other grid. A cell is twice the longest reach, so the corners
 * of a cell round the point lie in all the cells to search. */
static size_t find_nearest(const Cloud *cloud, const Point *point, const Point *nearest[MOST_NEAR])
{
    size_t count = 0;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 step = {corner & 1 ? 0.5 : -0.5, corner & 2 ? 0.5 : -0.5, corner & 4 ? 0.5 : -0.5};
        uint64_t cell =
            cell_of(cloud, vec3_add_scaled(cloud->points_cm[point->vertex], step, cloud->cell_cm),
                    point->lod);
        size_t first = first_in_cell(cloud, cell);
        for (size_t i = first;
             i < cloud->count && i < first + MOST_TESTED && cloud->points[i].cell == cell; i++) {
            const Point *other = &cloud->points[i];
            double cm = other->grid == point->grid ? INFINITY : apart_cm(cloud, point, other);
            if (cm > point->slack_cm + other->slack_cm + cloud->distance_cm)
                continue;
            size_t place = 0;
            while (place < count && nearest[place]->grid != other->grid)
                place++;
            if (place == count && count < MOST_NEAR)
                nearest[count++] = other;
            else if (place < count && cm < apart_cm(cloud, point, nearest[place]))
                nearest[place] = other;
        }
    }
    return count;
}

static bool is_nearest_to(const Cloud *cloud, const Point *point, const Point *other)
{
    const Point *nearest[MOST_NEAR];
    size_t count = find_nearest(cloud, other, nearest);
    for (size_t i = 0; i < count; i++)
        if (nearest[i]->grid == point->grid)
            return apart_cm(cloud, point, other) <= apart_cm(cloud, nearest[i], other);
    return false;
}

void weld_across_grids(const Body *body, const Vec3 *points_cm, double distance_cm,
                       const bool *only, uint32_t *sets)
{
    bool has_several = false;
    for (size_t p = 1; p < body->primitive_count; p++)
        has_several |= !shares_grid(&body->primitives[p - 1], &body->primitives[p]);
    if (!has_several || !(distance_cm > 0))
        return;
    Cloud cloud = {points_cm, distance_cm};
    gather_points(&cloud, body, only);
    FOR_EACH (Point, point, cloud.points, cloud.count)
        point->cell = cell_of(&cloud, points_cm[point->vertex], point->lod);
    if (cloud.count > 1)
        qsort(cloud.points, cloud.count, sizeof(Point), by_cell);
    FOR_EACH (const Point, point, cloud.points, cloud.count) {
        const Point *nearest[MOST_NEAR];
        size_t count = find_nearest(&cloud, point, nearest);
        for (size_t i = 0; i < count; i++)
            if (sets_find(sets, point->vertex) != sets_find(sets, nearest[i]->vertex) &&
                is_nearest_to(&cloud, point, nearest[i]))
                sets_join(sets, point->vertex, nearest[i]->vertex);
    }
    free(cloud.points);
}
