#include "skin/faults/seams.h"

#include "base/memory.h"
#include "base/sets.h"
#include "skin/body/morphs.h"
#include "skin/faults/seam_cracks.h"

/* Weights that differ by less are the same. */
static const double same_weight = 1e-4;
/* Rounding moves a weight by half a step, and making the sum 1 again by as much as two more. Past
 * about 6 bits it has itself spoilt the weights. */
static const double rounding_steps = 1.25, most_rounding = 0.04;
/* Two pieces that meet at fewer points are pinned together, and share no seam. */
enum { FEWEST_POINTS = 3 };

typedef struct Finder {
    const Character *character;
    const Body *body;
    const Vec3 *points_cm; /* as bound, since a pose that the file is saved in may part twins */
    Boundary boundary;
    Seams *seams;
} Finder;

bool are_weighted_alike(const Body *body, uint32_t a, uint32_t b)
{
    InfluenceList ours = body_influences(body, a), theirs = body_influences(body, b);
    bool alike = ours.count == theirs.count;
    for (const Influence *our = ours.items; alike && our < ours.items + ours.count; our++) {
        alike = false;
        FOR_EACH (const Influence, their, theirs.items, theirs.count)
            alike |= our->binding == their->binding && our->weight == their->weight;
    }
    return alike;
}

static double weight_on(const Finder *finder, uint32_t vertex, int bone)
{
    InfluenceList list = body_influences(finder->body, vertex);
    double weight = 0;
    FOR_EACH (const Influence, it, list.items, list.count)
        weight += finder->body->bone_of[it->node] == bone ? it->weight : 0;
    return weight;
}

/* The most by which their weights on any one bone differ. */
static double weight_difference(const Finder *finder, uint32_t a, uint32_t b)
{
    double most = 0;
    for (int end = 0; end < 2; end++) {
        InfluenceList list = body_influences(finder->body, end ? a : b);
        FOR_EACH (const Influence, it, list.items, list.count) {
            int bone = finder->body->bone_of[it->node];
            most = fmax(most, fabs(weight_on(finder, a, bone) - weight_on(finder, b, bone)));
        }
    }
    return most;
}

/* One primitive rounds equal weights alike. */
static bool differ_by_rounding(const Finder *finder, uint32_t a, uint32_t b)
{
    double difference = weight_difference(finder, a, b);
    if (difference == 0 || difference > most_rounding)
        return false;
    const Primitive *ours = body_primitive_of(finder->body, a);
    const Primitive *theirs = body_primitive_of(finder->body, b);
    return ours != theirs &&
           difference <= rounding_steps * (ours->packing.weight_step + theirs->packing.weight_step);
}

static void add_pair(const Finder *finder, uint32_t a, uint32_t b)
{
    const bool *is_judged = finder->character->vertex_is_judged;
    if (a == b || boundary_are_joined(&finder->boundary, a, b))
        return;
    SeamPair pair = {a < b ? a : b, a < b ? b : a, is_judged[a] || is_judged[b],
                     .alike = are_weighted_alike(finder->body, a, b)};
    pair.is_rounded = !pair.alike && differ_by_rounding(finder, a, b);
    *APPEND(finder->seams->pairs, finder->seams->count) = pair;
}

/* A chain of steps can weld vertices of one primitive that are no twins. */
static void pair_few(const Finder *finder, IndexList group)
{
    for (size_t i = 0; i < group.count; i++) {
        for (size_t j = i + 1; j < group.count; j++) {
            uint32_t a = group.items[i], b = group.items[j];
            if (vec3_distance(finder->points_cm[a], finder->points_cm[b]) <=
                    finder->character->thresholds.weld_cm ||
                body_primitive_of(finder->body, a) != body_primitive_of(finder->body, b))
                add_pair(finder, a, b);
        }
    }
}

static void pair_many(const Finder *finder, IndexList group)
{
    uint32_t partners[SEAM_MAX_PARTNERS];
    size_t partner_count = 0;
    for (size_t i = 0; i < group.count; i++) {
        bool is_new = true;
        for (size_t j = 0; j < partner_count; j++) {
            add_pair(finder, group.items[i], partners[j]);
            is_new &= !are_weighted_alike(finder->body, group.items[i], partners[j]);
        }
        if (is_new && partner_count < SEAM_MAX_PARTNERS)
            partners[partner_count++] = group.items[i];
    }
}

/* Names each set by its lowest member, so that it can be read without a search. */
static uint32_t *flattened(uint32_t *sets, size_t count)
{
    for (uint32_t member = 0; member < count; member++)
        sets[member] = sets_find(sets, member);
    return sets;
}

/* A side is the twins at one point that are weighted alike. */
static uint32_t *join_sides(const Finder *finder)
{
    uint32_t *sides = sets_new(finder->body->vertex_count);
    FOR_EACH (const SeamPair, pair, finder->seams->pairs, finder->seams->count)
        if (pair->alike || pair->is_rounded ||
            weight_difference(finder, pair->a, pair->b) < same_weight)
            sets_join(sides, pair->a, pair->b);
    return flattened(sides, finder->body->vertex_count);
}

/* A piece is what edges and shut seams hold together, so a texture island or a lone triangle is
 * part of the skin around it. */
static uint32_t *join_pieces(const Body *body, const uint32_t *side_of)
{
    uint32_t *pieces = memory_copy(side_of, body->vertex_count, sizeof *side_of);
    FOR_EACH (const Edge, edge, body->edges, body->edge_count)
        sets_join(pieces, edge->a, edge->b);
    return flattened(pieces, body->vertex_count);
}

/* For each vertex, whether all of its piece is weighted alike. */
static bool *mark_stiff(const Finder *finder, const uint32_t *piece_of)
{
    size_t count = finder->body->vertex_count;
    bool *is_stiff = NEW(bool, count);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        uint32_t piece = piece_of[vertex];
        is_stiff[piece] =
            vertex == piece ||
            (is_stiff[piece] && weight_difference(finder, vertex, piece) < same_weight);
    }
    for (uint32_t vertex = 0; vertex < count; vertex++)
        is_stiff[vertex] = is_stiff[piece_of[vertex]];
    return is_stiff;
}

static bool *mark_cracks(const Finder *finder, const uint32_t *side_of, const bool *is_stiff)
{
    const Weld *weld = &finder->seams->weld;
    SeamSides sides = {&finder->boundary, finder->points_cm, weld, side_of, is_stiff};
    bool *cracks = NEW(bool, finder->body->vertex_count);
    for (size_t group = 0; group < weld->group_count; group++) {
        IndexList point = weld_members(weld, group);
        bool is_split = false;
        FOR_EACH (const uint32_t, vertex, point.items, point.count)
            is_split |= side_of[*vertex] != side_of[point.items[0]];
        if (is_split)
            seam_mark_cracks(&sides, point, cracks);
    }
    return cracks;
}

/* A pair that could crack between two pieces. */
typedef struct Contact {
    uint64_t pieces;
    uint32_t point;
    SeamPair *pair;
} Contact;

static int by_pieces_then_point(const void *first, const void *second)
{
    const Contact *a = first, *b = second;
    if (a->pieces != b->pieces)
        return a->pieces < b->pieces ? -1 : 1;
    return (a->point > b->point) - (a->point < b->point);
}

static void mark_pinned(Seams *seams, const uint32_t *piece_of)
{
    Contact *contacts = NULL;
    size_t count = 0;
    FOR_EACH (SeamPair, pair, seams->pairs, seams->count) {
        uint64_t a = piece_of[pair->a], b = piece_of[pair->b];
        if (!pair->touching && a != b)
            *APPEND(contacts, count) =
                (Contact){a < b ? a << 32 | b : b << 32 | a, seams->weld.group_of[pair->a], pair};
    }
    if (count > 1)
        qsort(contacts, count, sizeof(Contact), by_pieces_then_point);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t points = 0;
        for (; end < count && contacts[end].pieces == contacts[first].pieces; end++)
            points += end == first || contacts[end].point != contacts[end - 1].point;
        for (size_t i = first; i < end; i++)
            contacts[i].pair->touching = points < FEWEST_POINTS;
    }
    free(contacts);
}

static void mark_touching(const Finder *finder)
{
    Seams *seams = finder->seams;
    uint32_t *side_of = join_sides(finder), *piece_of = join_pieces(finder->body, side_of);
    bool *is_stiff = mark_stiff(finder, piece_of), *cracks = mark_cracks(finder, side_of, is_stiff);
    FOR_EACH (SeamPair, pair, seams->pairs, seams->count) {
        uint32_t a = side_of[pair->a], b = side_of[pair->b];
        pair->rigid_pieces = piece_of[a] != piece_of[b] && is_stiff[a] && is_stiff[b];
        pair->touching = a != b && (pair->rigid_pieces || !cracks[a] || !cracks[b]);
    }
    mark_pinned(seams, piece_of);
    free(side_of);
    free(piece_of);
    free(is_stiff);
    free(cracks);
}

/* Only a morph parts twins that are weighted alike, as when it unfolds a claw from one point. */
static void mark_touching_alike(const Finder *finder)
{
    SeamSides sides = {&finder->boundary, finder->points_cm, &finder->seams->weld};
    FOR_EACH (SeamPair, pair, finder->seams->pairs, finder->seams->count)
        if (pair->alike && pair->is_judged)
            pair->touching = !seam_runs_on(&sides, pair->a, pair->b);
}

/* Parts that hang from bones are meant to move against what they touch. */
static void drop_loose_parts(const Body *body, Seams *seams)
{
    size_t kept = 0;
    FOR_EACH (const SeamPair, pair, seams->pairs, seams->count)
        if (pair->alike || !body_is_rigid(body, pair->b) ||
            !(pair->touching || body_is_rigid(body, pair->a)))
            seams->pairs[kept++] = *pair;
    seams->count = kept;
}

static void weld_boundary(const Finder *finder)
{
    const Body *body = finder->body;
    bool *only = NEW(bool, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        only[vertex] = boundary_holds(&finder->boundary, vertex) && body_is_weighted(body, vertex);
    weld_body(&finder->seams->weld, body, finder->points_cm, finder->character->thresholds.weld_cm,
              only);
    free(only);
}

void seams_init(Seams *seams, const Character *character)
{
    const Body *body = character->body;
    Finder finder = {character, body, character->bind.vertices_cm, .seams = seams};
    *seams = (Seams){0};
    boundary_init(&finder.boundary, body);
    weld_boundary(&finder);
    for (size_t i = 0; i < seams->weld.group_count; i++) {
        IndexList group = weld_members(&seams->weld, i);
        if (group.count <= SEAM_MAX_PARTNERS)
            pair_few(&finder, group);
        else
            pair_many(&finder, group);
    }
    bool can_part = false;
    FOR_EACH (const SeamPair, pair, seams->pairs, seams->count)
        can_part |= !pair->alike;
    if (can_part) {
        mark_touching(&finder);
        drop_loose_parts(body, seams);
    }
    if (body_has_morphs(body))
        mark_touching_alike(&finder);
    boundary_free(&finder.boundary);
}

void seams_free(Seams *seams)
{
    free(seams->pairs);
    weld_free(&seams->weld);
    *seams = (Seams){0};
}
