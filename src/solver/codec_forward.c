/* `forward`: where a pose puts every part. */
#include "solver/codec.h"

static const Field request_fields[] = {
    {FIELD_NAMED("side", ForwardRequest, side, arm_side_names)},
    {FIELD_POSE("joints", ForwardRequest, pose)},
    {0},
};

static const Field frame_fields[] = {{FIELD_OF(ArmFrame, origin_cm), JSON_REQUIRED},
                                     {FIELD_OF(ArmFrame, rotation), JSON_REQUIRED},
                                     {0}};

static const Field answer_fields[] = {
    {"parts", offsetof(ArmPlacement, parts), FIELD_LIST, ARM_PART_COUNT, JSON_REQUIRED,
     .names = arm_part_names,
     .members = &(const Field){.kind = FIELD_OBJECT, .members = frame_fields},
     .stride = sizeof(ArmFrame)},
    {"tips_cm", offsetof(ArmPlacement, tip_cm), FIELD_LIST, ARM_FINGER_COUNT, JSON_REQUIRED,
     .names = arm_finger_names, .members = &(const Field){.count = 3}, .stride = sizeof(Vec3)},
    {0},
};

static bool read_request(Wire *wire, const cJSON *json, void *request, Error *error)
{
    ((ForwardRequest *)request)->side = wire->subject->rig.side;
    return fields_read(json, request_fields, request, error);
}

/* Boxes are the rig's data, so they are hung on the solver's parts rather than sent. */
static bool read_answer(Wire *wire, const cJSON *json, void *answer, Error *error)
{
    ArmSide side = ((const ForwardRequest *)wire->request)->side;
    ArmPlacement *placement = answer;
    if (!wire_read_fields(wire, json, answer_fields, placement, error))
        return false;
    for (int i = 0; i < ARM_PART_COUNT; i++) {
        const ArmBox *box = &wire->subject->rig.parts[i].box;
        ArmFrame frame = placement->parts[i];
        frame.origin_cm = arm_frame_point(&frame, arm_mirror_point(side, box->centre_cm));
        placement->boxes[i] = (ArmPlacedBox){frame, box->half_cm};
    }
    return true;
}

static void answer_builtin(const ArmRig *rig, const void *request, void *answer)
{
    const ForwardRequest *forward = request;
    ArmRig other;
    arm_place(rig_on_side(rig, forward->side, &other), &forward->pose, answer);
}

static bool call_library(const Library *library, const void *request, void *answer, Error *error)
{
    const ForwardRequest *forward = request;
    ArmPlacement *placement = answer;
    RigproofPose asked;
    COPY(asked, forward->pose);
    WITH_SPARE(RigproofPlacement) given = {0};
    UNSET(given.value);
    RigproofStatus status = library->declared.forward(&library->judged.value,
                                                      (int32_t)forward->side, &asked, &given.value);
    COPY(placement->parts, given.value.parts);
    COPY(placement->boxes, given.value.boxes);
    COPY(placement->tip_cm, given.value.tip_cm);
    return library_answered(status, error);
}

const Operation forward_operation = {
    "forward",
    SUBJECT_FORWARD,
    "the subject has no forward kinematics operation",
    CODEC(forward, ForwardRequest, request_fields, ArmPlacement, answer_fields),
    .read_request = read_request,
    .read_answer = read_answer};
