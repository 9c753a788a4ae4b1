/* `reach`: the pose that brings an effector to a target. */
#include "solver/codec.h"

#define ORIENTED .only_if = offsetof(ReachRequest, has_orientation)
#define REPORT(member, kind, report)                                                               \
    FIELD_AT(#member, ReachAnswer, member, kind), JSON_REQUIRED, .ability = (report)

static const Field request_fields[] = {
    {FIELD_NAMED("effector", ReachRequest, effector, arm_effector_names)},
    {FIELD_OF(ReachRequest, target_cm), JSON_REQUIRED},
    {FIELD_AT("orientation", ReachRequest, orientation, FIELD_ROTATION), ORIENTED},
    {FIELD_OF(ReachRequest, shoulder_shift_cm), .omits_zero = true},
    {0},
};

static const Field answer_fields[] = {
    {FIELD_POSE("joints", ReachAnswer, pose), .ability = SUBJECT_JOINTS},
    {REPORT(reachable, FIELD_FLAG, SUBJECT_REACHABLE)},
    {REPORT(limited, FIELD_FLAG, SUBJECT_LIMITED)},
    {REPORT(error_cm, FIELD_NUMBERS, SUBJECT_ERROR)},
    {REPORT(hand_dir_error_deg, FIELD_NUMBERS, SUBJECT_ANGLE_ERRORS), ORIENTED},
    {REPORT(twist_error_deg, FIELD_NUMBERS, SUBJECT_ANGLE_ERRORS), ORIENTED},
    {REPORT(elbow_cm, FIELD_NUMBERS, SUBJECT_POINTS)},
    {REPORT(hand_cm, FIELD_NUMBERS, SUBJECT_POINTS)},
    {0},
};

static bool read_request(Wire *wire, const cJSON *json, void *request, Error *error)
{
    (void)wire;
    *(ReachRequest *)request = (ReachRequest){ARM_FINGERTIP, .orientation = quat_identity()};
    return fields_read(json, request_fields, request, error);
}

static bool read_answer(Wire *wire, const cJSON *json, void *answer, Error *error)
{
    const ReachRequest *request = wire->request;
    ((ReachAnswer *)answer)->pose.shoulder_shift_cm = request->shoulder_shift_cm;
    return wire_read_fields(wire, json, answer_fields, answer, error);
}

static void answer_builtin(const ArmRig *rig, const void *request, void *answer)
{
    ReachResult result = arm_reach(rig, request);
    Vec3 upper = quat_rotate(arm_shoulder_rotation(&result.pose), vec3(arm_upper_cm(rig), 0, 0));
    *(ReachAnswer *)answer = (ReachAnswer){
        .pose = result.pose,
        .elbow_cm = arm_mirror_point(rig->side, vec3_add(result.pose.shoulder_shift_cm, upper)),
        .hand_cm = arm_hand_frame(rig, &result.pose).origin_cm,
        .reachable = result.reachable,
        .limited = result.limited,
        .error_cm = result.error_cm,
        .hand_dir_error_deg = result.hand_dir_error_deg,
        .twist_error_deg = result.twist_error_deg,
    };
}

static bool take_flag(bool declared, const char *name, int32_t value, bool *flag, Error *error)
{
    if (declared && value == UNSET_FLAG)
        return error_set(error, "it left '%s' unset; set it to 1 or 0, or do not declare it", name);
    *flag = declared && value != 0;
    return true;
}

/* What was not declared stays zero, so that it cannot be mistaken for a fault. */
static bool take_answer(uint64_t flags, const RigproofAnswer *given, ReachAnswer *answer,
                        Error *error)
{
    *answer = (ReachAnswer){0};
    if (flags & RIGPROOF_GIVES_JOINTS)
        COPY(answer->pose, given->pose);
    if (flags & RIGPROOF_GIVES_POINTS) {
        COPY(answer->elbow_cm, given->elbow_cm);
        COPY(answer->hand_cm, given->hand_cm);
    }
    if (flags & RIGPROOF_GIVES_ERROR)
        answer->error_cm = given->error_cm;
    if (flags & RIGPROOF_GIVES_ANGLE_ERRORS) {
        answer->hand_dir_error_deg = given->hand_dir_error_deg;
        answer->twist_error_deg = given->twist_error_deg;
    }
    return take_flag(flags & RIGPROOF_GIVES_REACHABLE, "reachable", given->reachable,
                     &answer->reachable, error) &&
           take_flag(flags & RIGPROOF_GIVES_LIMITED, "limited", given->limited, &answer->limited,
                     error);
}

static bool call_library(const Library *library, const void *request, void *answer, Error *error)
{
    const ReachRequest *reach = request;
    WITH_SPARE(RigproofReach) asked = {{sizeof asked.value, (int32_t)reach->effector}};
    COPY(asked.value.target_cm, reach->target_cm);
    COPY(asked.value.shoulder_shift_cm, reach->shoulder_shift_cm);
    COPY(asked.value.orientation, reach->orientation);
    asked.value.has_orientation = reach->has_orientation;

    WITH_SPARE(RigproofAnswer) given = {0};
    UNSET(given.value);
    memset(given.value.pose.finger_curl, 0, sizeof given.value.pose.finger_curl);
    given.value.pose.shoulder_shift_cm = asked.value.shoulder_shift_cm;
    return library_answered(
               library->declared.reach(&library->judged.value, &asked.value, &given.value),
               error) &&
           take_answer(library->declared.flags, &given.value, answer, error);
}

const Operation reach_operation = {
    "reach",
    SUBJECT_REACH,
    "the subject has no reach operation",
    CODEC(reach, ReachRequest, request_fields, ReachAnswer, answer_fields),
    .read_request = read_request,
    .read_answer = read_answer};
