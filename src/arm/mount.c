#include "arm/mount.h"

#include "arm/jack.h"

#define CM_PER_M 100
#define SCENE_UPPER_CM 30.0
#define SCENE_LOWER_CM 29.2
#define SCENE_BONES_CM (SCENE_UPPER_CM + SCENE_LOWER_CM)
#define SCENE_HAND_CM 19.44

/* From the eye: on the camera's axes, and on the world's. */
static const Vec3 scene_shoulder_cm = {-5, 19, -24}, scene_port_cm = {55, 0, -20};
/* Where the bones of that arm point in the world while it is plugged in. */
static const Vec3 plugged_upper = {0.6716, -0.7147, -0.1954},
                  plugged_lower = {0.9697, 0.0836, 0.2297};

double arm_scene_scale(const ArmRig *rig)
{
    double hand_cm = vec3_length(rig->effector_cm[ARM_FINGERTIP]);
    return (arm_length_cm(rig) + hand_cm) / (SCENE_BONES_CM + SCENE_HAND_CM);
}

double arm_bones_scale(const ArmRig *rig)
{
    return arm_length_cm(rig) / SCENE_BONES_CM;
}

double arm_fold_scale(const ArmRig *rig)
{
    return fmin(arm_upper_cm(rig) / SCENE_UPPER_CM, arm_lower_cm(rig) / SCENE_LOWER_CM);
}

double arm_hand_scale(const ArmRig *rig)
{
    return vec3_length(rig->effector_cm[ARM_FINGERTIP]) / SCENE_HAND_CM;
}

ArmMount arm_mount_default(const ArmRig *rig)
{
    return (ArmMount){vec3(0, 0, 1.65 * arm_scene_scale(rig)), quat_identity(),
                      rig->view.shoulder_cm, rig->side};
}

ArmScene arm_reference_scene(const ArmRig *rig)
{
    ArmMount mount = arm_mount_default(rig);
    mount.rotation = arm_mount_rotation(0, degrees(atan2(scene_port_cm.z, scene_port_cm.x)), 0);
    Vec3 moved_cm = quat_rotate(mount.rotation, vec3_sub(mount.shoulder_cm, scene_shoulder_cm));
    moved_cm = vec3_add_scaled(moved_cm, plugged_upper, arm_upper_cm(rig) - SCENE_UPPER_CM);
    moved_cm = vec3_add_scaled(moved_cm, plugged_lower, arm_lower_cm(rig) - SCENE_LOWER_CM);
    Vec3 hand_cm = vec3_sub(rig->effector_cm[ARM_FINGERTIP], vec3(SCENE_HAND_CM, 0, 0));
    moved_cm = vec3_add(moved_cm, quat_rotate(arm_mount_rotation(0, 0, JACK_TWIST_DEG), hand_cm));
    Vec3 socket_cm = arm_mirror_point(rig->side, vec3_add(scene_port_cm, moved_cm));
    return (ArmScene){mount,
                      {vec3_add_scaled(mount.eye_m, socket_cm, 1.0 / CM_PER_M), vec3(1, 0, 0)}};
}

Quat arm_mount_rotation(double yaw_deg, double pitch_deg, double roll_deg)
{
    return arm_shoulder_rotation(&(ArmPose){.shoulder_yaw_deg = yaw_deg,
                                            .shoulder_pitch_deg = pitch_deg,
                                            .shoulder_roll_deg = roll_deg});
}

Vec3 arm_mount_eye_cm(const ArmMount *mount)
{
    return vec3_scale(arm_mirror_point(mount->side, mount->shoulder_cm), -1);
}

Vec3 arm_point_to_world_m(const ArmMount *mount, Vec3 arm_cm)
{
    Vec3 from_eye_cm = quat_rotate(mount->rotation, vec3_sub(arm_cm, arm_mount_eye_cm(mount)));
    return vec3_add_scaled(mount->eye_m, from_eye_cm, 1.0 / CM_PER_M);
}

Vec3 arm_point_from_world_cm(const ArmMount *mount, Vec3 world_m)
{
    Vec3 from_eye_m = arm_direction_from_world(mount, vec3_sub(world_m, mount->eye_m));
    return vec3_add_scaled(arm_mount_eye_cm(mount), from_eye_m, CM_PER_M);
}

Vec3 arm_direction_from_world(const ArmMount *mount, Vec3 world)
{
    return quat_rotate(quat_inverse(mount->rotation), world);
}

Quat arm_rotation_from_world(const ArmMount *mount, Quat world)
{
    return quat_mul(quat_inverse(mount->rotation), world);
}
