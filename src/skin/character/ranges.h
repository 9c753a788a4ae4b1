/* How far each kind of hand joint turns, and the rotation that three angles make. */
#pragma once

#include "skin/character/hand.h"

typedef struct AngleRange {
    double low_deg, high_deg; /* from rest */
} AngleRange;

typedef struct JointRanges {
    AngleRange of[ROLE_COUNT][AXIS_COUNT];
} JointRanges;

extern const JointRanges default_joint_ranges;

/* As the config spells them. */
extern const char *const joint_role_names[ROLE_COUNT];

/* "flex", "spread" or "twist". */
const char *joint_axis_name(JointAxis axis);

/* The joint's local rotation: a twist about the bone, then one swing whose rotation vector is flex
 * and spread, all after its rest rotation. */
Quat joint_rotation(const Skeleton *skeleton, const HandJoint *joint,
                    const double angles_deg[AXIS_COUNT]);
