#include "suites/arm/carrier.h"

#include "suites/arm/draw.h"

ArmMount draw_mount(Trial *trial, const ArmRig *rig)
{
    ArmMount mount = arm_mount_default(rig);
    mount.side = draw_side(trial);
    trial_scope(trial, "camera");
    mount.eye_m.x = trial_draw(trial, "x_m", -100, 100);
    mount.eye_m.y = trial_draw(trial, "y_m", -100, 100);
    mount.eye_m.z = trial_draw(trial, "z_m", -100, 100);
    ArmPose turn = {trial_draw(trial, "yaw_deg", -180, 180)};
    turn.shoulder_pitch_deg = trial_draw_latitude(trial, "pitch_deg");
    turn.shoulder_roll_deg = trial_draw(trial, "roll_deg", -180, 180);
    trial_scope(trial, NULL);
    Affine camera = judge_shoulder(&turn);
    mount.rotation = quat_from_axes(camera.x, camera.y, camera.z);
    return mount;
}

Affine judge_in_world(const ArmMount *mount, const Affine *frame)
{
    Affine from_eye = *frame;
    from_eye.origin = vec3_add(frame->origin, mount->shoulder_cm);
    Affine sided = judge_mirror(mount->side, &from_eye), camera = judge_rotation(mount->rotation);
    camera.origin = vec3_scale(mount->eye_m, 100);
    return affine_mul(&camera, &sided);
}

ArmPort port_before(const ArmRig *rig, const ArmMount *mount)
{
    Affine socket = reference_socket(rig), in_world = judge_in_world(mount, &socket);
    return (ArmPort){vec3_scale(in_world.origin, 0.01), in_world.x};
}

Driven drive_new(const ArmFixture *arm, const ArmMount *mount)
{
    const ControllerOperations *calls = arm->subject->driver->controller;
    return (Driven){calls, calls->make(&arm->rig, mount)};
}
