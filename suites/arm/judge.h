/* The judge's own kinematics and legality, in matrices. It reads the rig's numbers and calls
 * nothing in src/arm, so a mistake there cannot hide itself. NaN in gives NaN out. */
#pragma once

#include "arm/reach.h"
#include "base/affine.h"

typedef struct JudgedArm {
    Vec3 elbow_cm;
    Affine hand;
} JudgedArm;

/* The smallest signed turn that equals `angle_deg`. */
static inline double wrap_deg(double angle_deg)
{
    return remainder(angle_deg, 360);
}

Affine judge_turn(Vec3 unit_axis, double angle_deg);
/* The rotation of a quaternion of any length. */
Affine judge_rotation(Quat q);
/* The angle of the turn between two rotations; exactly 0 when they are equal. */
double judge_turn_between_deg(const Affine *a, const Affine *b);
/* Between a right arm's space and that of `side`, either way. */
Vec3 judge_mirror_point(ArmSide side, Vec3 point);
Affine judge_mirror(ArmSide side, const Affine *frame);

/* For a right arm: the upper arm's rotation, and the hand's frame within the upper arm's. */
Affine judge_shoulder(const ArmPose *pose);
Affine judge_hand_on_upper_arm(const ArmRig *rig, const ArmPose *pose);
/* In arm space: as a right arm, and on the rig's side. */
JudgedArm judge_right_arm(const ArmRig *rig, const ArmPose *pose);
JudgedArm judge_arm(const ArmRig *rig, const ArmPose *pose);
/* The frames in arm space of the bones that have these rotations, each at its pivot. */
void judge_bones(const ArmRig *rig, const Quat rotations[ARM_BONE_COUNT], Vec3 shift_cm,
                 Affine bones[ARM_BONE_COUNT]);
/* The turn about X that is left once the two X axes are brought together the shortest way. */
double judge_twist_between_deg(const Affine *a, const Affine *b);
/* Every part of a right arm. */
void judge_parts(const ArmRig *rig, const ArmPose *pose, Affine parts[ARM_PART_COUNT]);
/* Maps the cube from -1 to 1 onto a box that hangs on `part`. */
Affine judge_box(const Affine *part, ArmBox box);

/* Where a hand, on the rig's side, has that effector. */
static inline Vec3 judge_effector_cm(const ArmRig *rig, const Affine *hand, ArmEffector effector)
{
    return affine_point(hand, judge_mirror_point(rig->side, rig->effector_cm[effector]));
}

/* The same for the hand of a pose. */
static inline Vec3 judge_reach_cm(const ArmRig *rig, const ArmPose *pose, ArmEffector effector)
{
    Affine hand = judge_arm(rig, pose).hand;
    return judge_effector_cm(rig, &hand, effector);
}

/* A point in the coordinates of a rigid frame. */
Vec3 judge_within(const Affine *frame, Vec3 point);
/* From a point to the box that `box` maps the cube from -1 to 1 onto; 0 inside. */
double judge_box_distance_cm(const Affine *box, Vec3 point_cm);

/* The shoulder as a swing away from +X (an axis scaled by its angle), and a roll about the arm. */
Vec3 judge_swing_deg(const ArmPose *pose);
double judge_roll_deg(const ArmPose *pose);

/* How far `value` is outside the range; negative inside. */
double judge_outside(double value, ArmRange range);
/* How far the shoulder, elbow or wrist is past its limit; negative when all have room. */
double judge_arm_excess_deg(const ArmRig *rig, const ArmPose *pose);
/* The same with the curls, and never negative. */
double judge_excess_deg(const ArmRig *rig, const ArmPose *pose);
/* The most that any joint differs. A shift counts as the angle that it makes at the elbow. */
double judge_pose_gap_deg(const ArmRig *rig, const ArmPose *a, const ArmPose *b);
/* The same, but bone by bone if either is known by its rotations. */
double judge_posture_gap_deg(const ArmRig *rig, const Posture *a, const Posture *b);
/* The most that any part turns on its parent: a finger counts by its fastest joint. */
double judge_step_deg(const ArmRig *rig, const ArmPose *a, const ArmPose *b);
/* The angle that curl 1 turns the fingertip through, which puts curls in degrees. */
double judge_full_curl_deg(const ArmRig *rig, int finger);
/* For values without padding. Unlike ==, it tells 0 from -0. */
bool judge_same_bits(const void *a, const void *b, size_t size);
