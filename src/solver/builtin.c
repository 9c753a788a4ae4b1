/* The core in src/arm as a subject. */
#include "solver/subject.h"

#include "arm/blend.h"
#include "base/memory.h"
#include "solver/controller_operations.h"

static bool builtin_reach(Subject *subject, const ReachRequest *request, ReachAnswer *answer,
                          Error *error)
{
    (void)error;
    const ArmRig *rig = &subject->rig;
    ReachResult result = arm_reach(rig, request);
    Vec3 upper = quat_rotate(arm_shoulder_rotation(&result.pose), vec3(arm_upper_cm(rig), 0, 0));
    *answer = (ReachAnswer){
        .pose = result.pose,
        .elbow_cm = arm_mirror_point(rig->side, vec3_add(result.pose.shoulder_shift_cm, upper)),
        .hand_cm = arm_hand_frame(rig, &result.pose).origin_cm,
        .reachable = result.reachable,
        .limited = result.limited,
        .error_cm = result.error_cm,
        .hand_dir_error_deg = result.hand_dir_error_deg,
        .twist_error_deg = result.twist_error_deg,
    };
    return true;
}

/* The rig is large, so it is copied into `other` only for the side that it is not on. */
static const ArmRig *rig_on(const Subject *subject, ArmSide side, ArmRig *other)
{
    if (side == subject->rig.side)
        return &subject->rig;
    *other = subject->rig;
    other->side = side;
    return other;
}

static bool builtin_forward(Subject *subject, ArmSide side, const ArmPose *pose,
                            ArmPlacement *placement, Error *error)
{
    (void)error;
    ArmRig other;
    arm_place(rig_on(subject, side, &other), pose, placement);
    return true;
}

static bool builtin_blend(Subject *subject, const BlendRequest *request, ArmPose *pose,
                          Error *error)
{
    (void)subject, (void)error;
    ArmBlend blend = arm_blend_start(&request->from, &request->to, request->duration_s);
    for (int step = 0; step <= request->step_count; step++) {
        if (request->retargets && step == request->retarget_after)
            arm_blend_retarget(&blend, &request->retarget_to, request->retarget_duration_s);
        if (step < request->step_count)
            arm_blend_advance(&blend, request->steps_s[step]);
    }
    *pose = arm_blend_pose(&blend);
    return true;
}

static bool builtin_recipe(Subject *subject, const ArmRecipe *recipe, ArmPose *pose, Error *error)
{
    (void)error;
    *pose = arm_pose_from_recipe(&subject->rig, recipe);
    return true;
}

static bool builtin_named_pose(Subject *subject, const char *name, ArmPose *pose, Error *error)
{
    int index;
    if (!arm_name_find(name, "pose", arm_pose_names, ARM_POSE_NAME_COUNT, &index, error))
        return false;
    *pose = arm_named_pose(&subject->rig, (ArmPoseName)index);
    return true;
}

static bool builtin_jack(Subject *subject, ArmSide side, const JackRequest *request, double time_s,
                         JackState *state, Error *error)
{
    (void)error;
    ArmRig other;
    *state = jack_state_at(rig_on(subject, side, &other), request, time_s);
    return true;
}

static const ControllerOperations controller = {
    .make = arm_controller,
    .tick = arm_controller_tick,
    .set_mount = arm_controller_set_mount,
    .set_mode = arm_controller_set_mode,
    .set_pose = arm_controller_set_pose,
    .set_curl = arm_controller_set_curl,
    .reach = arm_controller_reach,
    .reach_world = arm_controller_reach_world,
    .jack_start = arm_controller_jack_start,
    .jack_abort = arm_controller_jack_abort,
    .place = arm_controller_place,
};

static bool builtin_take_rig(Subject *subject, const ArmRig *rig, Error *error)
{
    (void)error;
    subject->rig = *rig;
    return true;
}

static const SubjectOperations operations = {
    .take_rig = builtin_take_rig,
    .reach = builtin_reach,
    .forward = builtin_forward,
    .blend = builtin_blend,
    .recipe = builtin_recipe,
    .named_pose = builtin_named_pose,
    .jack = builtin_jack,
    .controller = &controller,
};

Subject *subject_open_builtin(const ArmRig *rig)
{
    Subject *subject = NEW(Subject, 1);
    *subject = (Subject){.name = "built-in",
                         .version = RIGPROOF_VERSION,
                         .abilities = SUBJECT_EVERYTHING | SUBJECT_SHIFT | SUBJECT_ANY_RIG,
                         .rig = *rig,
                         .operations = &operations};
    return subject;
}
