/* Each of the controller's properties fails when one function of the controller is swapped for one
 * with the mistake that it describes. */
#include <criterion/criterion.h>

#include "base/memory.h"
#include "harness/sweep.h"
#include "solver/controller_operations.h"
#include "suites/arm/suite.h"
#include "tests/unit/workers.h"

static void places_the_goal(const ArmController *arm, ArmPlacement *placement)
{
    arm_place(&arm->rig, &arm->blend.to, placement);
}

static bool forgets_to_turn_the_hand(ArmController *arm, ArmEffector effector, Vec3 target_m,
                                     const Quat *orientation, ReachResult *result)
{
    ReachRequest request = {effector, arm_point_from_world_cm(&arm->mount, target_m), true,
                            *orientation};
    return arm_controller_reach(arm, &request, result);
}

static bool reaches_from_the_eye(ArmController *arm, ArmEffector effector, Vec3 target_m,
                                 const Quat *orientation, ReachResult *result)
{
    Vec3 shoulder_m = arm_point_to_world_m(&arm->mount, vec3(0, 0, 0));
    return arm_controller_reach_world(arm, effector,
                                      vec3_add(target_m, vec3_sub(shoulder_m, arm->mount.eye_m)),
                                      orientation, result);
}

static unsigned ticks_whole_milliseconds(ArmController *arm, double step_s)
{
    return arm_controller_tick(arm, floor(step_s * 1e3 + 1e-6) / 1e3);
}

static unsigned fires_one_event_a_frame(ArmController *arm, double step_s)
{
    unsigned events = arm_controller_tick(arm, step_s);
    return events & ARM_EVENT_FINISHED ? ARM_EVENT_FINISHED : events;
}

static unsigned fires_while_feeding(ArmController *arm, double step_s)
{
    unsigned events = arm_controller_tick(arm, step_s);
    return arm->jack.state.phase == JACK_FEED ? ARM_EVENT_PLUGGED : events;
}

static bool refuses_but_remembers(ArmController *arm, ArmPoseName name)
{
    if (arm->jack.active)
        arm->jack.home = arm_named_pose(&arm->rig, name);
    return arm_controller_set_pose(arm, name);
}

static bool refuses_but_rewinds(ArmController *arm, const ArmPort *port)
{
    arm->jack.time_s = 0;
    return arm_controller_jack_start(arm, port);
}

static bool aborts_with_a_snap(ArmController *arm)
{
    bool aborted = arm_controller_jack_abort(arm);
    arm_controller_settle(arm);
    return aborted;
}

static bool aborts_without_a_blend(ArmController *arm)
{
    bool aborted = arm->jack.active;
    arm->jack.active = false;
    return aborted;
}

static void follows_a_frame_late(ArmController *arm, const ArmMount *mount)
{
    arm->mount = *mount;
}

static void ignores_the_pitch(ArmController *arm, const ArmMount *mount)
{
    ArmMount level = *mount;
    Vec3 gaze = quat_rotate(mount->rotation, vec3(1, 0, 0));
    level.rotation = arm_mount_rotation(degrees(atan2(gaze.y, gaze.x)), 0, 0);
    arm_controller_set_mount(arm, &level);
}

static void idles_on_any_change(ArmController *arm, ArmMode mode)
{
    arm_controller_set_mode(arm, mode);
    arm_controller_set_pose(arm, ARM_POSE_IDLE);
}

static bool curls_from_mid_blend(ArmController *arm, ArmFinger finger, double curl)
{
    ArmPose pose = arm->pose;
    pose.finger_curl[finger] = curl;
    return arm_controller_set_joints(arm, &pose);
}

static const struct {
    const char *property;
    ControllerOperations swapped;
} faults[] = {
    {"arm.controller.parts", {.place = places_the_goal}},
    {"arm.controller.world_reach", {.reach_world = forgets_to_turn_the_hand}},
    {"arm.controller.world_reach", {.reach_world = reaches_from_the_eye}},
    {"arm.controller.duration", {.tick = ticks_whole_milliseconds}},
    {"arm.controller.duration", {.tick = fires_while_feeding}},
    {"arm.controller.events", {.tick = fires_one_event_a_frame}},
    {"arm.controller.ignores_requests", {.set_pose = refuses_but_remembers}},
    {"arm.controller.second_start", {.jack_start = refuses_but_rewinds}},
    {"arm.controller.abort", {.jack_abort = aborts_with_a_snap}},
    {"arm.controller.abort", {.jack_abort = aborts_without_a_blend}},
    {"arm.controller.carrier", {.set_mount = follows_a_frame_late}},
    {"arm.controller.carrier", {.set_mount = ignores_the_pitch}},
    {"arm.controller.modes", {.set_mode = idles_on_any_change}},
    {"arm.controller.model", {.set_curl = curls_from_mid_blend}},
};

static ControllerOperations with_swap(ControllerOperations sound, const ControllerOperations *swap)
{
#define SWAP(name) sound.name = swap->name ? swap->name : sound.name
    SWAP(tick), SWAP(set_mount), SWAP(set_mode), SWAP(set_pose), SWAP(set_curl);
    SWAP(reach_world), SWAP(jack_start), SWAP(jack_abort), SWAP(place);
    return sound;
}

static CheckList make_checks(Unpacker *recipe)
{
    static ControllerOperations controller;
    static SubjectDriver driver;
    const ControllerOperations *swap;
    UNPACK_ADDRESS(recipe, swap);
    controller = with_swap(*builtin_driver.controller, swap);
    driver = builtin_driver;
    driver.controller = &controller;
    ArmRig rig = arm_rig_default();
    Subject *subject = subject_open_builtin(&rig);
    subject->driver = &driver;
    CheckList all = {0};
    arm_add_checks(arm_fixture_new(&rig, subject), &all);
    return all;
}

static const ControllerOperations no_swap;

static Verdict verdict_with(const Check *check, const ControllerOperations *swap)
{
    Check copy = *check;
    Text recipe = {0};
    PACK_ADDRESS(&recipe, swap);
    checks_are_made_by(make_checks, &recipe, &(CheckList){&copy, 1});
    ResultList results = {0};
    Error error;
    cr_assert(sweep_run(&(CheckList){&copy, 1}, &(SweepOptions){1, 500, 1}, &results, &error));
    Verdict verdict = results.results[0].verdict;
    result_list_free(&results);
    return verdict;
}

Test(controller_faults, every_property_catches_its_own)
{
    ArmRig rig = arm_rig_default();
    Subject *subject = subject_open_builtin(&rig);
    ArmFixture *arm = arm_fixture_new(&rig, subject);
    CheckList all = {0};
    arm_add_checks(arm, &all);
    size_t tried = 0;
    for (const Check *check = all.checks; check < all.checks + all.count; check++) {
        const char *name = check->property.name;
        if (!text_starts_with(name, "arm.controller."))
            continue;
        cr_expect_eq(verdict_with(check, &no_swap), VERDICT_PASS, "%s", name);
        size_t before = tried;
        for (size_t i = 0; i < COUNT_OF(faults); i++)
            if (text_equal(faults[i].property, name)) {
                cr_expect_eq(verdict_with(check, &faults[i].swapped), VERDICT_FAIL,
                             "%s missed fault %zu", name, i);
                tried++;
            }
        cr_expect_gt(tried, before, "%s has no planted fault", name);
    }
    cr_expect_eq(tried, COUNT_OF(faults));
    free(all.checks);
    arm_fixture_free(arm);
    subject_close(subject);
}
