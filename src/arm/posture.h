/* Where an arm is, in each form that solvers take and give: joint angles, the rotations of its
 * three bones, and the two pivots. */
#pragma once

#include "arm/pose.h"

enum { ARM_BONE_UPPER, ARM_BONE_FOREARM, ARM_BONE_HAND, ARM_BONE_COUNT };

extern const char *const arm_bone_names[ARM_BONE_COUNT];

typedef struct Posture {
    Quat rotations[ARM_BONE_COUNT]; /* each on its parent, in arm space, on the rig's side */
    Vec3 elbow_cm, hand_cm;
    ArmPose pose;
    /* Then `pose` is only the nearest, for it has no sideways bend of the elbow or the wrist. */
    bool is_by_rotations;
} Posture;

Posture posture_of_pose(const ArmRig *rig, const ArmPose *pose);
/* `rest` gives the curls and the shift. */
Posture posture_of_rotations(const ArmRig *rig, const Quat rotations[ARM_BONE_COUNT],
                             const ArmPose *rest);
/* With the roll that puts the bend on the elbow's hinge, and a straight wrist. An arm that does not
 * bend points its elbow along `bend`. */
Posture posture_of_points(const ArmRig *rig, Vec3 elbow_cm, Vec3 hand_cm, Vec3 bend);
