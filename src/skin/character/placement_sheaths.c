/* Which bone each point lies on, judged by shape alone. */
#include "base/sets.h"
#include "skin/character/placement_stages.h"

/* The mean of the directions from the bones to a sheath is shorter than this. For half a tube it is
 * 0.64. */
static const double most_lean = 0.5;
/* The cosine below which skin faces its bone, as a flank faces the arm that hangs beside it. */
static const double facing_cosine = -0.2;
/* A sheath that carries less weight than this is not bound to its level at all. */
static const double bound_share = 0.1;
/* A sheath with this share of its area on one digit is a finger of its own, and with this
 * share the digit has a part in it. */
static const double own_finger_share = 0.7, sharing_share = 0.15;
/* At size 1, the farthest that a hand's skin lies from its bones. A staff goes on both ways. */
static const double thickest_cm = 6;
/* A piece whose weight on its joint varies by less is rigid. */
static const double rigid_spread = 0.05;

/* Connected skin whose bones are all at one level or beyond. All is times the area. */
typedef struct Tube {
    Vec3 lean;
    float area_cm2, facing, carried, digit_cm2[DIGIT_COUNT];
} Tube;

static Vec3 outward(const Survey *survey, size_t point)
{
    Vec3 away_cm = bone_offset_cm(survey->sites[point].home, survey->graph.points[point].at_cm);
    return vec3_unit_or(away_cm, vec3(0, 0, 0));
}

static void add_to_tube(const Survey *survey, uint32_t point, Level level, Tube *tube)
{
    const SkinPoint *skin = &survey->graph.points[point];
    const Site *site = &survey->sites[point];
    Vec3 out = outward(survey, point);
    tube->lean = vec3_add_scaled(tube->lean, out, skin->area_cm2);
    tube->area_cm2 += (float)skin->area_cm2;
    tube->facing += (float)vec3_dot(skin->normal, out);
    tube->carried +=
        (float)(skin->area_cm2 * survey_carried(survey, point, site_side(survey, site), level));
    Digit digit = survey->character->joints[site->home->joint].digit;
    if (digit != DIGIT_NONE)
        tube->digit_cm2[digit] += (float)skin->area_cm2;
}

/* Sets of digits, as bits, for one hand. */
typedef struct Digits {
    unsigned separate;          /* with a sheath of their own */
    uint8_t fused[DIGIT_COUNT]; /* that share one with this digit, beyond the knuckles */
} Digits;

/* Webs join any two fingers' sheaths at the knuckles, so those farther out speak for them. */
static void note_digits(Site *site, Digit digit, Level level, bool is_own_level, const Tube *tube,
                        Digits *digits)
{
    if (tube->digit_cm2[digit] > own_finger_share * tube->area_cm2 && site->sheaths >> level & 1)
        digits->separate |= 1U << digit;
    if (!is_own_level)
        return;
    site->sharers = level == LEVEL_KNUCKLE ? digits->fused[digit] : 0;
    for (Digit other = DIGIT_INDEX; other < DIGIT_COUNT && level > LEVEL_KNUCKLE; other++)
        site->sharers |= (unsigned)(tube->digit_cm2[other] > sharing_share * tube->area_cm2)
                         << other;
    digits->fused[digit] |= site->sharers;
}

static void judge_in_tube(const Survey *survey, uint32_t point, Level level, const Tube *tube,
                          Digits *hands)
{
    const SkinPoint *skin = &survey->graph.points[point];
    Site *site = &survey->sites[point];
    double facing = copysign(1, tube->facing) * vec3_dot(skin->normal, outward(survey, point));
    site->unbound |= (unsigned)(tube->carried < bound_share * tube->area_cm2) << level;
    /* What grows from a forearm's or a palm's skin is the hand's, though its bones may miss it. */
    if (vec3_length(tube->lean) < most_lean * tube->area_cm2 &&
        !(facing < facing_cosine * skin->area_cm2))
        site->sheaths |= (level >= LEVEL_ELBOW ? UINT8_MAX : 1U) << level;
    Digit digit = survey->character->joints[site->home->joint].digit;
    if (level >= LEVEL_KNUCKLE && digit > DIGIT_THUMB)
        note_digits(site, digit, level, level == site_level(survey, site), tube,
                    &hands[survey->hand_of_joint[site->home->joint]]);
}

static void join_at_level(const Survey *survey, Level level, uint32_t *sets)
{
    for (uint32_t point = 0; point < survey->graph.count; point++) {
        const Site *site = &survey->sites[point];
        if (site_level(survey, site) != level)
            continue;
        IndexList around = weld_neighbours(&survey->graph.links, point);
        FOR_EACH (const uint32_t, next, around.items, around.count)
            if (joint_level(survey->bones, survey->sites[*next].home->joint,
                            site_side(survey, site)) >= level)
                sets_join(sets, point, *next);
    }
}

/* From the fingertips inward, so each level's tubes hold those of the last. */
static void find_sheaths(const Survey *survey)
{
    size_t count = survey->graph.count, hand_count = survey->character->hands.count;
    uint32_t *sets = sets_new(count);
    Digits *hands = NEW(Digits, hand_count);
    for (Level level = LEVEL_DISTAL; level >= LEVEL_SHOULDER; level--) {
        join_at_level(survey, level, sets);
        Tube *tubes = NEW(Tube, count);
        for (uint32_t point = 0; point < count; point++)
            if (site_level(survey, &survey->sites[point]) >= level)
                add_to_tube(survey, point, level, &tubes[sets_find(sets, point)]);
        for (uint32_t point = 0; point < count; point++)
            if (site_level(survey, &survey->sites[point]) >= level)
                judge_in_tube(survey, point, level, &tubes[sets_find(sets, point)], hands);
        free(tubes);
    }
    for (size_t hand = 0; hand < hand_count; hand++)
        survey->has_fingers[hand] |= __builtin_popcount(hands[hand].separate) >= 2;
    free(hands);
    free(sets);
}

static void add_to_piece(const Survey *survey, uint32_t point)
{
    const Character *character = survey->character;
    const SkinPoint *skin = &survey->graph.points[point];
    PieceSums *piece = piece_at(survey, point);
    InfluenceList list = body_influences(character->body, skin->vertex);
    if (skin->piece == point)
        *piece = (PieceSums){.least_weight = INFINITY,
                             .node = leading_node(character, influence_heaviest(list)->node)};
    float weight = 0;
    FOR_EACH (const Influence, one, list.items, list.count)
        weight += leading_node(character, one->node) == piece->node ? (float)one->weight : 0;
    piece->least_weight = fminf(piece->least_weight, weight);
    piece->most_weight = fmaxf(piece->most_weight, weight);
    if (piece->most_weight - piece->least_weight > rigid_spread)
        piece->node = NO_NODE;
    piece->centre_cm = vec3_add_scaled(piece->centre_cm, skin->at_cm, skin->area_cm2);
    piece->area_cm2 += (float)skin->area_cm2;
    const Site *site = &survey->sites[point];
    if (site_is_sheath(survey, site) &&
        (site_level(survey, site) < LEVEL_WRIST || site->home_cm < thickest_cm * character->size))
        piece->sheath_cm2 += (float)skin->area_cm2;
}

/* A prop's bone runs through its grip, but is no home for the fingers round that. */
static Site site_of(const Survey *survey, const SkinPoint *skin)
{
    double cm;
    BoneFilter filter = {.rig = bone_map_rig(survey->bones, skin->vertex)};
    const Bone *home = bone_map_nearest(survey->bones, skin->at_cm, filter, &cm);
    if (home && is_prop_bone(survey->character, home->node) &&
        !character_joint_moves(survey->character, home->node, skin->vertex)) {
        filter.kind = BONES_BUT_PROPS;
        home = bone_map_nearest(survey->bones, skin->at_cm, filter, &cm);
    }
    return (Site){home ? home : survey->bones->bones, (float)cm};
}

void survey_sheaths(Survey *survey)
{
    for (size_t point = 0; point < survey->graph.count; point++)
        survey->sites[point] = site_of(survey, &survey->graph.points[point]);
    find_sheaths(survey);
    for (uint32_t point = 0; point < survey->graph.count; point++)
        add_to_piece(survey, point);
}
