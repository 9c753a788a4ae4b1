/* Skin that lies beyond a joint, and does not follow it. */
#include "skin/character/placement_stages.h"

/* Less weight astray than this is not worth a search. */
static const double least_astray = 0.005;
/* Many rigs leave a finger's last bone idle, and nobody minds. */
static const double distal_share = 0.6;
/* At size 1: a glove lies this near to the bones of its hand, and a long sleeve does not. */
static const double glove_cm = 2;

/* A hand may be sunk in a gun or a skirt. Neither is mostly round its bones. */
static bool only_crosses(const Survey *survey, uint32_t point)
{
    const Site *site = &survey->sites[point];
    const PieceSums *piece = piece_at(survey, point);
    return !piece_is_sheath(piece) &&
           (piece->node != NO_NODE ||
            (site->unbound >> LEVEL_SHOULDER & 1 && site_level(survey, site) != LEVEL_ELBOW));
}

/* A hand may wear a plate or a long sleeve, which does not bend with it. */
static bool may_be_worn(const Survey *survey, uint32_t point, Level level)
{
    const Site *site = &survey->sites[point];
    return level >= LEVEL_WRIST &&
           (piece_at(survey, point)->node != NO_NODE ||
            (site->unbound >> level & 1 && site->home_cm > glove_cm * survey->character->size));
}

/* A paw, a stump or a mitten has no fingers to leave behind. */
static bool is_judged(const Survey *survey, int joint)
{
    size_t hand = survey->hand_of_joint[joint];
    Digit digit = survey->character->joints[joint].digit;
    return survey->bones->levels[joint] < LEVEL_WRIST ||
           (hand != NO_HAND && survey->has_fingers[hand] &&
            (digit == DIGIT_NONE || !survey->character->lacks[digit]));
}

static void judge_at(const Survey *survey, uint32_t point, int joint)
{
    const Site *site = &survey->sites[point];
    Level level = survey->bones->levels[joint];
    if (!(site->sheaths >> level & 1) || !is_judged(survey, joint) || only_crosses(survey, point))
        return;
    double missing = 1 - survey_carried(survey, point, site_side(survey, site), level), other_cm;
    if (missing < least_astray)
        return;
    Vec3 at_cm = survey->graph.points[point].at_cm;
    bone_map_nearest(survey->bones, at_cm, (BoneFilter){BONES_BEFORE, joint}, &other_cm);
    missing -= survey_allowed(survey, site->home_cm, other_cm);
    survey_add_harm(survey, point, joint, level == LEVEL_DISTAL ? distal_share * missing : missing,
                    may_be_worn(survey, point, level));
}

void survey_shortfall(const Survey *survey)
{
    const Joint *joints = survey->character->joints;
    const Level *levels = survey->bones->levels;
    for (uint32_t point = 0; point < survey->graph.count; point++)
        for (int joint = survey->sites[point].home->joint; joint != NO_JOINT;
             joint = joints[joint].parent)
            if (joints[joint].parent == NO_JOINT || levels[joints[joint].parent] < levels[joint])
                judge_at(survey, point, joint);
}
