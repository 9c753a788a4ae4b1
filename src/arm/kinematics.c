#include "arm/kinematics.h"

#include "base/inline.h"

static double hinge_deg(const ArmRig *rig, const ArmPose *pose, ArmPartId part)
{
    switch (part) {
    case ARM_FOREARM:
        return pose->elbow_flex_deg;
    case ARM_WRIST:
        return pose->wrist_roll_deg;
    case ARM_HAND:
        return pose->wrist_flex_deg;
    default:
        return rig->parts[part].curl_deg *
               pose->finger_curl[(part - ARM_FIRST_PHALANX) / ARM_PHALANX_COUNT];
    }
}

ArmFrame arm_local_frame(const ArmRig *rig, const ArmPose *pose, ArmPartId part)
{
    const ArmPart *fixed = &rig->parts[part];
    ArmFrame frame = {fixed->offset_cm, fixed->rest};
    if (part == ARM_ROOT)
        frame.origin_cm = pose->shoulder_shift_cm;
    else if (part == ARM_UPPER_ARM)
        frame.rotation = arm_shoulder_rotation(pose);
    else if (part == ARM_ROD)
        frame.origin_cm = arm_frame_point(&frame, vec3(arm_rod_slide_cm(rig, pose), 0, 0));
    else
        frame.rotation =
            quat_mul(fixed->rest, quat_about(fixed->axis, radians(hinge_deg(rig, pose, part))));
    return (ArmFrame){arm_mirror_point(rig->side, frame.origin_cm),
                      arm_mirror_rotation(rig->side, frame.rotation)};
}

static ArmFrame child_frame(const ArmFrame *parent, ArmFrame local)
{
    return (ArmFrame){arm_frame_point(parent, local.origin_cm),
                      quat_mul(parent->rotation, local.rotation)};
}

/* The wrist's part takes the hand's roll, and stays on the forearm's line. */
static Quat bone_rotation(const ArmRig *rig, const Posture *posture, ArmPartId part)
{
    Quat wrist = arm_local_frame(rig, &posture->pose, ARM_WRIST).rotation;
    if (part == ARM_WRIST)
        return wrist;
    if (part == ARM_HAND)
        return quat_mul(quat_inverse(wrist), quat_normalise(posture->rotations[ARM_BONE_HAND]));
    return quat_normalise(posture->rotations[part - ARM_UPPER_ARM]);
}

/* `turned`, unless NULL, has the rotations of the arm's own bones. */
static void place(const ArmRig *rig, const ArmPose *pose, const Posture *turned,
                  ArmPlacement *placement)
{
    for (int i = 0; i < ARM_PART_COUNT; i++) {
        const ArmPart *part = &rig->parts[i];
        ArmFrame frame = arm_local_frame(rig, pose, (ArmPartId)i);
        if (turned && i >= ARM_UPPER_ARM && i <= ARM_HAND)
            frame.rotation = bone_rotation(rig, turned, (ArmPartId)i);
        if (part->parent >= 0)
            frame = child_frame(&placement->parts[part->parent], frame);
        placement->parts[i] = frame;
        frame.origin_cm = arm_frame_point(&frame, arm_mirror_point(rig->side, part->box.centre_cm));
        placement->boxes[i] = (ArmPlacedBox){frame, part->box.half_cm};
    }
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        placement->tip_cm[i] = arm_frame_point(
            &placement->parts[arm_phalanx(i, ARM_PHALANX_COUNT - 1)], vec3(rig->tip_cm[i], 0, 0));
}

INLINE_CALLEES void arm_place(const ArmRig *rig, const ArmPose *pose, ArmPlacement *placement)
{
    place(rig, pose, NULL, placement);
}

void arm_place_rotations(const ArmRig *rig, const Posture *posture, ArmPlacement *placement)
{
    place(rig, &posture->pose, posture, placement);
}

INLINE_CALLEES ArmFrame arm_hand_frame(const ArmRig *rig, const ArmPose *pose)
{
    ArmFrame frame = arm_local_frame(rig, pose, ARM_ROOT);
    for (int i = ARM_UPPER_ARM; i <= ARM_HAND; i++)
        frame = child_frame(&frame, arm_local_frame(rig, pose, (ArmPartId)i));
    return frame;
}

Vec3 arm_effector_cm(const ArmRig *rig, const ArmPose *pose, ArmEffector effector)
{
    ArmFrame hand = arm_hand_frame(rig, pose);
    return arm_frame_point(&hand, arm_mirror_point(rig->side, rig->effector_cm[effector]));
}
