/* A body with all that judging it takes: the joints to turn, its size and its limits. Hands are
 * views of the list of joints. It does not change once opened. Opening is linear in the body. */
#pragma once

#include "skin/character/bind_pose.h"
#include "skin/character/constraints.h"
#include "skin/character/focus.h"
#include "skin/character/links.h"
#include "skin/character/placement.h"
#include "skin/character/thresholds.h"

/* {0} is the default. */
typedef struct CharacterOptions {
    BodyOptions body;
    double size;                  /* 0 measures it */
    const cJSON *hand_map;        /* see hands_find */
    const Thresholds *thresholds; /* at size 1 */
    const JointRanges *ranges, *joint_limits;
    const cJSON *bones;      /* patterns of joints to turn and judge besides the arms' */
    bool lacks[DIGIT_COUNT]; /* fingers that have no skin on purpose */
    const cJSON *limits;     /* the config's `limits`: by pattern of property */
    /* For the printed repair command: the flags without which it would read the body otherwise,
     * each after a space. They must outlive the character. */
    const char *repair_flags;
} CharacterOptions;

typedef struct Character {
    Body *body;
    Skeleton skeleton;
    /* Hand after hand, then the arms, then the chosen. Random poses draw in this order, so stored
     * failures depend on it. */
    Joint *joints;
    size_t joint_count;
    int *joint_of_node; /* the joint at each node or nearest above it, or NO_JOINT */
    HandList hands;
    BoneLinks wrong_parents;
    Constraints constraints;
    double hand_cm; /* the longest hand that has skin, or else of any, or 0 */
    double size;
    Thresholds thresholds;    /* at this size */
    JointRanges ranges;       /* by role; change them with character_set_ranges */
    JointRanges joint_limits; /* by role and from neutral: what poses and clips may do */
    bool *node_in_hand;       /* a wrist, or anything below one */
    bool *vertex_is_judged;   /* has weight on a node that the joints move */
    bool *vertex_in_hand;     /* has weight on a node that a wrist or a finger moves */
    bool *node_is_chosen;     /* by CharacterOptions.bones */
    bool has_chosen_bones;
    bool lacks[DIGIT_COUNT];
    BindPose bind;
    Placement *placements; /* for each vertex */
    bool *has_fingers;     /* for each hand: whether its mesh has any, unlike a paw or a mitten */
    int *mesh_digits;      /* for each hand: how many branches its mesh has, by shape alone */
    bool holds_webs; /* the config tightens the rule of ratio, so it is meant for all of a hand */
    bool size_was_given;
    const cJSON *limits;      /* the config's, or NULL */
    const char *repair_flags; /* or NULL */
    const Focus *focus;       /* NULL, but in a copy that judges only a part; see region.h */
    bool is_borrowed;         /* all but its body and its marks on vertices belong to another */
} Character;

/* `source` is a path, "sample" or "sample:VARIANT". `options` may be NULL. */
Character *character_open(const char *source, const CharacterOptions *options, Error *error);
Character *character_of_glb(const char *name, const Text *glb, const CharacterOptions *options,
                            Error *error);
/* Takes the body, even on failure. */
Character *character_of_body(Body *body, const CharacterOptions *options, Error *error);
/* The same joints and settings over another body of the same skeleton, such as one with mended
 * weights. Takes the body. The original must outlive it. */
Character *character_with_body(const Character *original, Body *body);
void character_free(Character *character);

/* The role whose ranges it takes: a tip stays still unless it is chosen. */
static inline JointRole character_range_role(const Character *character, const Joint *joint)
{
    return joint->role == ROLE_TIP && character->node_is_chosen[joint->node] ? ROLE_CHOSEN
                                                                             : joint->role;
}

/* Gives each joint the ranges of its role. */
void character_set_ranges(Character *character, const JointRanges *ranges);

/* The joint whose own node that is, or NULL. */
const Joint *character_joint_at(const Character *character, int node);

/* Whether the node is a joint, or below one. */
static inline bool character_moves_node(const Character *character, int node)
{
    return character->joint_of_node[node] != NO_JOINT;
}

/* Whether a wrist or a finger moves the node. A forearm that stands in for a wrist is neither. */
static inline bool character_hand_moves_node(const Character *character, int node)
{
    return character->node_in_hand[node] &&
           character->joints[character->joint_of_node[node]].role != ROLE_ELBOW;
}

static inline bool character_edge_in_hand(const Character *character, Edge edge)
{
    return character->vertex_in_hand[edge.a] || character->vertex_in_hand[edge.b];
}

/* A bone in a hand that is no joint is there to carry something. */
static inline bool is_prop_bone(const Character *character, int node)
{
    return character->node_in_hand[node] && !character_joint_at(character, node);
}

/* Whether it can tear: one end is judged, and both have weights. */
static inline bool character_judges_edge(const Character *character, Edge edge)
{
    return (character->vertex_is_judged[edge.a] || character->vertex_is_judged[edge.b]) &&
           body_is_weighted(character->body, edge.a) && body_is_weighted(character->body, edge.b);
}

/* Whether the vertex has weight on that node or on one below it. */
bool character_joint_moves(const Character *character, int joint_node, size_t vertex);
/* Marks the vertices with any weight on that side's hands, as a new array. */
bool *character_hand_vertices(const Character *character, HandSide side);

/* Whether the hand has a finger that nothing turns. */
static inline bool character_misses_finger(const Character *character, const Hand *hand)
{
    return hand->unread_finger != NO_NODE && !character->node_is_chosen[hand->unread_finger];
}

/* Why no check of its hands can pass, or NULL. */
const char *character_cannot_tell(const Character *character);

/* Adds the vertex's bones, heaviest first, as "index_01_l 0.75, hand_l 0.25". */
void character_add_bones(const Character *character, size_t vertex, Text *text);
/* Adds the names of weighted bones below a wrist that are no finger or prop, and counts them. */
size_t character_add_stray_bones(const Character *character, Text *text);
