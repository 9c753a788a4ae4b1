/* The stages of placing one level of detail: homes and sheaths, then what the skin fails to follow,
 * then what it follows and should not. */
#pragma once

#include "skin/character/bone_map.h"
#include "skin/character/skin_graph.h"

/* Sums of squares over the joints. */
typedef struct Harm {
    float cm2, share2;
} Harm;

/* What is known of a point of the graph. */
typedef struct Site {
    const Bone *home; /* the nearest bone */
    float home_cm;
    /* A bit for each level at which it is in a sheath: skin that goes round the bones from there
     * outward. A thigh or a cape may be nearest to an arm, but lies on one side of it. */
    uint8_t sheaths;
    uint8_t unbound; /* likewise where all the skin that it joins there ignores the level */
    /* A bit for each finger whose bones its sheath lies on: several in a mitten, or where the bones
     * run beside their fingers. It may follow any of them. */
    uint8_t sharers;
    Harm harm;
    Harm bare_harm; /* counts only if the bone has no sound skin under it: else this is worn */
    float worst_cm; /* at one joint */
    float lever_cm; /* the longest, times its weight astray */
    int blamed;
} Site;

/* Kept at a piece's first point. */
typedef struct PieceSums {
    Vec3 centre_cm; /* times the area */
    float area_cm2, sheath_cm2;
    float least_weight, most_weight; /* on `node` */
    int node; /* the joint, or other bone, that all of it follows alike; NO_NODE if it bends */
    bool is_doubted; /* it does harm, unless it is worn over sound skin */
} PieceSums;

typedef struct Survey {
    const Character *character;
    const BoneMap *bones;
    const size_t *hand_of_joint; /* or NO_HAND */
    bool *has_fingers;           /* for each hand */
    SkinGraph graph;
    Site *sites;
    PieceSums *pieces;
    double arm_harm_cm; /* the threshold, for arms of this length */
} Survey;

/* placement_sheaths.c: fills in the sites' homes and sheaths, `has_fingers` and the pieces. */
void survey_sheaths(Survey *survey);
/* placement_fingers.c: also sets `has_fingers`, where the shape shows them, and counts each
 * hand's in `digits` unless that is NULL. */
void survey_fingers(const Survey *survey, int *digits);
/* placement_shortfall.c and placement_excess.c */
void survey_shortfall(const Survey *survey);
void survey_excess(const Survey *survey);

static inline HandSide site_side(const Survey *survey, const Site *site)
{
    int joint = site->home->joint;
    return joint == NO_JOINT ? HAND_SIDE_UNKNOWN : survey->character->joints[joint].side;
}

static inline Level site_level(const Survey *survey, const Site *site)
{
    return joint_level(survey->bones, site->home->joint, site_side(survey, site));
}

/* Whether it is the skin of its own bone, and not merely near to it. */
static inline bool site_is_sheath(const Survey *survey, const Site *site)
{
    Level level = site_level(survey, site);
    return site->sheaths >> (level < LEVEL_KNUCKLE ? level : LEVEL_KNUCKLE) != 0;
}

/* Helpers and tips move with the joint above them. */
static inline int leading_node(const Character *character, int node)
{
    int joint = character->joint_of_node[node];
    if (joint != NO_JOINT && character->joints[joint].role == ROLE_TIP)
        joint = character->joints[joint].parent;
    return joint == NO_JOINT ? node : character->joints[joint].node;
}

static inline PieceSums *piece_at(const Survey *survey, uint32_t point)
{
    return &survey->pieces[survey->graph.points[point].piece];
}

/* The joint that all of a rigid piece follows, or NO_JOINT. */
static inline int piece_joint(const Survey *survey, const PieceSums *piece)
{
    return piece->node == NO_NODE ? NO_JOINT : survey->character->joint_of_node[piece->node];
}

static inline bool piece_is_sheath(const PieceSums *piece)
{
    return piece->sheath_cm2 > piece->area_cm2 / 2;
}

/* A bone of its own, such as a claw's, shows intent. */
static inline bool survey_has_prop_bone(const Survey *survey, uint32_t point)
{
    const Character *character = survey->character;
    InfluenceList list = body_influences(character->body, survey->graph.points[point].vertex);
    return is_prop_bone(character, influence_heaviest(list)->node);
}

/* The point's weight on that side's joints from that level outward. */
double survey_carried(const Survey *survey, uint32_t point, HandSide side, Level level);
/* The weight that skin may have on a bone `other_cm` away, if its own is `home_cm` away. */
double survey_allowed(const Survey *survey, double home_cm, double other_cm);
/* Adds the harm of a weight that is astray at a joint. */
void survey_add_harm(const Survey *survey, uint32_t point, int joint, double astray,
                     bool only_if_bare);
