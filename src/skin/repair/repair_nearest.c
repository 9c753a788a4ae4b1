/* A k-d tree held in the order of an array: the middle of each range splits it, on each axis in
 * turn. */
#include "base/memory.h"
#include "base/random.h"
#include "skin/repair/repair_stages.h"

static double along(Vec3 point, int depth)
{
    return depth % 3 == 0 ? point.x : depth % 3 == 1 ? point.y : point.z;
}

/* Hoare's selection. */
static void place_middle(const Vec3 *at_cm, uint32_t *points, size_t count, int depth)
{
    Random random = {count};
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)count / 2;
    while (low < high) {
        double pivot =
            along(at_cm[points[low + random_below(&random, (uint32_t)(high - low + 1))]], depth);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (along(at_cm[points[i]], depth) < pivot)
                i++;
            while (along(at_cm[points[j]], depth) > pivot)
                j--;
            if (i <= j) {
                uint32_t held = points[i];
                points[i++] = points[j];
                points[j--] = held;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static void build(const Vec3 *at_cm, uint32_t *points, size_t count, int depth)
{
    if (count < 2)
        return;
    place_middle(at_cm, points, count, depth);
    build(at_cm, points, count / 2, depth + 1);
    build(at_cm, points + count / 2 + 1, (count - 1) / 2, depth + 1);
}

void nearest_init(Nearest *nearest, const Vec3 *at_cm, const bool *among, size_t count)
{
    *nearest = (Nearest){at_cm, NEW(uint32_t, count)};
    for (uint32_t point = 0; point < count; point++)
        if (among[point])
            nearest->points[nearest->count++] = point;
    build(at_cm, nearest->points, nearest->count, 0);
}

typedef struct Search {
    const Vec3 *at_cm;
    Vec3 to_cm;
    uint32_t best;
    double best_cm;
} Search;

static void descend(Search *search, const uint32_t *points, size_t count, int depth)
{
    if (count == 0)
        return;
    uint32_t point = points[count / 2];
    Vec3 offset = vec3_sub(search->to_cm, search->at_cm[point]);
    if (vec3_length(offset) < search->best_cm) {
        search->best = point;
        search->best_cm = vec3_length(offset);
    }
    const uint32_t *halves[2] = {points, points + count / 2 + 1};
    size_t counts[2] = {count / 2, (count - 1) / 2};
    int side = along(offset, depth) > 0;
    descend(search, halves[side], counts[side], depth + 1);
    if (fabs(along(offset, depth)) < search->best_cm)
        descend(search, halves[!side], counts[!side], depth + 1);
}

uint32_t nearest_find(const Nearest *nearest, Vec3 to_cm)
{
    Search search = {nearest->at_cm, to_cm, NO_VERTEX, INFINITY};
    descend(&search, nearest->points, nearest->count, 0);
    return search.best;
}

void nearest_free(Nearest *nearest)
{
    free(nearest->points);
}
