/* `blend`: the pose after some frames of a blend, whose goal may change part-way. */
#include "arm/blend.h"
#include "base/memory.h"
#include "solver/codec.h"

static const Field request_fields[] = {
    {FIELD_POSE("from", BlendRequest, from)},
    {FIELD_POSE("to", BlendRequest, to)},
    {FIELD_OF(BlendRequest, duration_s), JSON_REQUIRED},
    {0},
};

static const Field retarget_fields[] = {
    {FIELD_POSE("to", BlendRequest, retarget_to)},
    {FIELD_AT("duration_s", BlendRequest, retarget_duration_s, FIELD_NUMBERS), JSON_REQUIRED},
    {0},
};

static const Field answer_fields[] = {{FIELD_POSE("joints", Posture, pose)}, {0}};
static const Field rotations_fields[] = {{FIELD_ROTATIONS("rotations", Posture, rotations)}, {0}};

static Posture end_as_sent(const Subject *subject, const ArmPose *pose)
{
    Posture end = posture_of_pose(&subject->rig, pose);
    axes_send_rotations(subject->terms.axes, end.rotations);
    return end;
}

static void add_rotations(const Wire *wire, const char *key, const ArmPose *pose)
{
    if (!(wire->subject->abilities & SUBJECT_BLENDS_ROTATIONS))
        return;
    Posture end = end_as_sent(wire->subject, pose);
    wire_add_fields(wire, (const Field[]){{FIELD_ROTATIONS(key, Posture, rotations)}, {0}}, &end);
}

static void write_request(Wire *wire, const void *request)
{
    const BlendRequest *blend = request;
    wire->shift = wire->subject->abilities & SUBJECT_SHIFT ? WIRE_SHIFT_ALWAYS : WIRE_SHIFT_NEVER;
    wire_add_fields(wire, request_fields, blend);
    add_rotations(wire, "from_rotations", &blend->from);
    add_rotations(wire, "to_rotations", &blend->to);
    text_add(wire->line, ",\"steps_s\":");
    wire_add_numbers(wire->line, blend->steps_s, blend->step_count);
    if (blend->retargets) {
        text_addf(wire->line, ",\"retarget\":{\"after_steps\":%d", blend->retarget_after);
        wire_add_fields(wire, retarget_fields, blend);
        add_rotations(wire, "to_rotations", &blend->retarget_to);
        text_add(wire->line, "}");
    }
}

static bool check_duration(double duration_s, Error *error)
{
    return duration_s >= 0 || error_set(error, "duration_s: must not be negative");
}

static bool read_retarget(const cJSON *json, BlendRequest *blend, Error *error)
{
    int64_t after = 0;
    bool ok = json_read_integer(json, "after_steps", JSON_REQUIRED, 0, blend->step_count, &after,
                                error) &&
              fields_read(json, retarget_fields, blend, error) &&
              check_duration(blend->retarget_duration_s, error);
    blend->retargets = true;
    blend->retarget_after = (int)after;
    return ok || error_at(error, "retarget");
}

static bool read_request(Wire *wire, const cJSON *json, void *request, Error *error)
{
    BlendRequest *blend = request;
    const cJSON *retarget = json_get(json, "retarget");
    blend->step_count = cJSON_GetArraySize(json_get(json, "steps_s"));
    blend->steps_s = wire->allocated = NEW(double, (size_t)blend->step_count + 1);
    if (!fields_read(json, request_fields, blend, error) ||
        !check_duration(blend->duration_s, error) ||
        !json_read_numbers(json, "steps_s", JSON_REQUIRED, wire->allocated,
                           (size_t)blend->step_count, error))
        return false;
    for (int i = 0; i < blend->step_count; i++)
        if (blend->steps_s[i] < 0)
            return error_set(error, "steps_s: item %d must not be negative", i);
    return !retarget || read_retarget(retarget, blend, error);
}

static ArmPose our_pose(const BlendRequest *asked)
{
    ArmBlend blend = arm_blend_start(&asked->from, &asked->to, asked->duration_s);
    for (int step = 0; step <= asked->step_count; step++) {
        if (asked->retargets && step == asked->retarget_after)
            arm_blend_retarget(&blend, &asked->retarget_to, asked->retarget_duration_s);
        if (step < asked->step_count)
            arm_blend_advance(&blend, asked->steps_s[step]);
    }
    return arm_blend_pose(&blend);
}

static void answer_builtin(const ArmRig *rig, const void *request, void *answer)
{
    (void)rig;
    *(Posture *)answer = (Posture){.pose = our_pose(request)};
}

/* Rotations say nothing of the fingers or the shift, so those are taken to be right. */
static void take_rotations(const Subject *subject, const BlendRequest *blend, Posture *answer)
{
    ArmPose ours = our_pose(blend);
    axes_take_rotations(subject->terms.axes, answer->rotations);
    *answer = posture_of_rotations(&subject->rig, answer->rotations, &ours);
}

static bool read_answer(Wire *wire, const cJSON *json, void *answer, Error *error)
{
    bool by_rotations = json_get(json, "rotations") && !json_get(json, "joints");
    if (!wire_read_fields(wire, json, by_rotations ? rotations_fields : answer_fields, answer,
                          error))
        return false;
    if (by_rotations)
        take_rotations(wire->subject, wire->request, answer);
    /* A solver that was never told of the shift is not judged on it. */
    else if (!(wire->subject->abilities & SUBJECT_SHIFT))
        ((Posture *)answer)->pose.shoulder_shift_cm = our_pose(wire->request).shoulder_shift_cm;
    return true;
}

static void send_rotations(const Subject *subject, const BlendRequest *blend, RigproofBlend *asked)
{
    Posture from = end_as_sent(subject, &blend->from), to = end_as_sent(subject, &blend->to);
    Posture retarget = end_as_sent(subject, &blend->retarget_to);
    COPY(asked->from_rotations, from.rotations);
    COPY(asked->to_rotations, to.rotations);
    COPY(asked->retarget_rotations, retarget.rotations);
}

static bool call_library(const Library *library, const void *request, void *answer, Error *error)
{
    const BlendRequest *blend = request;
    WITH_SPARE(RigproofBlend) asked = {{sizeof asked.value, blend->step_count, blend->steps_s}};
    COPY(asked.value.from, blend->from);
    COPY(asked.value.to, blend->to);
    asked.value.duration_s = blend->duration_s;
    if (blend->retargets) {
        asked.value.retargets = 1;
        asked.value.retarget_after = blend->retarget_after;
        COPY(asked.value.retarget_to, blend->retarget_to);
        asked.value.retarget_duration_s = blend->retarget_duration_s;
    }
    RigproofPose given = library_unset_pose();
    RigproofQuat rotations[RIGPROOF_BONE_COUNT];
    bool by_rotations = library->subject->abilities & SUBJECT_BLENDS_ROTATIONS;
    if (by_rotations) {
        send_rotations(library->subject, blend, &asked.value);
        asked.value.rotations = memset(rotations, UNSET_BYTE, sizeof rotations);
    }
    Posture *posture = answer;
    posture->is_by_rotations = false;
    if (!library_take_pose(library->declared.blend(&library->judged.value, &asked.value, &given),
                           &given, &posture->pose, error))
        return false;
    if (by_rotations) {
        COPY(posture->rotations, rotations);
        take_rotations(library->subject, blend, posture);
    }
    return true;
}

const Operation blend_operation = {
    "blend",
    SUBJECT_BLEND,
    "the subject has no blend operation",
    "retarget",
    SUBJECT_RETARGET,
    CODEC(blend, BlendRequest, request_fields, Posture, answer_fields),
    .write_request = write_request,
    .read_request = read_request,
    .read_answer = read_answer};
