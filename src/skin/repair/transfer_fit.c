/* Joints alone cannot say whether a mesh has moved with them, so each way of posing the source is
 * tried on the skin, and the one that leaves the arms closest is taken. */
#include "base/memory.h"
#include "skin/repair/transfer_stages.h"

enum { MOST_SAMPLES = 600, SETTLING_STEPS = 24 };
/* At size 1: a sample that lies farther off counts as that far, and a mean gap that is exact. */
static const double farthest_cm = 3, exact_cm = 0.005;
/* A later way must leave no more than this share of the gap, for it assumes more. */
static const double clear_share = 0.9;
/* Unposed, a finger may lie snugly on the wrong one, so that way must fit this much better. */
static const double unposed_handicap = 2;
/* Settling that changes the scale by more has lost the shape. */
static const double most_growth = 1.2;

typedef struct Trial {
    const Character *target, *source;
    Vec3 *samples_cm; /* on the target */
    size_t count;
} Trial;

static void take_samples(Trial *trial)
{
    const Character *target = trial->target;
    Vec3 *all_cm = NULL;
    size_t count = 0;
    for (size_t vertex = 0; vertex < target->body->vertex_count; vertex++)
        if (body_is_weighted(target->body, vertex) &&
            (target->hands.count == 0 || target->placements[vertex].zone != ZONE_ELSEWHERE))
            *APPEND(all_cm, count) = target->bind.vertices_cm[vertex];
    for (size_t i = 0; i < count; i += 1 + count / MOST_SAMPLES)
        *APPEND(trial->samples_cm, trial->count) = all_cm[i];
    free(all_cm);
}

/* As a new array. A bone with no place has no say. */
static Vec3 *moved_vertices(const Character *source, const Affine *moves)
{
    Vec3 *at_cm = transfer_bound_vertices(source);
    for (size_t vertex = 0; vertex < source->body->vertex_count; vertex++) {
        InfluenceList list = body_influences(source->body, vertex);
        Vec3 sum_cm = {0};
        double placed = 0;
        FOR_EACH (const Influence, one, list.items, list.count) {
            if (!vec3_is_finite(moves[one->node].origin))
                continue;
            sum_cm = vec3_add_scaled(sum_cm, affine_point(&moves[one->node], at_cm[vertex]),
                                     one->weight);
            placed += one->weight;
        }
        at_cm[vertex] = vec3_scale(sum_cm, placed > 0 ? 1 / placed : NAN);
    }
    return at_cm;
}

typedef struct Closest {
    Vec3 to_cm, at_cm;
    double cm;
} Closest;

static void try_facet(void *context, const Triangle *triangle, const Facet *facet)
{
    (void)triangle;
    Closest *closest = context;
    double shares[3];
    Vec3 at_cm = facet_nearest(facet, closest->to_cm, shares);
    if (vec3_distance(at_cm, closest->to_cm) < closest->cm)
        *closest = (Closest){closest->to_cm, at_cm, vec3_distance(at_cm, closest->to_cm)};
}

/* The mean gap once `back` has moved the samples. Then moves `back` so that it will be less. */
static double measure_gap_cm(const Trial *trial, const FacetTree *tree, Affine *back)
{
    PointPair *pairs = NEW(PointPair, trial->count);
    double reach_cm = farthest_cm * trial->target->size, sum_cm = 0;
    size_t count = 0;
    FOR_EACH (const Vec3, sample_cm, trial->samples_cm, trial->count) {
        Closest closest = {affine_point(back, *sample_cm), .cm = reach_cm};
        facet_tree_near(tree, &(FacetsNear){closest.to_cm, &closest.cm, try_facet, &closest});
        sum_cm += closest.cm;
        if (closest.cm < reach_cm)
            pairs[count++] = (PointPair){*sample_cm, closest.at_cm};
    }
    Affine next;
    if (similarity_fit(pairs, count, false, &next) &&
        fabs(log(similarity_scale(&next))) < log(most_growth))
        *back = next;
    free(pairs);
    return sum_cm / fmax((double)trial->count, 1);
}

/* Gives the mean gap. With `settles`, first slides the vertices home by iterated closest points. */
static double try_vertices(const Trial *trial, Vec3 *at_cm, bool settles)
{
    const Body *body = trial->source->body;
    bool *is_placed = NEW(bool, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        is_placed[vertex] = vec3_is_finite(at_cm[vertex]);
    FacetTree tree = transfer_tree(body, at_cm, is_placed);
    Affine back = affine_identity(), measured = back;
    double gap_cm = measure_gap_cm(trial, &tree, &back);
    for (int i = 0; settles && i < SETTLING_STEPS && gap_cm > exact_cm * trial->target->size; i++) {
        measured = back;
        gap_cm = measure_gap_cm(trial, &tree, &back);
    }
    facet_tree_free(&tree);
    free(is_placed);
    Affine forth = affine_inverse(&measured);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        at_cm[vertex] = affine_point(&forth, at_cm[vertex]);
    return gap_cm;
}

Vec3 *transfer_fit(const Character *target, const Character *source, int *pairs)
{
    Trial trial = {target, source};
    take_samples(&trial);
    Affine *best_moves = NULL;
    Vec3 *best_cm = NULL;
    double least_cm = INFINITY;
    for (Posing posing = 0; posing < POSING_COUNT && least_cm > exact_cm * target->size; posing++) {
        Affine *moves = NEW(Affine, source->body->node_count);
        Vec3 *at_cm = transfer_pose(target, source, pairs, posing, moves)
                          ? moved_vertices(source, moves)
                          : NULL;
        double gap_cm = at_cm ? try_vertices(&trial, at_cm, posing == POSING_WHOLE) : INFINITY;
        gap_cm *= posing < POSING_JOINTS ? unposed_handicap : 1;
        bool is_best = gap_cm < clear_share * least_cm;
        free(is_best ? best_cm : at_cm);
        free(is_best ? best_moves : moves);
        if (is_best)
            best_cm = at_cm, best_moves = moves, least_cm = gap_cm;
    }
    if (best_moves)
        transfer_pair_by_place(target, source, best_moves, pairs);
    free(best_moves);
    free(trial.samples_cm);
    return best_cm;
}
