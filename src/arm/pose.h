/* Poses: the joint values of an arm, their limits, their JSON, and the named ones. */
#pragma once

#include "arm/rig.h"

/* upper arm = Rz(yaw) Ry(-pitch) Rx(-roll)
 * forearm   = upper arm · Ry(-elbow)
 * hand      = forearm · Rx(-wrist_roll) Ry(wrist_flex)
 * One pose gives mirror images on a right and a left rig. It has no padding, so memcmp works. */
typedef struct ArmPose {
    double shoulder_yaw_deg, shoulder_pitch_deg, shoulder_roll_deg;
    double elbow_flex_deg;
    double wrist_roll_deg, wrist_flex_deg;
    double finger_curl[ARM_FINGER_COUNT]; /* 0 is straight, 1 is closed */
    Vec3 shoulder_shift_cm;
} ArmPose;

/* What rounding may add to an angle that is on its limit. */
#define ARM_LIMIT_SLACK_DEG 1e-9

/* The upper arm's rotation, for a right arm. */
Quat arm_shoulder_rotation(const ArmPose *pose);
/* Sets yaw and roll within ±180 and pitch within ±90. Accurate also when the arm is vertical. */
void arm_set_shoulder_rotation(ArmPose *pose, Quat rotation);
/* The angle between the upper arm and +X, which the cone limits. */
double arm_shoulder_swing_deg(const ArmPose *pose);
double arm_rod_slide_cm(const ArmRig *rig, const ArmPose *pose);

bool arm_pose_is_finite(const ArmPose *pose);
/* Each joint brought within its limit. Joints that are legal keep their bits. */
ArmPose arm_pose_clamped(const ArmRig *rig, const ArmPose *pose);

/* A `joints` object. */
extern const Field arm_pose_fields[];
cJSON *arm_pose_to_json(const ArmRig *rig, const ArmPose *pose);

/* The pose that a recipe describes, held to the limits. The recipe is for a right arm, as the
 * pose is: on a left rig the pivot lands at its mirror image. */
ArmPose arm_pose_from_recipe(const ArmRig *rig, const ArmRecipe *recipe);
/* One of the rig's recipes (`name` below ARM_RECIPE_COUNT), scaled to the arm's length. */
ArmRecipe arm_named_recipe(const ArmRig *rig, ArmPoseName name);
/* Always legal. */
ArmPose arm_named_pose(const ArmRig *rig, ArmPoseName name);
