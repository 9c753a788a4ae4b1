/* The scene's numbers, and input that the properties never draw. */
#include <criterion/criterion.h>

#include "arm/controller.h"

Test(jack, reference_scene_has_its_stated_numbers)
{
    ArmRig rig = arm_rig_default();
    for (rig.side = ARM_RIGHT; rig.side <= ARM_LEFT; rig.side++) {
        ArmScene scene = arm_reference_scene(&rig);
        cr_expect_lt(vec3_distance(scene.mount.eye_m, vec3(0, 0, 1.65)), 1e-12);
        cr_expect_lt(vec3_distance(scene.port.socket_m, vec3(0.55, 0, 1.45)), 1e-12);
        JackSocket socket = jack_socket(&scene.mount, &scene.port);
        Vec3 expected_cm = vec3(63.52, rig.side == ARM_LEFT ? 19 : -19, 24);
        cr_expect_lt(vec3_distance(socket.position_cm, expected_cm), 0.005);
        Vec3 inward = quat_rotate(socket.orientation, vec3(1, 0, 0));
        cr_expect_float_eq(degrees(atan2(inward.z, inward.x)), 19.98, 0.005);
        cr_expect_float_eq(jack_standoff_cm(&rig), 14, 1e-12);
    }
}

static ArmController plugged_in(const ArmRig *rig, double further_m)
{
    ArmScene scene = arm_reference_scene(rig);
    scene.port.socket_m.x += further_m;
    ArmController arm = arm_controller(rig, &scene.mount);
    cr_assert(arm_controller_jack_start(&arm, &scene.port));
    cr_assert_eq(arm_controller_tick(&arm, 2), ARM_EVENT_PLUGGED);
    return arm;
}

Test(jack, another_arm_plugs_in_with_the_same_angles)
{
    ArmRig model = arm_rig_default(), rig = arm_rig_resized(&model, (ArmMeasurements){12, 21, 30});
    ArmPose a = plugged_in(&model, 0).pose, b = plugged_in(&rig, 0).pose;
    cr_expect_float_eq(a.elbow_flex_deg, b.elbow_flex_deg, 0.1);
    cr_expect_float_eq(a.wrist_roll_deg, b.wrist_roll_deg, 0.1);
    cr_expect_float_eq(a.wrist_flex_deg, b.wrist_flex_deg, 0.1);
}

Test(jack, reference_port_40_cm_further_is_unreachable)
{
    ArmRig rig = arm_rig_default();
    cr_expect(plugged_in(&rig, 0).jack.state.reachable);
    JackState state = plugged_in(&rig, 0.4).jack.state;
    cr_expect_not(state.reachable);
    /* From the shoulder, the port is then (101.11, -19, 37.67) cm away. */
    cr_expect_float_eq(state.reach_error_cm, 109.56 - 78.64, 0.01);
}

Test(jack, controller_refuses_what_is_not_finite)
{
    ArmRig rig = arm_rig_default();
    ArmScene scene = arm_reference_scene(&rig);
    ArmController arm = arm_controller(&rig, &scene.mount);
    ArmPose idle = arm.pose;
    cr_expect_not(arm_controller_set_curl(&arm, ARM_INDEX, NAN));
    cr_expect_not(arm_controller_set_curl(&arm, ARM_FINGER_COUNT, 1));
    cr_expect_not(arm_controller_set_pose(&arm, ARM_POSE_NAME_COUNT));
    cr_expect_not(arm_controller_reach_world(&arm, ARM_PALM, vec3(INFINITY, 0, 0), NULL, NULL));
    cr_expect_not(arm_controller_jack_start(&arm, &(ArmPort){scene.port.socket_m, {0, 0, 0}}));
    cr_expect_not(arm_controller_jack_start(&arm, &(ArmPort){{NAN, 0, 0}, {1, 0, 0}}));
    arm_controller_settle(&arm);
    cr_expect_arr_eq(&arm.pose, &idle, sizeof idle);

    cr_assert(arm_controller_jack_start(&arm, &scene.port));
    cr_expect_eq(arm_controller_tick(&arm, NAN) | arm_controller_tick(&arm, -1), 0);
    cr_expect_eq(arm.jack.time_s, 0);
    cr_expect_eq(arm_controller_tick(&arm, INFINITY), ARM_EVENT_PLUGGED | ARM_EVENT_FINISHED);
    cr_expect_arr_eq(&arm.pose, &idle, sizeof idle);
}
