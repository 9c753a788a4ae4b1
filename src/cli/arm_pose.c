#include "cli/arm_state.h"
#include "cli/commands.h"

static bool move(const Args *args, ArmState *state, Error *error)
{
    int name;
    return arm_name_find(args->operands[0], "pose", arm_pose_names, ARM_POSE_NAME_COUNT, &name,
                         error) &&
           arm_controller_set_pose(&state->arm, (ArmPoseName)name) &&
           arm_blend_operand(args, 1, &state->arm, error);
}

static Exit run(const Args *args, Error *error)
{
    return arm_state_run(args, move, error);
}

const Command arm_pose_command = {
    .name = "arm pose",
    .operands = "NAME [SECONDS]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Put the arm in a named pose",
    .details = "The poses are hidden, idle, reach, grip, point, plug, hold_tool and zero.\n"
               "SECONDS is how long the blend takes (default 0.35, or 0.5 to hidden); 0 snaps.",
    .example = "rigproof arm pose point --png point.png",
    .options = {arm_state_options, arm_rig_options, json_options},
    .run = run,
};
