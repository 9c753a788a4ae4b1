#include <string.h>

#include "cli/arm_state.h"
#include "cli/commands.h"
#include "cli/output.h"

/* Far beyond any arm, and its square is still finite. */
#define LARGEST 1e9

static bool was_held(const char *joint, double asked_deg, double got_deg)
{
    if (asked_deg != got_deg)
        warn("the wrist's %s is held to its limit of %g°", joint, got_deg);
    return asked_deg != got_deg;
}

static bool move(const Args *args, ArmState *state, Error *error)
{
    double numbers[6];
    if (!args_operand_numbers(args, 0, 6, numbers, error))
        return false;
    for (int i = 0; i < 6; i++)
        if (fabs(numbers[i]) > LARGEST)
            return error_set(error, "%s is not from %g to %g", args->operands[i], -LARGEST,
                             LARGEST);
    const ArmRig *rig = &state->arm.rig;
    ArmRecipe recipe = {vec3_from(numbers), numbers[3], numbers[4], numbers[5]};
    memcpy(recipe.finger_curl, state->arm.pose.finger_curl, sizeof recipe.finger_curl);
    ArmPose pose = arm_pose_from_recipe(rig, &recipe);

    /* The solver gives the distances; the miss is the recipe's own. */
    state->reach_source = "recipe";
    state->request = (ReachRequest){ARM_PIVOT, arm_mirror_point(rig->side, recipe.pivot_cm)};
    ReachResult *reach = &state->reach;
    *reach = arm_reach(rig, &state->request);
    reach->pose = pose;
    reach->error_cm =
        vec3_distance(arm_effector_cm(rig, &pose, ARM_PIVOT), state->request.target_cm);
    reach->reachable = reach->error_cm <= REACH_TOLERANCE_CM;
    reach->limited = !reach->reachable;
    reach->limited |= was_held("roll", recipe.wrist_roll_deg, pose.wrist_roll_deg);
    reach->limited |= was_held("flex", recipe.wrist_flex_deg, pose.wrist_flex_deg);
    return arm_controller_set_joints(&state->arm, &pose);
}

static Exit run(const Args *args, Error *error)
{
    return arm_state_run(args, move, error);
}

const Command arm_recipe_command = {
    .name = "arm recipe",
    .operands = "X Y Z ELBOW_OUT ROLL FLEX",
    .min_operands = 6,
    .max_operands = 6,
    .summary = "Try out a pose recipe for a rig file",
    .details =
        "X Y Z is the hand's pivot, in centimetres from the shoulder. In degrees, ELBOW_OUT\n"
        "swings the elbow out from straight below, and ROLL and FLEX are the wrist's.\n"
        "As in a rig file, the numbers are for a right arm; a left arm mirrors them.",
    .example = "rigproof arm recipe 45 -5 10 25 40 15 --png recipe.png",
    .options = {arm_state_options, arm_rig_options, json_options},
    .run = run,
};
