/* Skin that lies beyond a joint, and does not follow it. */
#include "base/memory.h"
#include "skin/character/placement_stages.h"

/* Less weight astray than this is not worth a search. */
static const double least_astray = 0.005;
/* Many rigs leave a finger's last bone idle, and nobody minds. */
static const double distal_share = 0.6;
/* At size 1: a glove lies this near to the bones of its hand, and a long sleeve does not. It has
 * this much area, and a ring or a trigger guard has not. */
static const double glove_cm = 2, glove_cm2 = 100;
/* Mittens bend at a level if this share of their skin there follows it. One of two makes half. */
static const double bending_share = 0.25;

/* A fold may turn one point of a flank away from the arm, as the arm's own skin is turned. */
static bool is_amid_sheath(const Survey *survey, uint32_t point)
{
    IndexList around = weld_neighbours(&survey->graph.links, point);
    size_t count = 0;
    FOR_EACH (const uint32_t, next, around.items, around.count)
        count += site_is_sheath(survey, &survey->sites[*next]);
    return site_is_sheath(survey, &survey->sites[point]) && 2 * count >= around.count;
}

/* A hand may be sunk in a gun or a skirt. Neither is mostly round its bones. Nor is the side of a
 * dress round the forearm that hangs by it, though it joins a sleeve at the armpit. */
static bool only_crosses(const Survey *survey, uint32_t point)
{
    const Site *site = &survey->sites[point];
    if (!is_amid_sheath(survey, point))
        return true;
    const PieceSums *piece = piece_at(survey, point);
    return !piece_is_sheath(piece) &&
           (piece->node != NO_NODE ||
            (site->unbound >> LEVEL_SHOULDER & 1 && site_level(survey, site) != LEVEL_ELBOW));
}

/* An upper arm may wear a pad, and a hand a plate or a long sleeve, that does not bend with it. */
static bool may_be_worn(const Survey *survey, uint32_t point, Level level)
{
    const Site *site = &survey->sites[point];
    const PieceSums *piece = piece_at(survey, point);
    bool is_plate = piece->node != NO_NODE && joint_level(survey->bones, piece_joint(survey, piece),
                                                          site_side(survey, site)) < LEVEL_KNUCKLE;
    if (level < LEVEL_WRIST)
        return is_plate && site_level(survey, site) == LEVEL_SHOULDER;
    double size = survey->character->size;
    if (site->home_cm > glove_cm * size || (is_plate && survey_has_prop_bone(survey, point)))
        return is_plate || site->unbound >> level & 1;
    return is_plate &&
           !(site->sheaths >> LEVEL_MIDDLE & 1 && site_level(survey, site) >= LEVEL_MIDDLE &&
             piece->sheath_cm2 > glove_cm2 * size * size);
}

/* For the thumb and for the rest, at each level: the area of mittens' skin that follows, less
 * `bending_share` of all of it. */
typedef struct Mittens {
    double bending_cm2[2][LEVEL_DISTAL + 1];
} Mittens;

static bool is_in_mitten(const Survey *survey, int joint)
{
    size_t hand = joint == NO_JOINT ? NO_HAND : survey->hand_of_joint[joint];
    return hand != NO_HAND && !survey->has_fingers[hand];
}

static Mittens measure_mittens(const Survey *survey)
{
    Mittens mittens = {0};
    for (uint32_t point = 0; point < survey->graph.count; point++) {
        const Site *site = &survey->sites[point];
        if (!is_in_mitten(survey, site->home->joint) || only_crosses(survey, point))
            continue;
        bool is_thumb = survey->character->joints[site->home->joint].digit == DIGIT_THUMB;
        for (Level level = LEVEL_WRIST; level <= site_level(survey, site); level++)
            mittens.bending_cm2[is_thumb][level] +=
                survey->graph.points[point].area_cm2 *
                (survey_carried(survey, point, site_side(survey, site), level) - bending_share);
    }
    return mittens;
}

/* A paw, a stump or a mitten need not bend at all. Where some do, they all should. */
static bool is_judged(const Survey *survey, const Mittens *mittens, int joint)
{
    Digit digit = survey->character->joints[joint].digit;
    if (digit != DIGIT_NONE && survey->character->lacks[digit])
        return false;
    return !is_in_mitten(survey, joint) ||
           mittens->bending_cm2[digit == DIGIT_THUMB][survey->bones->levels[joint]] > 0;
}

static void judge_at(const Survey *survey, uint32_t point, int joint)
{
    const Site *site = &survey->sites[point];
    Level level = survey->bones->levels[joint];
    if (!(site->sheaths >> level & 1))
        return;
    double missing = 1 - survey_carried(survey, point, site_side(survey, site), level), other_cm;
    if (missing < least_astray || only_crosses(survey, point))
        return;
    const SkinPoint *skin = &survey->graph.points[point];
    bone_map_nearest(survey->bones, skin->at_cm,
                     (BoneFilter){BONES_BEFORE, joint, bone_map_rig(survey->bones, skin->vertex)},
                     &other_cm);
    missing -= survey_allowed(survey, site->home_cm, other_cm);
    survey_add_harm(survey, point, joint, level == LEVEL_DISTAL ? distal_share * missing : missing,
                    may_be_worn(survey, point, level));
}

void survey_shortfall(const Survey *survey)
{
    const Joint *joints = survey->character->joints;
    const Level *levels = survey->bones->levels;
    Mittens mittens = measure_mittens(survey);
    for (uint32_t point = 0; point < survey->graph.count; point++)
        for (int joint = survey->sites[point].home->joint; joint != NO_JOINT;
             joint = joints[joint].parent)
            if ((joints[joint].parent == NO_JOINT ||
                 levels[joints[joint].parent] < levels[joint]) &&
                is_judged(survey, &mittens, joint))
                judge_at(survey, point, joint);
}
