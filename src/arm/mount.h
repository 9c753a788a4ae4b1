/* Where an arm hangs in the world. World space has arm space's axes (+X forward, +Y right, +Z up),
 * in metres. Arm space is the camera's frame, moved to the shoulder, in centimetres. */
#pragma once

#include "arm/rig.h"

typedef struct ArmMount {
    Vec3 eye_m;       /* the camera, in the world */
    Quat rotation;    /* the camera's, in the world; unit. It looks along its +X. */
    Vec3 shoulder_cm; /* from the eye, in the camera's frame, for a right arm */
    ArmSide side;     /* left mirrors `shoulder_cm` */
} ArmMount;

/* A wall socket, in the world. */
typedef struct ArmPort {
    Vec3 socket_m;
    Vec3 inward; /* the way the fingers go in; any length but zero */
} ArmPort;

typedef struct ArmScene {
    ArmMount mount;
    ArmPort port;
} ArmScene;

/* Shoulder to fingertip, over the 78.64 cm for which the scene and the jack-in are laid out. */
double arm_scene_scale(const ArmRig *rig);
/* A level camera 165 cm up, looking along +X, with the shoulder where the rig's view has it.
 * The height is times arm_scene_scale. */
ArmMount arm_mount_default(const ArmRig *rig);
/* Shoulder to hand pivot, over the 59.2 cm of that arm. */
double arm_bones_scale(const ArmRig *rig);
/* The lesser ratio of the two bones to that arm's, which sets how far a fold draws the hand in. */
double arm_fold_scale(const ArmRig *rig);
/* The hand's length, over the default's. */
double arm_hand_scale(const ArmRig *rig);
/* That camera, looking at a port 145 cm up on a wall 55 cm ahead. On another arm the port moves
 * to where the same joint angles put the fingertip. */
ArmScene arm_reference_scene(const ArmRig *rig);

/* A camera's rotation: yaw to the right, then pitch upward, then roll as a shoulder's. */
Quat arm_mount_rotation(double yaw_deg, double pitch_deg, double roll_deg);
/* The eye in arm space. */
Vec3 arm_mount_eye_cm(const ArmMount *mount);

Vec3 arm_point_to_world_m(const ArmMount *mount, Vec3 arm_cm);
Vec3 arm_point_from_world_cm(const ArmMount *mount, Vec3 world_m);
Vec3 arm_direction_from_world(const ArmMount *mount, Vec3 world);
Quat arm_rotation_from_world(const ArmMount *mount, Quat world);
