/* A hand: a slice of a character's joints, with its fingers and its frame. */
#pragma once

#include "skin/character/joint.h"

typedef struct HandFinger {
    int first, count; /* in the hand's joints, outward; a missing finger has none */
    Vec3 tip_cm;      /* at rest; estimated when there is no tip joint */
} HandFinger;

enum { FINGER_MAX_JOINTS = 8, HAND_MAX_JOINTS = 1 + DIGIT_COUNT * FINGER_MAX_JOINTS };

/* The body's directions, as seen from one arm. */
typedef struct Bearings {
    Vec3 outward, up, front;
} Bearings;

/* Places in the character's list of joints, or NO_JOINT. */
typedef struct Arm {
    int collarbone, shoulder, elbow;
    int forearm;    /* a twist bone between the elbow and the wrist */
    Bearings chest; /* if it has a shoulder */
} Arm;

typedef struct Hand {
    HandSide side;
    Joint *joints; /* the wrist, then finger after finger */
    int joint_count;
    HandFinger fingers[DIGIT_COUNT];
    int finger_count;
    /* The fingers hang from the forearm. Its node is then joints[0], whose origin_cm is where a
     * wrist would be and not where the node is. */
    bool lacks_wrist;
    bool shows_side;   /* its thumb or its place tells its side, and no mirror is in the way */
    int unread_finger; /* a node that starts a finger which has no joints here, or NO_NODE */
    Vec3 forward, thumbward, palmward; /* orthonormal, in the world at rest */
    double length_cm;                  /* from the wrist to the farthest tip, were it straight */
    Arm arm;                           /* filled in by arms_find */
} Hand;

typedef struct HandList {
    Hand *items; /* left hands first; a file with several skeletons may have more than two */
    size_t count;
} HandList;

/* Finds hands by `map`, then by a VRM bone map, then by the shape of the skeleton and the skin,
 * with names as hints. Chains sibling joints in `skeleton`. Finding none is no error; a map that
 * does not fit the body is. `map` is NULL or {"l": {"wrist": NAME, "thumb": [NAME, ...], "index":
 * ...}, "r": ...}. Each hand owns its joints, until a character takes them into its list. Free the
 * hands even after an error. */
bool hands_find(const Body *body, const cJSON *map, Skeleton *skeleton, HandList *hands,
                Error *error);
void hands_free(HandList *hands);
bool hands_have_side(const HandList *hands, HandSide side);

/* The joint before this one in its finger, or the wrist. */
static inline int hand_joint_before(const Hand *hand, int joint)
{
    return joint > hand->fingers[hand->joints[joint].digit].first ? joint - 1 : 0;
}

/* Which side's shape it has. A mirror changes that, and not its name. */
static inline HandSide hand_shaped_side(const Hand *hand)
{
    Vec3 right_palm = vec3_cross(hand->thumbward, hand->forward);
    return vec3_dot(hand->palmward, right_palm) > 0 ? HAND_RIGHT : HAND_LEFT;
}

#define NO_HAND SIZE_MAX

/* The hand of the other side that is nearest in the hierarchy, or NO_HAND; a file may hold several
 * skeletons. `ignored` is NULL or has a flag for each hand. O(nodes + hands × depth). */
size_t hand_opposite(const HandList *hands, const Skeleton *skeleton, size_t hand,
                     const bool *ignored);
