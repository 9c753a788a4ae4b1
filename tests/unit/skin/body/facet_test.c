#include <criterion/criterion.h>

#include "base/memory.h"
#include "base/random.h"
#include "skin/body/facet_tree.h"

static Vec3 any_point(Random *random, double reach_cm)
{
    double xyz[3];
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = random_between(random, -reach_cm, reach_cm);
    return vec3_from(xyz);
}

Test(facet, no_point_of_a_span_is_nearer_to_another_than_its_nearest)
{
    Random random = {1};
    for (int i = 0; i < 500; i++) {
        Span span = {any_point(&random, 1), any_point(&random, 1)};
        Span other = {any_point(&random, 1)};
        Vec3 parallel_cm = vec3_add(other.from_cm, vec3_sub(span.to_cm, span.from_cm));
        other.to_cm = i % 5 ? any_point(&random, 1) : parallel_cm;
        double least_cm = span_distance_cm(other, span_nearest_to_span(span, other));
        for (int step = 0; step <= 50; step++)
            cr_assert_geq(span_distance_cm(other, vec3_lerp(span.from_cm, span.to_cm, step / 50.0)),
                          least_cm - 1e-9);
    }
}

typedef struct Tally {
    Span span;
    int crossed;
} Tally;

static void count_crossed(void *context, const Triangle *triangle, const Facet *facet)
{
    (void)triangle;
    Tally *tally = context;
    Crossing crossing;
    tally->crossed += facet_crossing(facet, tally->span, &crossing);
}

Test(facet, a_tree_that_was_fitted_to_a_pose_finds_all_that_a_span_crosses)
{
    enum { COUNT = 333 };
    Random random = {2};
    Vec3 rest_cm[3 * COUNT], posed_cm[3 * COUNT];
    Triangle *triangles = NEW(Triangle, COUNT);
    for (uint32_t vertex = 0; vertex < 3 * COUNT; vertex++) {
        triangles[vertex / 3].corners[vertex % 3] = vertex;
        rest_cm[vertex] = vertex % 3 ? rest_cm[vertex - 1] : any_point(&random, 5);
        posed_cm[vertex] = vec3_add(rest_cm[vertex], any_point(&random, 2));
    }
    FacetTree tree = facet_tree_of(triangles, COUNT, rest_cm);
    facet_tree_fit(&tree, posed_cm);
    int total = 0;
    for (int i = 0; i < 100; i++) {
        Tally all = {{any_point(&random, 5), any_point(&random, 5)}};
        all.span.to_cm.x = i % 2 ? all.span.from_cm.x : all.span.to_cm.x;
        Tally found = all;
        FOR_EACH (const Triangle, triangle, tree.triangles, tree.count) {
            Facet facet = facet_of(posed_cm, triangle);
            count_crossed(&all, triangle, &facet);
        }
        cr_assert(facet_tree_search(&tree, &(FacetSearch){found.span, 0, count_crossed, &found}));
        cr_assert_eq(found.crossed, all.crossed);
        total += all.crossed;
    }
    cr_assert_gt(total, 50);
    facet_tree_free(&tree);
}
