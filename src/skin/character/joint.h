/* A joint that the checks turn: its role in the body, its axes, and how far it goes about each. */
#pragma once

#include "skin/body/skeleton.h"
#include "skin/character/bone_name.h"

/* Each has a row in joint_roles. */
typedef enum JointRole {
    ROLE_WRIST,
    ROLE_METACARPAL, /* of a finger other than the thumb */
    ROLE_THUMB_BASE,
    ROLE_PHALANX,
    ROLE_TIP,
    ROLE_COLLARBONE,
    ROLE_SHOULDER,
    ROLE_ELBOW,
    ROLE_FOREARM, /* a twist bone between the elbow and the wrist */
    ROLE_CHOSEN,  /* any other that the user names */
    ROLE_COUNT,
} JointRole;

/* In a hand, positive flex is toward the palm and positive spread toward the thumb's side. In an
 * arm they are forward and upward. Equal angles move the two sides as mirror images. */
typedef enum JointAxis { AXIS_FLEX, AXIS_SPREAD, AXIS_TWIST, AXIS_COUNT } JointAxis;

typedef struct AngleRange {
    double low_deg, high_deg; /* a joint's are from rest, and a role's from neutral; both hold 0 */
} AngleRange;

typedef struct JointRoleDef {
    const char *name;              /* as the config spells it */
    AngleRange ranges[AXIS_COUNT]; /* the default */
    AngleRange limits[AXIS_COUNT]; /* the default for what poses and clips may do */
} JointRoleDef;

extern const JointRoleDef joint_roles[ROLE_COUNT];

/* The chord of an arc on a circle of radius 1; no more than the diameter. */
static inline double chord_of_deg(double angle_deg)
{
    return 2 * sin(radians(clamp(angle_deg, 0, 180)) / 2);
}

/* How far a point at distance 1 moves at the end of the role's default range. */
double joint_role_chord(JointRole role);

/* The setting: a range for each role. */
typedef struct JointRanges {
    AngleRange of[ROLE_COUNT][AXIS_COUNT];
} JointRanges;

JointRanges joint_ranges_default(void);
JointRanges joint_limits_default(void);

enum { NO_JOINT = -1 };

typedef struct Joint {
    int node;
    JointRole role;
    Digit digit;    /* DIGIT_NONE outside a finger */
    int phalanx;    /* 0 at the knuckle, or at the thumb's base */
    Vec3 origin_cm; /* in the world at rest */
    HandSide side;
    int parent; /* the nearest joint above it in the character's list, or NO_JOINT */
    /* Orthonormal, in the frame of the rest rotation: a posed rotation is rest × turn. */
    Vec3 axes[AXIS_COUNT];
    AngleRange ranges[AXIS_COUNT];
    /* How far the rest pose already is from neutral: a straight finger or elbow, or an A-pose. */
    double rest_flex_deg, rest_spread_deg;
    bool rest_is_neutral; /* or near enough, so its ranges are counted from rest */
} Joint;

/* "flex_deg", "spread_deg" and "twist_deg", as files and draws spell them; ends in NULL. */
extern const char *const joint_axis_keys[AXIS_COUNT + 1];
/* "flex", "spread" or "twist". */
const char *joint_axis_name(JointAxis axis);

/* How far from neutral it rests, about that axis. */
double joint_rest_deg(const Joint *joint, JointAxis axis);
/* Takes ranges about neutral, and counts them from where it rests. */
void joint_set_ranges(Joint *joint, const AngleRange ranges[AXIS_COUNT]);

/* For each node, which of `joints` is at or nearest above it, or NO_JOINT, as a new array. */
int *joints_of_nodes(const Skeleton *skeleton, const Joint *joints, size_t count);

/* Maps directions in the frame of the node's rest rotation to the world. It has an inverse. */
Affine joint_frame(const Body *body, const Skeleton *skeleton, int node);

/* From three directions in the world at rest: the bone's, and those in which flex and spread move
 * its end. */
void joint_set_axes(Joint *joint, const Body *body, const Skeleton *skeleton, Vec3 along, Vec3 curl,
                    Vec3 aside);

/* The joint's local rotation: a twist about the bone, then one swing whose rotation vector is flex
 * and spread, all after its rest rotation. */
Quat joint_rotation(const Skeleton *skeleton, const Joint *joint,
                    const double angles_deg[AXIS_COUNT]);
/* The inverse of joint_rotation. */
void joint_angles(const Skeleton *skeleton, const Joint *joint, Quat rotation,
                  double angles_deg[AXIS_COUNT]);

/* `v` made perpendicular to the unit vector `axis`, at length 1, even if it lies along it. */
Vec3 orthonormal_to(Vec3 v, Vec3 axis);
