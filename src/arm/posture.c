#include "arm/posture.h"

const char *const arm_bone_names[ARM_BONE_COUNT] = {"upper arm", "forearm", "hand"};

static const Vec3 along = {1, 0, 0}, hinge = {0, 1, 0};

static void place_pivots(const ArmRig *rig, Posture *posture)
{
    Quat upper = quat_normalise(posture->rotations[ARM_BONE_UPPER]);
    Quat forearm = quat_mul(upper, quat_normalise(posture->rotations[ARM_BONE_FOREARM]));
    Vec3 shoulder_cm = arm_mirror_point(rig->side, posture->pose.shoulder_shift_cm);
    posture->elbow_cm = vec3_add_scaled(shoulder_cm, quat_rotate(upper, along), arm_upper_cm(rig));
    posture->hand_cm =
        vec3_add_scaled(posture->elbow_cm, quat_rotate(forearm, along), arm_lower_cm(rig));
}

Posture posture_of_pose(const ArmRig *rig, const ArmPose *pose)
{
    Posture posture = {{arm_shoulder_rotation(pose),
                        quat_about(hinge, -radians(pose->elbow_flex_deg)),
                        quat_mul(quat_about(along, -radians(pose->wrist_roll_deg)),
                                 quat_about(hinge, radians(pose->wrist_flex_deg)))},
                       .pose = *pose};
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++)
        posture.rotations[bone] = arm_mirror_rotation(rig->side, posture.rotations[bone]);
    place_pivots(rig, &posture);
    return posture;
}

/* The forearm's own twist counts as the wrist's roll. The hand on the swung forearm is
 * Rx(-roll) Rz(sideways) Ry(flex), an order that is singular only at a sideways bend of 90°. */
Posture posture_of_rotations(const ArmRig *rig, const Quat rotations[ARM_BONE_COUNT],
                             const ArmPose *rest)
{
    Posture posture = {.pose = *rest, .is_by_rotations = true};
    Quat right[ARM_BONE_COUNT];
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++) {
        posture.rotations[bone] = rotations[bone];
        right[bone] = arm_mirror_rotation(rig->side, quat_normalise(rotations[bone]));
    }
    ArmPose *pose = &posture.pose;
    arm_set_shoulder_rotation(pose, right[ARM_BONE_UPPER]);
    Vec3 forearm = quat_rotate(right[ARM_BONE_FOREARM], along);
    double bend_rad = vec3_angle_rad(along, forearm);
    Quat swing = quat_about(vec3_unit_or(vec3_cross(along, forearm), hinge), bend_rad);
    pose->elbow_flex_deg = degrees(forearm.z < 0 ? -bend_rad : bend_rad);
    Quat hand =
        quat_mul(quat_inverse(swing), quat_mul(right[ARM_BONE_FOREARM], right[ARM_BONE_HAND]));
    Vec3 across = quat_rotate(hand, hinge), from_hand = quat_rotate(quat_inverse(hand), along);
    pose->wrist_roll_deg = -degrees(atan2(across.z, across.y));
    pose->wrist_flex_deg = degrees(atan2(from_hand.z, from_hand.x));
    place_pivots(rig, &posture);
    return posture;
}

Posture posture_of_points(const ArmRig *rig, Vec3 elbow_cm, Vec3 hand_cm, Vec3 bend)
{
    /* Below this sine, single precision leaves the plane of the bend to chance. */
    const double straight = 1e-3;
    Vec3 upper = vec3_unit_or(arm_mirror_point(rig->side, elbow_cm), along);
    Vec3 forearm = vec3_unit_or(arm_mirror_point(rig->side, vec3_sub(hand_cm, elbow_cm)), upper);
    Vec3 inner = vec3_reject(forearm, upper);
    if (vec3_length(inner) < straight)
        inner = vec3_reject(vec3_scale(arm_mirror_point(rig->side, bend), -1), upper);
    inner = vec3_unit_or(inner, vec3_any_square(upper));
    ArmPose pose = {.elbow_flex_deg = degrees(vec3_angle_rad(upper, forearm))};
    arm_set_shoulder_rotation(&pose, quat_from_axes(upper, vec3_cross(inner, upper), inner));
    Posture posture = posture_of_pose(rig, &pose);
    posture.elbow_cm = elbow_cm;
    posture.hand_cm = hand_cm;
    return posture;
}
