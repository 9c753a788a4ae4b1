/* Vertices may lie together and be no seam: hair cards meet at a point, a hem lies on the skin
 * under it, or a sheet has a lining. A crack shows only where one face runs on into another across
 * an edge. So the boundary edges at a point are paired off, the flattest join first, and the point
 * can crack if some pair has two weightings. */
#include "skin/faults/seam_cracks.h"

#include "base/memory.h"

/* A flat-shaded vertex has about a dozen. With more than this the point is taken to crack. */
enum { MOST_RIMS = 48 };
/* Edges this near in direction run together, though one side may have more vertices. */
static const double together_deg = 20;
/* Faces that fold more sharply lie on each other, as layers. */
static const double least_join_deg = 30;
/* Faces that stay together join first, unless they turn by this much more, as into a cap. */
static const double shut_bonus_deg = 45;

/* A boundary edge, as seen from the point. */
typedef struct Rim {
    uint32_t vertex, far_point;
    Vec3 along, inward; /* unit, and square to each other */
    bool is_joined;
} Rim;

typedef struct Join {
    Rim *a, *b;
    double rank;
} Join;

static double angle_deg(Vec3 a, Vec3 b)
{
    return acos(clamp(vec3_dot(a, b), -1, 1)) * 180 / PI;
}

/* Gives how many there are, up to one more than it has room for. */
static size_t list_rims(const SeamSides *sides, IndexList point, Rim rims[MOST_RIMS])
{
    const Boundary *boundary = sides->boundary;
    size_t count = 0;
    FOR_EACH (const uint32_t, vertex, point.items, point.count) {
        Vec3 at_cm = sides->points_cm[*vertex];
        for (uint32_t i = boundary->start[*vertex]; i < boundary->start[*vertex + 1]; i++) {
            Spoke spoke = boundary->spokes[i];
            if (sides->weld->group_of[spoke.to] == sides->weld->group_of[*vertex])
                continue;
            if (count == MOST_RIMS)
                return count + 1;
            Vec3 along = vec3_unit_or(vec3_sub(sides->points_cm[spoke.to], at_cm), (Vec3){0});
            Vec3 inward = vec3_reject(vec3_sub(sides->points_cm[spoke.inward], at_cm), along);
            rims[count++] = (Rim){*vertex, sides->weld->group_of[spoke.to], along,
                                  vec3_unit_or(inward, (Vec3){0})};
        }
    }
    return count;
}

static bool share_ends(const Rim *a, const Rim *b)
{
    return a->far_point == b->far_point && a->far_point != NO_GROUP;
}

static bool can_join(const Rim *a, const Rim *b)
{
    return a->vertex != b->vertex && angle_deg(a->inward, b->inward) >= least_join_deg &&
           (share_ends(a, b) || angle_deg(a->along, b->along) <= together_deg);
}

bool seam_runs_on(const SeamSides *sides, uint32_t a, uint32_t b)
{
    Rim rims[MOST_RIMS];
    size_t count = list_rims(sides, (IndexList){(const uint32_t[]){a, b}, 2}, rims);
    bool runs_on = count > MOST_RIMS;
    for (size_t i = 0; i < count && !runs_on; i++)
        for (size_t j = i + 1; j < count && !runs_on; j++)
            runs_on = can_join(&rims[i], &rims[j]);
    return runs_on;
}

/* Below 0 if they do not join. A part that never bends may just abut the skin, as an action
 * figure's does, so it joins only an edge that nothing else has closed. */
static double join_rank(const SeamSides *sides, const Rim *a, const Rim *b)
{
    if (!can_join(a, b))
        return -1;
    double fold_deg = angle_deg(a->inward, b->inward), rank = share_ends(a, b) ? 360 : 0;
    if (sides->side_of[a->vertex] == sides->side_of[b->vertex])
        return rank + fold_deg + shut_bonus_deg;
    return sides->is_stiff[a->vertex] || sides->is_stiff[b->vertex] ? rank : rank + fold_deg;
}

static int best_first(const void *first, const void *second)
{
    const Join *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return a->a != b->a ? (a->a > b->a) - (a->a < b->a) : (a->b > b->b) - (a->b < b->b);
}

void seam_mark_cracks(const SeamSides *sides, IndexList point, bool *cracks)
{
    Rim rims[MOST_RIMS];
    size_t count = list_rims(sides, point, rims), join_count = 0;
    if (count > MOST_RIMS) {
        FOR_EACH (const uint32_t, vertex, point.items, point.count)
            cracks[sides->side_of[*vertex]] = true;
        return;
    }
    Join joins[MOST_RIMS * MOST_RIMS / 2];
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            joins[join_count] = (Join){&rims[i], &rims[j], join_rank(sides, &rims[i], &rims[j])};
            join_count += joins[join_count].rank >= 0;
        }
    }
    qsort(joins, join_count, sizeof(Join), best_first);
    FOR_EACH (const Join, join, joins, join_count) {
        if (join->a->is_joined || join->b->is_joined)
            continue;
        join->a->is_joined = join->b->is_joined = true;
        uint32_t a = sides->side_of[join->a->vertex], b = sides->side_of[join->b->vertex];
        if (a != b)
            cracks[a] = cracks[b] = true;
    }
}
