#include "skin/body/facet_tree.h"

#include "base/memory.h"

/* Holds a run of the triangles. Box 1 holds all, and box n's halves are 2n and 2n + 1. */
typedef struct FacetBox {
    float low_cm[3], high_cm[3];
} FacetBox;

enum { FACETS_IN_LEAF = 8, MOST_VISITED = 1 << 13 };

/* Covers the rounding of a box to floats, as a share of its coordinates. */
static const double box_slack = 1e-6;

static double coordinate(Vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static FacetBox box_of(const FacetTree *tree, size_t first, size_t end)
{
    FacetBox box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    FOR_EACH (const Triangle, triangle, tree->triangles + first, end - first) {
        FOR_EACH (const uint32_t, corner, triangle->corners, 3) {
            for (int axis = 0; axis < 3; axis++) {
                float cm = (float)coordinate(tree->vertices_cm[*corner], axis);
                box.low_cm[axis] = cm < box.low_cm[axis] ? cm : box.low_cm[axis];
                box.high_cm[axis] = cm > box.high_cm[axis] ? cm : box.high_cm[axis];
            }
        }
    }
    return box;
}

static void fit_box(FacetTree *tree, size_t at, size_t first, size_t end)
{
    FacetBox *box = &tree->boxes[at];
    if (end - first <= FACETS_IN_LEAF) {
        *box = box_of(tree, first, end);
        return;
    }
    fit_box(tree, 2 * at, first, (first + end) / 2);
    fit_box(tree, 2 * at + 1, (first + end) / 2, end);
    const FacetBox *halves = &tree->boxes[2 * at];
    for (int axis = 0; axis < 3; axis++) {
        box->low_cm[axis] = fminf(halves[0].low_cm[axis], halves[1].low_cm[axis]);
        box->high_cm[axis] = fmaxf(halves[0].high_cm[axis], halves[1].high_cm[axis]);
    }
}

void facet_tree_fit(FacetTree *tree, const Vec3 *vertices_cm)
{
    tree->vertices_cm = vertices_cm;
    fit_box(tree, 1, 0, tree->count);
}

typedef struct Ranked {
    uint32_t rank;
    Triangle triangle;
} Ranked;

/* Its place along Morton's curve through the box, which keeps near things together. */
static uint32_t rank_in(const FacetBox *box, Vec3 at_cm)
{
    enum { BITS = 10 };
    double side_cm = 0;
    for (int axis = 0; axis < 3; axis++)
        side_cm = fmax(side_cm, box->high_cm[axis] - box->low_cm[axis]);
    uint32_t rank = 0;
    for (int axis = 0; axis < 3; axis++) {
        double share = (coordinate(at_cm, axis) - box->low_cm[axis]) / side_cm;
        uint32_t cell = share > 0 && share <= 1 ? (uint32_t)(share * ((1 << BITS) - 1)) : 0;
        for (int bit = 0; bit < BITS; bit++)
            rank |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return rank;
}

static int by_rank(const void *a, const void *b)
{
    const Ranked *first = a, *second = b;
    return (first->rank > second->rank) - (first->rank < second->rank);
}

FacetTree facet_tree_of(Triangle *triangles, size_t count, const Vec3 *vertices_cm)
{
    FacetTree tree = {triangles, count, .vertices_cm = vertices_cm};
    FacetBox all = box_of(&tree, 0, count);
    Ranked *ranked = NEW(Ranked, count);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (Ranked){rank_in(&all, vertices_cm[triangles[i].corners[0]]), triangles[i]};
    qsort(ranked, count, sizeof *ranked, by_rank);
    for (size_t i = 0; i < count; i++)
        triangles[i] = ranked[i].triangle;
    free(ranked);
    size_t leaves = 1;
    while (leaves * FACETS_IN_LEAF < count)
        leaves *= 2;
    tree.boxes = NEW(FacetBox, 2 * leaves);
    facet_tree_fit(&tree, vertices_cm);
    return tree;
}

void facet_tree_free(FacetTree *tree)
{
    free(tree->triangles);
    free(tree->boxes);
    *tree = (FacetTree){0};
}

typedef struct Walk {
    const FacetTree *tree;
    const FacetSearch *search;
    double from_cm[3], per_cm[3], margin_cm;
    size_t visited;
} Walk;

static bool meets_box(const Walk *walk, const FacetBox *box)
{
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; axis++) {
        double low =
            (box->low_cm[axis] - walk->margin_cm - walk->from_cm[axis]) * walk->per_cm[axis];
        double high =
            (box->high_cm[axis] + walk->margin_cm - walk->from_cm[axis]) * walk->per_cm[axis];
        double first = low < high ? low : high, last = low < high ? high : low;
        enters = first > enters ? first : enters;
        leaves = last < leaves ? last : leaves;
    }
    return enters <= leaves;
}

static void walk_box(Walk *walk, size_t at, size_t first, size_t end)
{
    const FacetTree *tree = walk->tree;
    if (walk->visited++ > MOST_VISITED || !meets_box(walk, &tree->boxes[at]))
        return;
    if (end - first > FACETS_IN_LEAF) {
        walk_box(walk, 2 * at, first, (first + end) / 2);
        walk_box(walk, 2 * at + 1, (first + end) / 2, end);
        return;
    }
    FOR_EACH (const Triangle, triangle, tree->triangles + first, end - first) {
        Facet facet = facet_of(tree->vertices_cm, triangle);
        walk->search->visit(walk->search->context, triangle, &facet);
    }
}

bool facet_tree_search(const FacetTree *tree, const FacetSearch *search)
{
    Span span = search->span;
    Walk walk = {tree, search,
                 .margin_cm = search->margin_cm + box_slack * vec3_length(span.from_cm)};
    for (int axis = 0; axis < 3; axis++) {
        walk.from_cm[axis] = coordinate(span.from_cm, axis);
        walk.per_cm[axis] = 1 / (coordinate(span.to_cm, axis) - walk.from_cm[axis]);
    }
    walk_box(&walk, 1, 0, tree->count);
    return walk.visited <= MOST_VISITED;
}

static double square_gap_cm2(const FacetBox *box, Vec3 point_cm)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double at_cm = coordinate(point_cm, axis), slack_cm = box_slack * fabs(at_cm);
        double below_cm = box->low_cm[axis] - at_cm, above_cm = at_cm - box->high_cm[axis];
        double gap_cm = (below_cm > above_cm ? below_cm : above_cm) - slack_cm;
        sum += gap_cm > 0 ? gap_cm * gap_cm : 0;
    }
    return sum;
}

typedef struct NearWalk {
    const FacetTree *tree;
    const FacetsNear *search;
    size_t visited;
} NearWalk;

static void walk_near(NearWalk *walk, size_t at, size_t first, size_t end)
{
    const FacetTree *tree = walk->tree;
    const FacetsNear *search = walk->search;
    if (walk->visited++ > MOST_VISITED)
        return;
    if (end - first <= FACETS_IN_LEAF) {
        for (size_t i = first; i < end; i++) {
            FacetBox box = box_of(tree, i, i + 1);
            if (square_gap_cm2(&box, search->point_cm) > *search->reach_cm * *search->reach_cm)
                continue;
            Facet facet = facet_of(tree->vertices_cm, &tree->triangles[i]);
            search->visit(search->context, &tree->triangles[i], &facet);
        }
        return;
    }
    const size_t bounds[] = {first, (first + end) / 2, end};
    const double gaps_cm2[] = {square_gap_cm2(&tree->boxes[2 * at], search->point_cm),
                               square_gap_cm2(&tree->boxes[2 * at + 1], search->point_cm)};
    for (size_t i = 0; i < 2; i++) {
        size_t half = i ^ (gaps_cm2[1] < gaps_cm2[0]);
        if (gaps_cm2[half] <= *search->reach_cm * *search->reach_cm)
            walk_near(walk, 2 * at + half, bounds[half], bounds[half + 1]);
    }
}

void facet_tree_near(const FacetTree *tree, const FacetsNear *search)
{
    walk_near(&(NearWalk){tree, search}, 1, 0, tree->count);
}
