#include "cli/arm_state.h"
#include "cli/commands.h"

static const Option options[] = {
    {"--effector", "NAME", "What touches the target: pivot, palm or fingertip (the default)"},
    {"--world", NULL, "The target is in the world, in metres; the eye is at 0 0 1.65"},
    {0},
};

static bool read_request(const Args *args, const ArmMount *mount, ReachRequest *request,
                         Error *error)
{
    int count = args->operand_count, effector;
    double xyz[3], twist_deg = 0;
    Vec3 direction = {1, 0, 0};
    if (count == 4 || count == 5)
        return error_set(error, "a direction takes three numbers; usage: rigproof arm reach %s",
                         arm_reach_command.operands);
    if (!arm_name_find(args_string(args, "--effector", "fingertip"), "effector", arm_effector_names,
                       ARM_EFFECTOR_COUNT, &effector, error) ||
        !args_operand_numbers(args, 0, 3, xyz, error) ||
        (count > 3 && !arm_direction_operands(args, 3, &direction, error)) ||
        (count > 6 && !args_operand_numbers(args, 6, 1, &twist_deg, error)))
        return false;
    *request = (ReachRequest){(ArmEffector)effector, vec3_from(xyz), count > 3,
                              reach_orientation(mount->side, direction, fmod(twist_deg, 360))};
    if (args_has(args, "--world")) {
        request->target_cm = arm_point_from_world_cm(mount, request->target_cm);
        request->orientation = arm_rotation_from_world(mount, request->orientation);
    }
    return true;
}

static bool move(const Args *args, ArmState *state, Error *error)
{
    if (!read_request(args, &state->arm.mount, &state->request, error))
        return false;
    state->reach_source = "reach";
    state->reach = arm_reach(&state->arm.rig, &state->request);
    if (!isfinite(state->reach.error_cm))
        return error_set(error, "the target is too far away to measure; give smaller numbers");
    return arm_controller_set_joints(&state->arm, &state->reach.pose);
}

static Exit run(const Args *args, Error *error)
{
    return arm_state_run(args, move, error);
}

const Command arm_reach_command = {
    .name = "arm reach",
    .operands = "X Y Z [DX DY DZ [TWIST]]",
    .min_operands = 3,
    .max_operands = 7,
    .summary = "Reach for a point, with the hand in a direction if one is given",
    .details =
        "X Y Z is in centimetres from the shoulder: ahead, to the right and up. TWIST is in\n"
        "degrees: 0 is palm down and 90 is thumb up. A target out of range is an answer,\n"
        "not a fault: the arm comes as near as it can, and the exit code is 0.",
    .example = "rigproof arm reach 60 -10 15 1 0 0 90 --png reach.png",
    .options = {options, arm_state_options, arm_rig_options, json_options},
    .run = run,
};
