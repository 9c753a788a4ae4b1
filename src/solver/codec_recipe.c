/* `recipe`: a pose by where its hand is. */
#include "solver/codec.h"

static void answer_builtin(const ArmRig *rig, const void *request, void *answer)
{
    *(ArmPose *)answer = arm_pose_from_recipe(rig, request);
}

static bool call_library(const Library *library, const void *request, void *answer, Error *error)
{
    const ArmRecipe *recipe = request;
    WITH_SPARE(RigproofRecipe) asked = {{sizeof asked.value}};
    COPY(asked.value.pivot_cm, recipe->pivot_cm);
    asked.value.elbow_out_deg = recipe->elbow_out_deg;
    asked.value.wrist_roll_deg = recipe->wrist_roll_deg;
    asked.value.wrist_flex_deg = recipe->wrist_flex_deg;
    COPY(asked.value.finger_curl, recipe->finger_curl);
    COPY(asked.value.shoulder_shift_cm, recipe->shoulder_shift_cm);
    RigproofPose given = library_unset_pose();
    return library_take_pose(library->declared.recipe(&library->judged.value, &asked.value, &given),
                             &given, answer, error);
}

const Operation recipe_operation = {
    "recipe", SUBJECT_RECIPE, "the subject has no recipe operation",
    CODEC(recipe, ArmRecipe, arm_recipe_fields, ArmPose, pose_answer_fields)};
