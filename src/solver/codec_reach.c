/* `reach`: the pose that brings an effector to a target. */
#include "arm/natural.h"
#include "solver/codec.h"

#define ORIENTED .only_if = offsetof(ReachRequest, has_orientation)
#define REPORT(member, kind, report)                                                               \
    FIELD_AT(#member, ReachAnswer, member, kind), JSON_REQUIRED, .ability = (report)

static const Field request_fields[] = {
    {FIELD_NAMED("effector", ReachRequest, effector, arm_effector_names)},
    {FIELD_OF(ReachRequest, target_cm), JSON_REQUIRED},
    {FIELD_AT("orientation", ReachRequest, orientation, FIELD_ROTATION), ORIENTED},
    {FIELD_OF(ReachRequest, shoulder_shift_cm), .omits_zero = true},
    {FIELD_OF(ReachRequest, pole_cm), .ability = SUBJECT_POLE},
    {0},
};

static const Field start_fields[] = {
    {FIELD_ROTATIONS("rotations", Posture, rotations)},
    {FIELD_OF(Posture, elbow_cm)},
    {FIELD_OF(Posture, hand_cm)},
    {FIELD_POSE("joints", Posture, pose)},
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
    {FIELD_ROTATIONS("rotations", ReachAnswer, rotations), .ability = SUBJECT_ROTATIONS},
    {0},
};

/* In the subject's axes, with a pole if it takes one. */
static ReachRequest request_as_sent(const Subject *subject, const ReachRequest *request)
{
    Axes axes = subject->terms.axes;
    ReachRequest sent = *request;
    if (subject->abilities & SUBJECT_POLE)
        sent.pole_cm = natural_pole_for(&subject->rig, request);
    sent.target_cm = axes_send_point(axes, sent.target_cm);
    sent.pole_cm = axes_send_point(axes, sent.pole_cm);
    sent.orientation = axes_send_rotation(axes, sent.orientation);
    return sent;
}

static Posture start_as_sent(const Subject *subject, const ReachRequest *request)
{
    Axes axes = subject->terms.axes;
    Posture start = request->start ? *request->start : natural_start(&subject->rig);
    Vec3 shift_cm = arm_mirror_point(subject->rig.side, request->shoulder_shift_cm);
    start.pose.shoulder_shift_cm = request->shoulder_shift_cm;
    start.elbow_cm = axes_send_point(axes, vec3_add(start.elbow_cm, shift_cm));
    start.hand_cm = axes_send_point(axes, vec3_add(start.hand_cm, shift_cm));
    axes_send_rotations(axes, start.rotations);
    return start;
}

static void take_axes(const Subject *subject, ReachAnswer *answer)
{
    Axes axes = subject->terms.axes;
    answer->elbow_cm = axes_take_point(axes, answer->elbow_cm);
    answer->hand_cm = axes_take_point(axes, answer->hand_cm);
    axes_take_rotations(axes, answer->rotations);
}

static void write_request(Wire *wire, const void *request)
{
    const Subject *subject = wire->subject;
    ReachRequest sent = request_as_sent(subject, request);
    wire_add_fields(wire, request_fields, &sent);
    if (!(subject->abilities & SUBJECT_START))
        return;
    if (sent.follows && subject->driver->is_file) {
        text_add(wire->line, ",\"start\":\"previous\"");
        return;
    }
    Posture start = start_as_sent(subject, request);
    text_add(wire->line, ",\"start\":{");
    wire_add_fields(wire, start_fields, &start);
    text_add(wire->line, "}");
}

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
    if (!wire_read_fields(wire, json, answer_fields, answer, error))
        return false;
    take_axes(wire->subject, answer);
    return true;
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
    if (flags & RIGPROOF_GIVES_ROTATIONS)
        COPY(answer->rotations, given->rotations);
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
    const Subject *subject = library->subject;
    ReachRequest sent = request_as_sent(subject, request);
    WITH_SPARE(RigproofReach) asked = {{sizeof asked.value, (int32_t)sent.effector}};
    COPY(asked.value.target_cm, sent.target_cm);
    COPY(asked.value.shoulder_shift_cm, sent.shoulder_shift_cm);
    COPY(asked.value.orientation, sent.orientation);
    asked.value.has_orientation = sent.has_orientation;
    if (subject->abilities & SUBJECT_POLE)
        COPY(asked.value.pole_cm, sent.pole_cm);
    if (subject->abilities & SUBJECT_START) {
        Posture start = start_as_sent(subject, request);
        COPY(asked.value.start.rotations, start.rotations);
        COPY(asked.value.start.elbow_cm, start.elbow_cm);
        COPY(asked.value.start.hand_cm, start.hand_cm);
        COPY(asked.value.start.pose, start.pose);
    }

    WITH_SPARE(RigproofAnswer) given = {0};
    UNSET(given.value);
    memset(given.value.pose.finger_curl, 0, sizeof given.value.pose.finger_curl);
    given.value.pose.shoulder_shift_cm = asked.value.shoulder_shift_cm;
    if (!library_answered(
            library->declared.reach(&library->judged.value, &asked.value, &given.value), error) ||
        !take_answer(library->declared.flags, &given.value, answer, error))
        return false;
    take_axes(subject, answer);
    return true;
}

const Operation reach_operation = {
    "reach",
    SUBJECT_REACH,
    "the subject has no reach operation",
    CODEC(reach, ReachRequest, request_fields, ReachAnswer, answer_fields),
    .write_request = write_request,
    .read_request = read_request,
    .read_answer = read_answer};
