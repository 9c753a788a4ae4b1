#include "arm/controller.h"

#include <string.h>

/* Steps that add up to the end of a phase may fall short of it by rounding. */
#define CLOCK_SLACK_S 1e-11

const char *const arm_mode_names[ARM_MODE_COUNT] = {"on_foot", "swimming", "seated"};

static void rest_in(ArmController *arm, ArmPose pose)
{
    arm->pose = pose;
    arm->blend = arm_blend_start(&pose, &pose, 0);
}

ArmController arm_controller(const ArmRig *rig, const ArmMount *mount)
{
    ArmController arm = {.rig = *rig, .mode = ARM_ON_FOOT, .named = ARM_POSE_IDLE};
    arm_controller_set_mount(&arm, mount);
    rest_in(&arm, arm_named_pose(rig, arm.named));
    return arm;
}

static void follow_jack(ArmController *arm)
{
    ArmJackIn *jack = &arm->jack;
    JackRequest request =
        jack_request(&arm->rig, &jack->from, &jack->home, jack_socket(&arm->mount, &jack->port));
    jack->state = jack_state_at(&arm->rig, &request, jack->time_s);
    arm->pose = jack->state.pose;
}

static unsigned tick_jack(ArmController *arm, double step_s)
{
    ArmJackIn *jack = &arm->jack;
    JackPhase before = jack->state.phase;
    JackPhase phase = jack_phase_at(jack->time_s + step_s + CLOCK_SLACK_S);
    double start_s = jack_phase_start_s(phase);
    jack->time_s = phase == JACK_DONE ? start_s : fmax(jack->time_s + step_s, start_s);
    follow_jack(arm);
    unsigned events = before < JACK_FEED && phase >= JACK_FEED ? ARM_EVENT_PLUGGED : 0;
    if (phase != JACK_DONE)
        return events;
    jack->active = false;
    rest_in(arm, arm->pose);
    return events | ARM_EVENT_FINISHED;
}

unsigned arm_controller_tick(ArmController *arm, double step_s)
{
    if (!(step_s > 0))
        return 0;
    if (arm->jack.active)
        return tick_jack(arm, step_s);
    arm_blend_advance(&arm->blend, step_s);
    arm->pose = arm_blend_pose(&arm->blend);
    return 0;
}

void arm_controller_settle(ArmController *arm)
{
    if (!arm->jack.active)
        arm_controller_tick(arm, INFINITY);
}

void arm_controller_retime(ArmController *arm, double duration_s)
{
    if (!arm_blend_is_active(&arm->blend))
        return;
    arm_blend_retarget(&arm->blend, &arm->blend.to, duration_s);
    arm->pose = arm_blend_pose(&arm->blend);
}

void arm_controller_set_mount(ArmController *arm, const ArmMount *mount)
{
    arm->mount = *mount;
    arm->rig.side = mount->side;
    if (arm->jack.active)
        follow_jack(arm);
}

/* It ends a jack-in. */
static void show(ArmController *arm, ArmPoseName name)
{
    ArmPose to = arm_named_pose(&arm->rig, name);
    arm->blend = arm_blend_start(&arm->pose, &to, arm_blend_duration_s(name));
    arm->named = name;
    arm->custom = arm->jack.active = false;
}

void arm_controller_set_mode(ArmController *arm, ArmMode mode)
{
    if ((mode == ARM_SEATED) != (arm->mode == ARM_SEATED))
        show(arm, mode == ARM_SEATED ? ARM_POSE_HIDDEN : ARM_POSE_IDLE);
    arm->mode = mode;
}

static bool takes_requests(const ArmController *arm)
{
    return !arm->jack.active && arm->mode != ARM_SEATED;
}

bool arm_controller_set_pose(ArmController *arm, ArmPoseName name)
{
    if (!takes_requests(arm) || (unsigned)name >= ARM_POSE_NAME_COUNT)
        return false;
    /* A game may ask on every frame; starting over each time would never arrive. */
    if (arm->custom || name != arm->named)
        show(arm, name);
    return true;
}

bool arm_controller_set_joints(ArmController *arm, const ArmPose *pose)
{
    if (!takes_requests(arm) || !arm_pose_is_finite(pose))
        return false;
    ArmPose to = arm_pose_clamped(&arm->rig, pose);
    arm->blend = arm_blend_start(&arm->pose, &to, ARM_BLEND_S);
    arm->custom = true;
    return true;
}

bool arm_controller_set_curl(ArmController *arm, ArmFinger finger, double curl)
{
    if ((unsigned)finger >= ARM_FINGER_COUNT)
        return false;
    ArmPose to = arm->blend.to;
    to.finger_curl[finger] = curl;
    return arm_controller_set_joints(arm, &to);
}

bool arm_controller_reach(ArmController *arm, const ReachRequest *request, ReachResult *result)
{
    if (!takes_requests(arm) || (unsigned)request->effector >= ARM_EFFECTOR_COUNT)
        return false;
    ReachResult solved = arm_reach(&arm->rig, request);
    if (isnan(solved.error_cm))
        return false;
    memcpy(solved.pose.finger_curl, arm->blend.to.finger_curl, sizeof solved.pose.finger_curl);
    if (result)
        *result = solved;
    return arm_controller_set_joints(arm, &solved.pose);
}

bool arm_controller_reach_world(ArmController *arm, ArmEffector effector, Vec3 target_m,
                                const Quat *orientation, ReachResult *result)
{
    ReachRequest request = {effector, arm_point_from_world_cm(&arm->mount, target_m),
                            orientation != NULL};
    if (orientation)
        request.orientation = arm_rotation_from_world(&arm->mount, *orientation);
    return arm_controller_reach(arm, &request, result);
}

bool arm_controller_jack_start(ArmController *arm, const ArmPort *port)
{
    if (!takes_requests(arm) || !vec3_is_finite(port->socket_m) || !vec3_is_finite(port->inward) ||
        (port->inward.x == 0 && port->inward.y == 0 && port->inward.z == 0))
        return false;
    arm->jack = (ArmJackIn){.active = true,
                            .port = *port,
                            .from = arm->pose,
                            .home = arm_named_pose(&arm->rig, arm->named)};
    arm->custom = false;
    rest_in(arm, arm->pose);
    follow_jack(arm);
    return true;
}

bool arm_controller_jack_abort(ArmController *arm)
{
    if (!arm->jack.active)
        return false;
    show(arm, arm->named);
    return true;
}

void arm_controller_place(const ArmController *arm, ArmPlacement *placement)
{
    arm_place(&arm->rig, &arm->pose, placement);
}

Vec3 arm_controller_effector_world_m(const ArmController *arm, ArmEffector effector)
{
    return arm_point_to_world_m(&arm->mount, arm_effector_cm(&arm->rig, &arm->pose, effector));
}
