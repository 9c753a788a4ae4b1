/* Grows the blame from where a fault shows to all that is misbound. A patch tears only at its rim,
 * so the region spreads from there over every vertex that does not match the guide. */
#include "base/memory.h"
#include "skin/character/segments.h"
#include "skin/repair/repair_stages.h"

/* At size 1, how far a vertex may differ from each kind of guide. */
static const double skeleton_slack_cm = 0.4, least_slack_cm = 0.01;
/* How much of a joint's weight is the artist's choice, where only the skeleton guides. */
static const double leeway[ROLE_COUNT] = {[ROLE_WRIST] = 0.5,
                                          [ROLE_METACARPAL] = 1,
                                          [ROLE_THUMB_BASE] = 0.6,
                                          [ROLE_PHALANX] = 0.35,
                                          [ROLE_TIP] = 1};
/* At size 1, the margin round the faults at each level, and round a shredded patch at the first. */
static const double margins_cm[REGION_LEVELS] = {0, 0.01, 1.5, 5}, shred_margin_cm = 1;
/* At size 1, the widest gap to a loose piece, and how large its mismatch must be. */
static const double hop_cm = 1.5, hop_mismatch_cm = 1;

typedef struct Grower {
    const Surface *surface;
    const Guide *guide;
    const uint16_t *faults;
    double *mismatch_cm; /* for each vertex */
    double *slack_cm;    /* for each hand */
    uint16_t *region;
} Grower;

/* A joint moves a vertex by its lever times the weight on it and all below it. This is the largest
 * difference in that product between the vertex and its guide. */
static double mismatch_of(const Grower *grower, size_t vertex)
{
    const Body *body = grower->surface->character->body;
    uint32_t point = grower->surface->weld.group_of[vertex];
    const HandGuide *guide = grower->guide->hand_of[point];
    if (!guide)
        return 0;
    const Blend *blend = grower->guide->blend_of[point];
    double carried[HAND_MAX_JOINTS] = {0}, most_cm = 0;
    InfluenceList list = body_influences(body, vertex);
    for (size_t i = 0; i < list.count; i++)
        hand_carry_weight(guide->hand, guide->joint_of_node[list.items[i].node],
                          list.items[i].weight, carried);
    for (int i = 0; i < blend->count; i++)
        hand_carry_weight(guide->hand, guide->joint_of_node[blend->nodes[i]], -blend->weights[i],
                          carried);
    for (int i = 0; i < guide->hand->joint_count; i++) {
        const Joint *joint = &guide->hand->joints[i];
        double excess = fabs(carried[i]) - (guide->is_mirrored ? 0 : leeway[joint->role]);
        most_cm =
            fmax(most_cm, excess * vec3_distance(grower->surface->at_cm[point], joint->origin_cm));
    }
    return most_cm;
}

/* Marks the points where a vertex has any of those faults, as a new array. */
static bool *points_with(const Grower *grower, const uint16_t *blames, unsigned bits)
{
    bool *points = NEW(bool, grower->surface->count);
    for (size_t vertex = 0; vertex < grower->surface->character->body->vertex_count; vertex++)
        points[grower->surface->weld.group_of[vertex]] |= (blames[vertex] & bits) != 0;
    return points;
}

/* Hands that were painted one by one differ everywhere, and that is no fault. The slack doubles
 * until most of the hand is within a quarter of it, or near skin that is known to have slipped. */
static double slack_of(const Grower *grower, const HandGuide *hand)
{
    double size = grower->surface->character->size, slack_cm = least_slack_cm * size;
    if (!hand->is_mirrored)
        return skeleton_slack_cm * size;
    bool *slipped =
        points_with(grower, grower->faults, BLAME_BIT(BLAME_SLIPPED) | BLAME_BIT(BLAME_ADRIFT));
    surface_widen(grower->surface, margins_cm[REGION_LEVELS - 1] * size, slipped);
    for (int doublings = 0; doublings < 7; doublings++) {
        size_t within = 0;
        for (size_t i = 0; i < hand->count; i++)
            within += slipped[hand->points[i]] ||
                      grower->mismatch_cm[weld_members(&grower->surface->weld, hand->points[i])
                                              .items[0]] <= slack_cm / 4;
        if (3 * within >= 2 * hand->count)
            break;
        slack_cm *= 2;
    }
    free(slipped);
    return slack_cm;
}

/* A guide speaks only of a hand's joints. On an arm or a flank, the weights' harm must tell. */
static bool is_on_hand(const Grower *grower, size_t vertex)
{
    const Character *character = grower->surface->character;
    int home = character->placements[vertex].home;
    return home == NO_NODE || character->node_in_hand[home];
}

static bool is_mismatched(const Grower *grower, size_t vertex)
{
    const HandGuide *hand = grower->guide->hand_of[grower->surface->weld.group_of[vertex]];
    return (hand && grower->mismatch_cm[vertex] > grower->slack_cm[hand - grower->guide->hands]) ||
           (!is_on_hand(grower, vertex) &&
            !is_well_placed(&grower->surface->character->placements[vertex]));
}

static void blame(const Grower *grower, size_t vertex)
{
    unsigned shown = grower->faults[vertex] & ~(unsigned)BLAMES_AT_REST;
    grower->region[vertex] = (uint16_t)(shown ? shown : BLAME_BIT(BLAME_MISBOUND));
}

/* Blames all that is mismatched and joined to a vertex with more than a fault at rest in `seeds`.
 */
static void spread_from(const Grower *grower, const uint16_t *seeds)
{
    const Surface *surface = grower->surface;
    size_t vertex_count = surface->character->body->vertex_count;
    bool *open = NEW(bool, surface->count);
    uint32_t *piece = NEW(uint32_t, surface->count);
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        open[surface->weld.group_of[vertex]] |= is_mismatched(grower, vertex);
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        uint32_t point = surface->weld.group_of[vertex];
        if (!(seeds[vertex] & ~BLAMES_AT_REST) || !open[point])
            continue;
        size_t count = surface_take_piece(surface, point, open, piece);
        for (size_t i = 0; i < count; i++) {
            IndexList members = weld_members(&surface->weld, piece[i]);
            for (size_t m = 0; m < members.count; m++)
                if (is_mismatched(grower, members.items[m]))
                    blame(grower, members.items[m]);
        }
    }
    free(open);
    free(piece);
}

/* How much of the vertex's weight the blend has too. */
static double shared_weight(const Body *body, size_t vertex, const Blend *blend)
{
    InfluenceList list = body_influences(body, vertex);
    double shared = 0;
    for (size_t i = 0; i < list.count; i++)
        shared += fmin(list.items[i].weight, blend_weight(blend, list.items[i].node));
    return shared;
}

static bool weighs_alike(const Body *body, size_t a, size_t b)
{
    return influences_shared(body_influences(body, a), body_influences(body, b)) > 0.999;
}

/* From its guide, or off a hand, by having no weight on the bone that it lies on. */
static bool differs_at_all(const Grower *grower, uint32_t vertex)
{
    const Character *character = grower->surface->character;
    return grower->mismatch_cm[vertex] > least_slack_cm * character->size ||
           (!is_on_hand(grower, vertex) &&
            !character_joint_moves(character, character->placements[vertex].home, vertex));
}

/* A patch bound to one wrong bone has less mismatch near that bone, yet it is still the patch. */
static void spread_over_alike(const Grower *grower)
{
    const Surface *surface = grower->surface;
    const Body *body = surface->character->body;
    uint32_t *queue = NEW(uint32_t, body->vertex_count);
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (grower->region[vertex])
            queue[count++] = vertex;
    for (size_t next = 0; next < count; next++) {
        IndexList around = weld_neighbours(&surface->graph, surface->weld.group_of[queue[next]]);
        for (size_t i = 0; i < around.count; i++) {
            IndexList members = weld_members(&surface->weld, around.items[i]);
            FOR_EACH (const uint32_t, v, members.items, members.count)
                if (!grower->region[*v] && differs_at_all(grower, *v) &&
                    weighs_alike(body, queue[next], *v))
                    blame(grower, queue[count++] = *v);
        }
    }
    free(queue);
}

/* A loose piece that is bound alike throughout, such as a sleeve, is misbound whole or not at all.
 */
static void blame_rigid_pieces(const Grower *grower)
{
    const Surface *surface = grower->surface;
    bool *open = NEW(bool, surface->count);
    uint32_t *piece = NEW(uint32_t, surface->count);
    for (size_t point = 0; point < surface->count; point++)
        open[point] = true;
    for (uint32_t vertex = 0; vertex < surface->character->body->vertex_count; vertex++) {
        uint32_t point = surface->weld.group_of[vertex];
        if (!grower->region[vertex] || !open[point] || is_on_hand(grower, vertex))
            continue;
        size_t count = surface_take_piece(surface, point, open, piece), alike = 0;
        while (alike < count && weighs_alike(surface->character->body, vertex,
                                             weld_members(&surface->weld, piece[alike]).items[0]))
            alike++;
        for (size_t i = 0; i < count && alike == count; i++) {
            IndexList members = weld_members(&surface->weld, piece[i]);
            FOR_EACH (const uint32_t, v, members.items, members.count)
                blame(grower, *v);
        }
    }
    free(open);
    free(piece);
}

static bool has_finger(const Body *body, const HandGuide *hand, size_t vertex)
{
    InfluenceList list = body_influences(body, vertex);
    for (size_t i = 0; i < list.count; i++)
        if (hand->joint_of_node[list.items[i].node] > 0)
            return true;
    return false;
}

/* A finger may be built of loose pieces, and one that is misbound whole tears nowhere. This blames
 * what has a large mismatch beside the region, and gives whether there was any. With no mirror
 * image it must also repeat the region's mistake, or it might be a thing that the hand holds. */
static bool hop_to_pieces(const Grower *grower)
{
    const Surface *surface = grower->surface;
    const Body *body = surface->character->body;
    double size = surface->character->size;
    bool *points = points_with(grower, grower->region, UINT16_MAX), hopped = false;
    Nearest nearest;
    nearest_init(&nearest, surface->at_cm, points, surface->count);
    uint16_t *seeds = NEW(uint16_t, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        uint32_t point = surface->weld.group_of[vertex];
        if (points[point] || !is_mismatched(grower, vertex) ||
            grower->mismatch_cm[vertex] < hop_mismatch_cm * size)
            continue;
        uint32_t from = nearest_find(&nearest, surface->at_cm[point]);
        if (from == NO_VERTEX ||
            vec3_distance(surface->at_cm[from], surface->at_cm[point]) > hop_cm * size)
            continue;
        const HandGuide *hand = grower->guide->hand_of[point];
        uint32_t source = weld_members(&surface->weld, from).items[0];
        /* What follows no finger beside an adrift piece, and is not adrift itself, is a prop. */
        if (grower->faults[source] & BLAME_BIT(BLAME_ADRIFT) && !has_finger(body, hand, vertex))
            continue;
        if (hand->is_mirrored || weighs_alike(body, source, vertex)) {
            seeds[vertex] = BLAME_BIT(BLAME_MISBOUND);
            hopped = true;
        }
    }
    spread_from(grower, seeds);
    nearest_free(&nearest);
    free(seeds);
    free(points);
    return hopped;
}

static bool guide_has_finger(const Guide *guide, uint32_t point)
{
    const Blend *blend = guide->blend_of[point];
    for (int i = 0; blend && i < blend->count; i++)
        if (guide->hand_of[point]->joint_of_node[blend->nodes[i]] > 0)
            return true;
    return false;
}

/* Whether a sound mirror image has just these weights. */
static bool matches_mirror(const Grower *grower, size_t vertex)
{
    const HandGuide *hand = grower->guide->hand_of[grower->surface->weld.group_of[vertex]];
    return hand && hand->is_mirrored &&
           grower->mismatch_cm[vertex] < 0.1 * least_slack_cm * grower->surface->character->size;
}

static void blame_points(const Grower *grower, const bool *points, bool spare_mirrored)
{
    for (size_t vertex = 0; vertex < grower->surface->character->body->vertex_count; vertex++)
        if (points[grower->surface->weld.group_of[vertex]] &&
            !(spare_mirrored && matches_mirror(grower, vertex)))
            blame(grower, vertex);
}

/* How ill a copy on a seam fits the guide and the points round it. */
static double misfit(const Grower *grower, uint32_t vertex)
{
    const Surface *surface = grower->surface;
    const Body *body = surface->character->body;
    IndexList around = weld_neighbours(&surface->graph, surface->weld.group_of[vertex]);
    Blend mean = {0};
    for (size_t i = 0; i < around.count; i++)
        blend_add_vertex(&mean, body, weld_members(&surface->weld, around.items[i]).items[0],
                         1.0 / (double)around.count);
    return 1 - shared_weight(body, vertex, &mean) +
           grower->mismatch_cm[vertex] / surface->character->size;
}

/* The copy that fits best keeps its weights, and the others will take them. */
static void settle_seam(const Grower *grower, IndexList members)
{
    uint32_t best = NO_VERTEX;
    double least = INFINITY;
    FOR_EACH (const uint32_t, v, members.items, members.count) {
        if (!(grower->faults[*v] & BLAME_BIT(BLAME_SEAM)) || grower->region[*v])
            continue;
        double value = misfit(grower, *v);
        best = value < least ? *v : best;
        least = fmin(least, value);
    }
    FOR_EACH (const uint32_t, v, members.items, members.count)
        if (best != NO_VERTEX && grower->faults[*v] & BLAME_BIT(BLAME_SEAM) &&
            !weighs_alike(grower->surface->character->body, best, *v))
            blame(grower, *v);
}

/* Noise leaves some vertices right by chance, and those would pin the surface between them. */
static void blame_margins(const Grower *grower, int level)
{
    const Surface *surface = grower->surface;
    double size = surface->character->size;
    bool *points = points_with(grower, grower->faults, BLAME_BIT(BLAME_SHRED));
    surface_widen(surface, shred_margin_cm * size, points);
    blame_points(grower, points, true);
    free(points);
    if (level == 0)
        return;
    points = points_with(grower, grower->faults, ~(BLAMES_AT_REST | BLAME_BIT(BLAME_DEAD)));
    surface_widen(surface, margins_cm[level] * size, points);
    blame_points(grower, points, false);
    free(points);
}

uint16_t *repair_grow_region(const Surface *surface, const Guide *guide, const uint16_t *faults,
                             int level)
{
    size_t vertex_count = surface->character->body->vertex_count;
    Grower grower = {surface,
                     guide,
                     faults,
                     NEW(double, vertex_count),
                     NEW(double, guide->count),
                     NEW(uint16_t, vertex_count)};
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        grower.mismatch_cm[vertex] = mismatch_of(&grower, vertex);
    for (size_t i = 0; i < guide->count; i++)
        grower.slack_cm[i] = slack_of(&grower, &guide->hands[i]);
    spread_from(&grower, faults);
    do
        spread_over_alike(&grower);
    while (hop_to_pieces(&grower));
    blame_rigid_pieces(&grower);
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        if (faults[vertex] & BLAME_BIT(BLAME_ADRIFT) ||
            (faults[vertex] & BLAME_BIT(BLAME_DEAD) && !matches_mirror(&grower, vertex) &&
             guide_has_finger(guide, surface->weld.group_of[vertex])))
            blame(&grower, vertex);
    blame_margins(&grower, level);
    for (size_t point = 0; point < surface->count; point++)
        settle_seam(&grower, weld_members(&surface->weld, point));
    free(grower.mismatch_cm);
    free(grower.slack_cm);
    return grower.region;
}

uint16_t *repair_joined_region(const Surface *surface, const Guide *guide)
{
    const Body *body = surface->character->body;
    uint16_t *region = NEW(uint16_t, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        uint32_t point = surface->weld.group_of[vertex];
        const HandGuide *hand = guide->hand_of[point];
        if (hand && hand->is_joined &&
            (guide_has_finger(guide, point) || has_finger(body, hand, vertex)))
            region[vertex] = BLAME_BIT(BLAME_FUSED);
    }
    return region;
}
