/* What legal poses can reach, worked out without the solver. Every claim of reachability here
 * rests on a legal pose, so it may understate the range but never overstates it. */
#pragma once

#include "suites/arm/judge.h"

typedef struct EffectorRange {
    double near_cm, far_cm;    /* from the shoulder */
    ArmPose folded, stretched; /* the elbow and wrist that give them */
} EffectorRange;

EffectorRange range_measure(const ArmRig *rig, ArmEffector effector);

/* The bones and the hand laid end to end. No limit excuses reaching further. */
double range_longest_cm(const ArmRig *rig, ArmEffector effector);

/* The effector in the upper arm's frame, which depends on the elbow and the wrist alone. */
Vec3 range_on_upper_arm(const ArmRig *rig, const ArmPose *pose, ArmEffector effector);
/* The same, from fully folded (0) to fully stretched (1). */
Vec3 range_unfolded(const ArmRig *rig, const EffectorRange *range, ArmEffector effector,
                    double share);
/* The one of those that is `distance_cm` from the shoulder, or the nearer end. */
Vec3 range_at_distance(const ArmRig *rig, const EffectorRange *range, ArmEffector effector,
                       double distance_cm);
/* The least miss of `target_cm` by such a point, over every legal turn of the shoulder. */
double range_miss_cm(const ArmRig *rig, Vec3 on_upper_arm_cm, Vec3 target_cm);
/* The least miss by the pivot, over every legal pose. */
double range_pivot_miss_cm(const ArmRig *rig, Vec3 target_cm);
/* A miss that an arm without limits achieves with its wrist straight; for the pivot, the least. */
double range_free_miss_cm(const ArmRig *rig, ArmEffector effector, Vec3 target_cm);
/* Whether the upper arm keeps within its cone for a pivot there, wherever the elbow points. */
bool range_allows_any_elbow(const ArmRig *rig, Vec3 pivot_cm);
/* Whether a pose with room at every limit meets both the position and the orientation. */
bool range_allows(const ArmRig *rig, const ReachRequest *request);
/* Whether the bones could place the hand as asked, but only with a bend that the wrist lacks. */
bool range_needs_sideways_wrist(const ArmRig *rig, const ReachRequest *request);
