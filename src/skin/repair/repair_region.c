#include "skin/repair/repair_region.h"

#include "base/memory.h"

/* A hand is blurred if this share of its fingers' outer skin has some weight on another finger,
 * between these bounds. */
static const double blurred_share = 0.5, least_bleed = 0.1, most_bleed = 0.9;
/* An arm is astray if this share of its skin is that far from the guide, at size 1. */
static const double astray_share = 0.2, astray_cm = 2;

static uint16_t *region_new(const Surface *surface)
{
    return NEW(uint16_t, surface->character->body->vertex_count);
}

static void blame_point(const Surface *surface, const uint16_t *faults, uint32_t point,
                        uint16_t *region)
{
    IndexList members = weld_members(&surface->weld, point);
    FOR_EACH (const uint32_t, vertex, members.items, members.count)
        region[*vertex] = region_blame(faults[*vertex]);
}

/* The weights round a point, but for those along the seam, which are in doubt too. */
static Blend mean_beside_seam(const Surface *surface, const bool *on_seam, uint32_t point)
{
    IndexList around = weld_neighbours(&surface->graph, point);
    Blend sum = {0}, mean = {0};
    double total = 0;
    FOR_EACH (const uint32_t, next, around.items, around.count) {
        double stiffness = on_seam[*next] ? 0 : laplacian_stiffness(surface, point, *next);
        blend_add_vertex(&sum, surface->character->body, surface_vertex(surface, *next), stiffness);
        total += stiffness;
    }
    blend_add_blend(&mean, &sum, 1 / total);
    return mean;
}

/* The copy that fits best keeps its weights, and the others will take them. */
static void settle_seam(const Surface *surface, const Guide *guide, const uint16_t *faults,
                        const bool *on_seam, uint32_t point, uint16_t *region)
{
    static const double alike_share = 0.999;
    const Body *body = surface->character->body;
    IndexList members = weld_members(&surface->weld, point);
    Blend mean = mean_beside_seam(surface, on_seam, point);
    uint32_t best = members.items[0];
    double least_cm = INFINITY;
    FOR_EACH (const uint32_t, vertex, members.items, members.count) {
        Blend own = blend_of_vertex(body, *vertex);
        double cm = (mean.count ? blends_gap_cm(surface, point, &own, &mean) : 0) +
                    guide_gap_cm(guide, surface, *vertex) / 2;
        if (faults[*vertex] & BLAME_BIT(BLAME_SEAM) && cm < least_cm) {
            best = *vertex;
            least_cm = cm;
        }
    }
    FOR_EACH (const uint32_t, vertex, members.items, members.count)
        if (influences_shared(body_influences(body, best), body_influences(body, *vertex)) <
            alike_share)
            region[*vertex] = BLAME_BIT(BLAME_SEAM);
}

uint16_t *region_of_seams(const Surface *surface, const Guide *guide, const uint16_t *faults)
{
    uint16_t *region = region_new(surface);
    bool *on_seam = surface_points_with(surface, faults, BLAME_BIT(BLAME_SEAM));
    for (uint32_t point = 0; point < surface->count; point++)
        if (on_seam[point])
            settle_seam(surface, guide, faults, on_seam, point, region);
    free(on_seam);
    return region;
}

/* A dead hand is blamed by place, together with whatever lies beside it. */
uint16_t *region_round_faults(const Surface *surface, const uint16_t *faults, double margin_cm)
{
    uint16_t *region = region_new(surface);
    bool *points =
        surface_points_with(surface, faults, ~(BLAME_BIT(BLAME_SUM) | BLAME_BIT(BLAME_DEAD)));
    surface_widen(surface, margin_cm * surface->character->size, points);
    for (uint32_t point = 0; point < surface->count; point++)
        if (points[point])
            blame_point(surface, faults, point, region);
    free(points);
    return region;
}

uint16_t *region_ill_placed(const Surface *surface, const uint16_t *faults)
{
    uint16_t *region = region_new(surface);
    bool *seeds = surface_points_with(surface, faults, ~BLAMES_STORED),
         *open = NEW(bool, surface->count);
    uint32_t *piece = NEW(uint32_t, surface->count);
    for (uint32_t point = 0; point < surface->count; point++)
        open[point] =
            !is_well_placed(&surface->character->placements[surface_vertex(surface, point)]);
    for (uint32_t point = 0; point < surface->count; point++) {
        size_t count =
            seeds[point] && open[point] ? surface_take_piece(surface, point, open, piece) : 0;
        for (size_t i = 0; i < count; i++)
            blame_point(surface, faults, piece[i], region);
    }
    free(seeds);
    free(open);
    free(piece);
    return region;
}

static bool is_blurred(const Surface *surface, const Guide *skeleton, const HandGuide *hand)
{
    const Character *character = surface->character;
    double outer_cm2 = 0, blurred_cm2 = 0;
    FOR_EACH (const uint32_t, point, hand->points, hand->count) {
        const Joint *joint =
            character_joint_at(character, blend_heaviest(&skeleton->blends[*point]));
        if (!joint || joint->role != ROLE_PHALANX || joint->digit == DIGIT_THUMB ||
            joint->phalanx == 0)
            continue;
        InfluenceList list = body_influences(character->body, surface_vertex(surface, *point));
        double bleed = 0;
        FOR_EACH (const Influence, one, list.items, list.count) {
            Digit digit = digit_of_node(character, one->node);
            bleed += digit != DIGIT_NONE && digit != joint->digit ? one->weight : 0;
        }
        outer_cm2 += surface->area_cm2[*point];
        blurred_cm2 += bleed > least_bleed && bleed < most_bleed ? surface->area_cm2[*point] : 0;
    }
    return character->has_fingers[hand - skeleton->hands] &&
           blurred_cm2 > blurred_share * outer_cm2;
}

/* What a hand holds lies among its bones too, but is none of its skin. */
static bool is_held(const Surface *surface, const uint16_t *faults, uint32_t point)
{
    uint32_t vertex = surface_vertex(surface, point);
    return surface->character->placements[vertex].is_prop &&
           !(faults[vertex] & ~BLAME_BIT(BLAME_DEAD));
}

static bool is_arm_astray(const Surface *surface, const Guide *skeleton, const HandGuide *arm)
{
    double all_cm2 = 0, astray_cm2 = 0;
    for (uint32_t point = 0; point < surface->count; point++) {
        if (skeleton->arm_of[point] != arm || skeleton->hand_of[point])
            continue;
        all_cm2 += surface->area_cm2[point];
        if (guide_gap_cm(skeleton, surface, surface_vertex(surface, point)) >
            astray_cm * surface->character->size)
            astray_cm2 += surface->area_cm2[point];
    }
    return astray_cm2 > astray_share * all_cm2;
}

/* Marks the arm, and the skin beyond its shoulder that it drags. */
static void mark_arm(const Surface *surface, const Guide *skeleton, const HandGuide *arm,
                     bool *marked)
{
    bool *open = NEW(bool, surface->count);
    uint32_t *piece = NEW(uint32_t, surface->count);
    for (uint32_t point = 0; point < surface->count; point++)
        open[point] =
            skeleton->arm_of[point]
                ? skeleton->arm_of[point] == arm
                : surface->character->placements[surface_vertex(surface, point)].blamed != NO_NODE;
    for (uint32_t point = 0; point < surface->count; point++) {
        size_t count = open[point] && skeleton->arm_of[point]
                           ? surface_take_piece(surface, point, open, piece)
                           : 0;
        for (size_t i = 0; i < count; i++)
            marked[piece[i]] = true;
    }
    free(open);
    free(piece);
}

uint16_t *region_of_limbs(const Surface *surface, const Guide *skeleton, const uint16_t *faults,
                          const bool *seeds, Extent extent)
{
    const HandGuide **limb_of = extent == EXTENT_HAND ? skeleton->hand_of : skeleton->arm_of;
    bool *is_due = NEW(bool, skeleton->count), *marked = NEW(bool, surface->count);
    for (uint32_t point = 0; point < surface->count; point++) {
        if (seeds[point] && limb_of[point])
            is_due[limb_of[point] - skeleton->hands] = true;
        marked[point] = extent == EXTENT_ARM && seeds[point];
    }
    FOR_EACH (const HandGuide, hand, skeleton->hands, skeleton->count) {
        if (!is_due[hand - skeleton->hands] ||
            (extent == EXTENT_BLURRED && !is_blurred(surface, skeleton, hand)))
            continue;
        FOR_EACH (const uint32_t, point, hand->points, hand->count)
            marked[*point] |= skeleton->hand_of[*point] == hand;
        if (extent == EXTENT_ARM ||
            (extent == EXTENT_BLURRED && is_arm_astray(surface, skeleton, hand)))
            mark_arm(surface, skeleton, hand, marked);
    }
    uint16_t *region = region_new(surface);
    for (uint32_t point = 0; point < surface->count; point++)
        if (marked[point] && !is_held(surface, faults, point))
            blame_point(surface, faults, point, region);
    free(is_due);
    free(marked);
    return region;
}

static bool has_finger(const Character *character, const Blend *blend)
{
    for (int i = 0; i < blend->count; i++)
        if (digit_of_node(character, blend->nodes[i]) != DIGIT_NONE)
            return true;
    return false;
}

static Digit digit_followed(const Surface *surface, uint32_t point)
{
    int node = body_heaviest_node(surface->character->body, surface_vertex(surface, point));
    return node == NO_NODE ? DIGIT_NONE : digit_of_node(surface->character, node);
}

bool *points_torn_between_fingers(const Surface *surface, const Guide *skeleton,
                                  const uint16_t *faults, bool only_mittens)
{
    const Character *character = surface->character;
    bool *torn = surface_points_with(surface, faults, BLAME_BIT(BLAME_TEAR));
    bool *between = NEW(bool, surface->count);
    for (uint32_t point = 0; point < surface->count; point++) {
        const HandGuide *hand = skeleton->hand_of[point];
        if (!torn[point] || !hand ||
            (only_mittens && character->has_fingers[hand - skeleton->hands]))
            continue;
        Digit own = digit_followed(surface, point);
        IndexList around = weld_neighbours(&surface->graph, point);
        FOR_EACH (const uint32_t, next, around.items, around.count) {
            Digit other = digit_followed(surface, *next);
            between[point] |=
                torn[*next] && own != DIGIT_NONE && other != DIGIT_NONE && own != other;
        }
    }
    free(torn);
    return between;
}

uint16_t *region_of_joined(const Surface *surface, const Guide *guide, const uint16_t *faults,
                           const bool *seeds)
{
    const Character *character = surface->character;
    uint16_t *region = region_of_limbs(surface, guide, faults, seeds, EXTENT_HAND);
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        uint32_t point = surface->weld.group_of[vertex];
        Blend own = blend_of_vertex(character->body, vertex);
        bool is_due = region[vertex] && guide->hand_of[point]->is_joined &&
                      (has_finger(character, &guide->blends[point]) || has_finger(character, &own));
        region[vertex] = is_due ? BLAME_BIT(BLAME_FUSED) : 0;
    }
    return region;
}
