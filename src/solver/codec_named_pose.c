/* `named_pose`: one of the rig's poses. */
#include "solver/codec.h"

static const Field request_fields[] = {
    {"name", 0, FIELD_NAME, ARM_POSE_NAME_COUNT, JSON_REQUIRED, .names = arm_pose_names,
     .noun = "pose"},
    {0},
};

static void answer_builtin(const ArmRig *rig, const void *request, void *answer)
{
    *(ArmPose *)answer = arm_named_pose(rig, *(const ArmPoseName *)request);
}

static bool call_library(const Library *library, const void *request, void *answer, Error *error)
{
    const char *name = arm_pose_names[*(const ArmPoseName *)request];
    RigproofPose given = library_unset_pose();
    return library_take_pose(library->declared.named_pose(&library->judged.value, name, &given),
                             &given, answer, error);
}

const Operation named_pose_operation = {
    "named_pose", SUBJECT_NAMED_POSE, "the subject has no named poses",
    CODEC(named_pose, ArmPoseName, request_fields, ArmPose, pose_answer_fields)};
