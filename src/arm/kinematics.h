/* Forward kinematics: where a pose puts the parts, in arm space, on the rig's side. */
#pragma once

#include "arm/posture.h"

typedef struct ArmFrame {
    Vec3 origin_cm; /* the part's pivot */
    Quat rotation;
} ArmFrame;

/* A box in arm space: the frame is at its centre. */
typedef struct ArmPlacedBox {
    ArmFrame frame;
    Vec3 half_cm;
} ArmPlacedBox;

typedef struct ArmPlacement {
    ArmFrame parts[ARM_PART_COUNT];
    ArmPlacedBox boxes[ARM_PART_COUNT]; /* the root's has no size */
    Vec3 tip_cm[ARM_FINGER_COUNT];      /* the fingertips, as curled */
} ArmPlacement;

static inline Vec3 arm_frame_point(const ArmFrame *frame, Vec3 local_cm)
{
    return vec3_add(frame->origin_cm, quat_rotate(frame->rotation, local_cm));
}

/* A part's frame within its parent's. */
ArmFrame arm_local_frame(const ArmRig *rig, const ArmPose *pose, ArmPartId part);
/* All parts. */
void arm_place(const ArmRig *rig, const ArmPose *pose, ArmPlacement *placement);
/* The same with the arm's three bones turned by their rotations. */
void arm_place_rotations(const ArmRig *rig, const Posture *posture, ArmPlacement *placement);
/* The hand alone, at a fraction of the cost. */
ArmFrame arm_hand_frame(const ArmRig *rig, const ArmPose *pose);
Vec3 arm_effector_cm(const ArmRig *rig, const ArmPose *pose, ArmEffector effector);
