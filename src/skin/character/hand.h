/* A body's hands: which node is which joint, and about which axes each one turns. */
#pragma once

#include "skin/body/skeleton.h"
#include "skin/character/bone_name.h"

typedef enum JointRole {
    ROLE_WRIST,
    ROLE_METACARPAL, /* of a finger other than the thumb */
    ROLE_THUMB_BASE,
    ROLE_PHALANX,
    ROLE_TIP,
    ROLE_COUNT,
} JointRole;

/* Positive flex is toward the palm and positive spread toward the thumb's side. Equal angles move
 * two hands as mirror images. */
typedef enum JointAxis { AXIS_FLEX, AXIS_SPREAD, AXIS_TWIST, AXIS_COUNT } JointAxis;

typedef struct HandJoint {
    int node;
    JointRole role;
    Digit digit; /* DIGIT_NONE for the wrist */
    int phalanx; /* 0 at the knuckle, or at the thumb's base */
    /* Orthonormal, in the frame of the rest rotation: a posed rotation is rest × turn. */
    Vec3 axes[AXIS_COUNT];
    double rest_flex_deg; /* how far the rest pose already bends it */
} HandJoint;

typedef struct HandFinger {
    int first, count; /* in the hand's joints, outward; a missing finger has none */
    Vec3 tip_cm;      /* at rest; estimated when there is no tip joint */
} HandFinger;

enum { FINGER_MAX_JOINTS = 8, HAND_MAX_JOINTS = 1 + DIGIT_COUNT * FINGER_MAX_JOINTS };

typedef struct Hand {
    HandSide side;
    HandJoint joints[HAND_MAX_JOINTS]; /* the wrist first */
    int joint_count;
    HandFinger fingers[DIGIT_COUNT];
    int finger_count;
    Vec3 forward, thumbward, palmward; /* orthonormal, in the world at rest */
    double length_cm;                  /* from the wrist to the farthest joint or tip */
} Hand;

typedef struct HandList {
    Hand *items; /* left hands first; a file with several skeletons may have more than two */
    size_t count;
} HandList;

/* Finds hands by `map`, then by a VRM bone map, then by the bones' names, and chains sibling
 * joints in `skeleton`. Finding none is no error; a map that does not fit the body is. `map` is
 * NULL or {"l": {"wrist": NAME, "thumb": [NAME, ...], "index": ...}, "r": ...}. Free `items`. */
bool hands_find(const Body *body, const cJSON *map, Skeleton *skeleton, HandList *hands,
                Error *error);

/* Fills in what the geometry gives: tips, length, directions, axes, and an unknown side. */
void hand_measure(Hand *hand, const Body *body, const Skeleton *skeleton);
