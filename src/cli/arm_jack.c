#include "cli/arm_state.h"
#include "cli/commands.h"

#define FURTHEST_M 1e6

static const Option options[] = {
    {"--abort-at", "S", "Abort this long after the start, and blend back to the pose of --from"},
    {0},
};

static bool read_scene(const Args *args, ArmScene *scene, Error *error)
{
    double xyz[3];
    if (args->operand_count == 0)
        return true;
    if (args->operand_count != 6)
        return error_set(error, "a port takes six numbers; usage: rigproof arm jack %s",
                         arm_jack_command.operands);
    if (!args_operand_numbers(args, 0, 3, xyz, error) ||
        !arm_direction_operands(args, 3, &scene->port.inward, error))
        return false;
    scene->port.socket_m = vec3_from(xyz);
    Vec3 gaze = vec3_sub(scene->port.socket_m, scene->mount.eye_m);
    if (vec3_length(gaze) > FURTHEST_M)
        return error_set(error, "the socket is over %g m away; give smaller numbers", FURTHEST_M);
    scene->mount.rotation = arm_mount_rotation(degrees(atan2(gaze.y, gaze.x)),
                                               degrees(atan2(gaze.z, hypot(gaze.x, gaze.y))), 0);
    return true;
}

static bool move(const Args *args, ArmState *state, Error *error)
{
    ArmController *arm = &state->arm;
    ArmScene scene = arm_reference_scene(&arm->rig);
    if (!read_scene(args, &scene, error) ||
        !args_number(args, "--abort-at", 0, jack_phase_start_s(JACK_DONE), &state->abort_s, error))
        return false;
    arm_controller_set_mount(arm, &scene.mount);
    JackSocket socket = jack_socket(&scene.mount, &scene.port);
    state->has_port = true;
    state->reach_source = "jack";
    state->request = (ReachRequest){ARM_FINGERTIP, socket.position_cm, true, socket.orientation};
    state->reach = arm_reach(&arm->rig, &state->request);
    return arm_controller_jack_start(arm, &scene.port);
}

static Exit run(const Args *args, Error *error)
{
    return arm_state_run(args, move, error);
}

const Command arm_jack_command = {
    .name = "arm jack",
    .operands = "[X Y Z DX DY DZ]",
    .max_operands = 6,
    .summary = "Plug the fingers into a wall socket",
    .details =
        "X Y Z is the socket in the world, in metres, and DX DY DZ points into the wall; the\n"
        "default is 0.55 0 1.45 1 0 0. The eye is at 0 0 1.65, and looks at the socket.\n"
        "The jack-in lasts 4.8 s, and is shown at 2.5 s unless --time says otherwise.\n"
        "With --abort-at the arm is shown back at rest, or on its way at a --time soon after.",
    .example = "rigproof arm jack --time 0.85 --png plug.png",
    .options = {options, arm_state_options, arm_rig_options, json_options},
    .run = run,
};
