/* A vertex has moved by the least that any of its possible places on the other surface gives. Where
 * the two surfaces are one, that is its own place. Where they differ, as after a remesh, it may be
 * anywhere that is about as near, so that a finger is not mistaken for the one that it touches. */
#include "skin/diff/surface.h"

#include "base/memory.h"

/* At size 1. The first covers compression. Skin beyond the last has no place on the other. */
static const double least_slack_cm = 0.1, most_slack_cm = 2, farthest_cm = 3;
/* Less is not worth a further search. */
static const double settled_cm = 0.05;

static double reach_cm(const RecordSurface *surface, uint32_t vertex)
{
    const SkinRecord *record = &surface->record;
    return record->vertices[vertex].reach * record->head.step_cm * surface->scale;
}

void record_surface_place(RecordSurface *surface, const Affine *frame, const MotionGuide *guide)
{
    const SkinRecord *record = &surface->record;
    size_t count = record->head.vertex_count, triangle_count = record->head.triangle_count;
    surface->scale = vec3_length(frame->x);
    surface->places_cm = NEW(Vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        surface->places_cm[i] = affine_point(frame, record_place_cm(record, &record->vertices[i]));
        surface->most_reach_cm = fmax(surface->most_reach_cm, reach_cm(surface, i));
    }
    surface->motion = record_motion(record, frame, guide);
    surface->tree = facet_tree_of(memory_copy(record->triangles, triangle_count, sizeof(Triangle)),
                                  triangle_count, surface->places_cm);
    surface->shifts = NEW(Shift, count);
}

typedef struct Probe {
    const RecordSurface *other;
    const RecordVertex *vertex;
    Vec3 at_cm, posed_cm[RECORD_POSES];
    double within_cm, slack_cm, settled_cm;
    Shift *shift;
} Probe;

static bool is_of_level(const Probe *probe, size_t vertex)
{
    return probe->other->record.vertices[vertex].lod == probe->vertex->lod;
}

/* A new prop passes through the hand that holds it, so only another shows that it was there. */
static bool is_of_kind(const Probe *probe, size_t vertex)
{
    return is_of_level(probe, vertex) &&
           (probe->other->record.vertices[vertex].is_prop || !probe->vertex->is_prop);
}

static void search(Probe *probe, const double *within_cm,
                   void (*visit)(void *, const Triangle *, const Facet *))
{
    facet_tree_near(&probe->other->tree, &(FacetsNear){probe->at_cm, within_cm, visit, probe});
}

static void find_nearest(void *context, const Triangle *triangle, const Facet *facet)
{
    Probe *probe = context;
    Shift *shift = probe->shift;
    double gap_cm =
        is_of_kind(probe, triangle->corners[0]) ? facet_distance_cm(facet, probe->at_cm) : INFINITY;
    if (!(gap_cm < shift->gap_cm))
        return;
    shift->gap_cm = gap_cm;
    shift->reach_cm = 0;
    FOR_EACH (const uint32_t, corner, triangle->corners, 3)
        shift->reach_cm = fmax(shift->reach_cm, reach_cm(probe->other, *corner));
}

/* The weights of each corner of the triangle carry one of the `points_cm`. */
static void try_place(Probe *probe, const Triangle *triangle, const double shares[3],
                      const Vec3 points_cm[3])
{
    const RecordSurface *other = probe->other;
    double most_cm = 0;
    int worst = 0;
    Vec3 worst_cm = probe->posed_cm[0];
    for (int pose = 0; pose < RECORD_POSES && most_cm < probe->shift->moved_cm; pose++) {
        Vec3 carried_cm = {0};
        for (int i = 0; i < 3; i++) {
            const RecordWeights *skin = &other->record.vertices[triangle->corners[i]].skin;
            carried_cm = vec3_add_scaled(
                carried_cm, record_carry(other->motion, skin, pose, points_cm[i]), shares[i]);
        }
        double cm = vec3_distance(carried_cm, probe->posed_cm[pose]);
        /* Of poses that tie, the first is named. */
        if (cm > most_cm + probe->settled_cm) {
            worst = pose;
            worst_cm = carried_cm;
        }
        most_cm = fmax(most_cm, cm);
    }
    if (most_cm < probe->shift->moved_cm) {
        probe->shift->moved_cm = most_cm;
        probe->shift->pose = worst;
        probe->shift->other_cm = worst_cm;
    }
}

static bool is_settled(const Probe *probe)
{
    return probe->shift->moved_cm <= probe->settled_cm;
}

/* A vertex within a triangle may move with the flat triangle, as when an edge loop is dissolved, or
 * by its corners' blended weights, as after a subdivision. Either way it keeps its gap. */
static void try_facet(void *context, const Triangle *triangle, const Facet *facet)
{
    Probe *probe = context;
    if (is_settled(probe) || !is_of_level(probe, triangle->corners[0]))
        return;
    double shares[3];
    Vec3 at_cm = probe->at_cm, gap_cm = vec3_sub(at_cm, facet_nearest(facet, at_cm, shares));
    if (vec3_length(gap_cm) > probe->within_cm)
        return;
    const Vec3 *corners_cm = facet->corners_cm;
    try_place(probe, triangle, shares, (const Vec3[]){at_cm, at_cm, at_cm});
    try_place(probe, triangle, shares,
              (const Vec3[]){vec3_add(corners_cm[0], gap_cm), vec3_add(corners_cm[1], gap_cm),
                             vec3_add(corners_cm[2], gap_cm)});
}

/* A corner that may have been kept in place of this very vertex. */
static void try_stand_ins(void *context, const Triangle *triangle, const Facet *facet)
{
    Probe *probe = context;
    Vec3 at_cm = probe->at_cm;
    for (int i = 0; i < 3 && !is_settled(probe) && is_of_level(probe, triangle->corners[0]); i++)
        if (vec3_distance(facet->corners_cm[i], at_cm) <=
            reach_cm(probe->other, triangle->corners[i]) + probe->slack_cm)
            try_place(probe, triangle, (const double[]){i == 0, i == 1, i == 2},
                      (const Vec3[]){at_cm, at_cm, at_cm});
}

static Probe probe_of(RecordSurface *own, const RecordSurface *other, size_t vertex, double size)
{
    return (Probe){other,
                   &own->record.vertices[vertex],
                   own->places_cm[vertex],
                   .slack_cm = least_slack_cm * size,
                   .settled_cm = settled_cm * size,
                   .shift = &own->shifts[vertex]};
}

/* The widest gap round each vertex, as a new array. One vertex may lie on a surface by chance. */
static double *gaps_round_cm(const RecordSurface *own)
{
    double *gaps_cm = NEW(double, own->record.head.vertex_count);
    FOR_EACH (const Triangle, triangle, own->record.triangles, own->record.head.triangle_count)
        FOR_EACH (const uint32_t, corner, triangle->corners, 3)
            FOR_EACH (const uint32_t, beside, triangle->corners, 3)
                gaps_cm[*corner] = fmax(gaps_cm[*corner], own->shifts[*beside].gap_cm);
    return gaps_cm;
}

void record_surface_measure(RecordSurface *own, const RecordSurface *other, double size)
{
    size_t count = own->record.head.vertex_count;
    double far_cm = farthest_cm * size + other->most_reach_cm / 2;
    for (size_t i = 0; i < count; i++) {
        Probe probe = probe_of(own, other, i, size);
        *probe.shift = (Shift){INFINITY, .moved_cm = INFINITY};
        search(&probe, &probe.shift->gap_cm, find_nearest);
    }
    double *gaps_cm = gaps_round_cm(own);
    for (size_t i = 0; i < count; i++) {
        Probe probe = probe_of(own, other, i, size);
        Shift *shift = probe.shift;
        if (shift->gap_cm > far_cm) {
            *shift = (Shift){shift->gap_cm, .moved_cm = shift->gap_cm};
            continue;
        }
        for (int pose = 0; pose < RECORD_POSES; pose++)
            probe.posed_cm[pose] =
                record_carry(own->motion, &probe.vertex->skin, pose, probe.at_cm);
        probe.within_cm =
            shift->gap_cm + probe.slack_cm + fmin(2 * gaps_cm[i], most_slack_cm * size);
        search(&probe, &probe.within_cm, try_facet);
        if (!is_settled(&probe))
            search(&probe, &(double){other->most_reach_cm + probe.slack_cm}, try_stand_ins);
    }
    free(gaps_cm);
}

void record_surface_free(RecordSurface *surface)
{
    skin_record_free(&surface->record);
    free(surface->places_cm);
    free(surface->motion);
    facet_tree_free(&surface->tree);
    free(surface->shifts);
}
