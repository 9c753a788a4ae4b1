/* The commands that give the arm one request, and show what comes of it. */
#include <string.h>

#include "cli/arm_state.h"
#include "cli/commands.h"
#include "cli/output.h"

/* If there is an operand number `index`, the arm's blend takes that many seconds. */
static bool read_blend_time(const Args *args, int index, ArmController *arm, Error *error)
{
    double duration_s;
    if (index >= args->operand_count)
        return true;
    if (!args_operand_numbers(args, index, 1, &duration_s, error))
        return error_at(error, "the blend time");
    if (duration_s < 0 || duration_s > ARM_LONGEST_S)
        return error_set(error, "the blend time %s is not from 0 (a snap) to %g seconds",
                         args->operands[index], ARM_LONGEST_S);
    arm_controller_retime(arm, duration_s);
    return true;
}

/* Reads operands as the direction DX DY DZ, at length 1. */
static bool read_direction(const Args *args, int first, Vec3 *direction, Error *error)
{
    double xyz[3];
    if (!args_operand_numbers(args, first, 3, xyz, error))
        return false;
    double largest = fmax(fabs(xyz[0]), fmax(fabs(xyz[1]), fabs(xyz[2])));
    if (largest == 0)
        return error_set(error, "the direction DX DY DZ has no length; 1 0 0 is straight ahead");
    Vec3 scaled = vec3(xyz[0] / largest, xyz[1] / largest, xyz[2] / largest);
    *direction = vec3_unit_or(scaled, scaled);
    return true;
}

static bool move_pose(const Args *args, ArmState *state, Error *error)
{
    int name;
    return arm_name_find(args->operands[0], "pose", arm_pose_names, ARM_POSE_NAME_COUNT, &name,
                         error) &&
           arm_controller_set_pose(&state->arm, (ArmPoseName)name) &&
           read_blend_time(args, 1, &state->arm, error);
}

static Exit run_pose(const Args *args, Error *error)
{
    return arm_state_run(args, move_pose, error);
}

const Command arm_pose_command = {
    .name = "arm pose",
    .operands = "NAME [SECONDS]",
    .summary = "Put the arm in a named pose",
    .details = "The poses are hidden, idle, reach, grip, point, plug, hold_tool and zero.\n"
               "SECONDS is how long the blend takes (default 0.35, or 0.5 to hidden); 0 snaps.",
    .example = "rigproof arm pose point --png point.png",
    .options = {arm_state_options, arm_rig_options, json_options},
    .run = run_pose,
};

/* Sets a bit for each finger that the word names. */
static bool read_fingers(const char *word, unsigned *fingers, Error *error)
{
    enum { PINKY = ARM_FINGER_COUNT, ALL, NAME_COUNT };
    const char *names[NAME_COUNT] = {[PINKY] = "pinky", [ALL] = "all"};
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        names[i] = arm_finger_names[i];
    int name;
    if (!arm_name_find(word, "finger", names, NAME_COUNT, &name, error))
        return false;
    *fingers = name == ALL ? ~0U : 1U << (name == PINKY ? ARM_LITTLE : name);
    return true;
}

static bool move_curl(const Args *args, ArmState *state, Error *error)
{
    unsigned fingers;
    double curl;
    if (!read_fingers(args->operands[0], &fingers, error) ||
        !args_operand_numbers(args, 1, 1, &curl, error))
        return false;
    if (curl < 0 || curl > 1)
        return error_set(error, "the amount %s is not from 0 (straight) to 1 (closed)",
                         args->operands[1]);
    for (ArmFinger finger = 0; finger < ARM_FINGER_COUNT; finger++)
        if (fingers & 1U << finger)
            arm_controller_set_curl(&state->arm, finger, curl);
    return read_blend_time(args, 2, &state->arm, error);
}

static Exit run_curl(const Args *args, Error *error)
{
    return arm_state_run(args, move_curl, error);
}

const Command arm_curl_command = {
    .name = "arm curl",
    .operands = "FINGER AMOUNT [SECONDS]",
    .summary = "Curl one finger or all, from 0 (straight) to 1 (closed)",
    .details = "FINGER is thumb, index, middle, ring, little (or pinky), or all for the five.\n"
               "SECONDS is how long the blend takes (default 0.35); 0 snaps.",
    .example = "rigproof arm curl index 0.8 --from zero --png index.png",
    .options = {arm_state_options, arm_rig_options, json_options},
    .run = run_curl,
};

/* Far beyond any arm, and its square is still finite. */
#define LARGEST 1e9

static bool was_clamped(const char *joint, double asked_deg, double got_deg)
{
    if (asked_deg != got_deg)
        warn("the wrist's %s is held to its limit of %g°", joint, got_deg);
    return asked_deg != got_deg;
}

static bool move_recipe(const Args *args, ArmState *state, Error *error)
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
    reach->limited |= was_clamped("roll", recipe.wrist_roll_deg, pose.wrist_roll_deg);
    reach->limited |= was_clamped("flex", recipe.wrist_flex_deg, pose.wrist_flex_deg);
    return arm_controller_set_joints(&state->arm, &pose);
}

static Exit run_recipe(const Args *args, Error *error)
{
    return arm_state_run(args, move_recipe, error);
}

const Command arm_recipe_command = {
    .name = "arm recipe",
    .operands = "X Y Z ELBOW_OUT ROLL FLEX",
    .summary = "Try out a pose recipe for a rig file",
    .details =
        "X Y Z is the hand's pivot, in centimetres from the shoulder. In degrees, ELBOW_OUT\n"
        "swings the elbow out from straight below, and ROLL and FLEX are the wrist's.\n"
        "As in a rig file, the numbers are for a right arm; a left arm mirrors them.",
    .example = "rigproof arm recipe 45 -5 10 25 40 15 --png recipe.png",
    .options = {arm_state_options, arm_rig_options, json_options},
    .run = run_recipe,
};

static const Option reach_options[] = {
    {"--effector", "NAME", "What touches the target: pivot, palm or fingertip (the default)"},
    {"--world", NULL, "The target is in the world, in metres; the eye is at 0 0 1.65"},
    {0},
};

static bool read_reach(const Args *args, const ArmMount *mount, ReachRequest *request, Error *error)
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
        (count > 3 && !read_direction(args, 3, &direction, error)) ||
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

static bool move_reach(const Args *args, ArmState *state, Error *error)
{
    if (!read_reach(args, &state->arm.mount, &state->request, error))
        return false;
    state->reach_source = "reach";
    state->reach = arm_reach(&state->arm.rig, &state->request);
    if (!isfinite(state->reach.error_cm))
        return error_set(error, "the target is too far away to measure; give smaller numbers");
    return arm_controller_set_joints(&state->arm, &state->reach.pose);
}

static Exit run_reach(const Args *args, Error *error)
{
    return arm_state_run(args, move_reach, error);
}

const Command arm_reach_command = {
    .name = "arm reach",
    .operands = "X Y Z [DX DY DZ [TWIST]]",
    .summary = "Reach for a point, with the hand in a direction if one is given",
    .details =
        "X Y Z is in centimetres from the shoulder: ahead, to the right and up. TWIST is in\n"
        "degrees: 0 is palm down and 90 is thumb up. A target out of range is an answer,\n"
        "not a fault: the arm comes as near as it can, and the exit code is 0.",
    .example = "rigproof arm reach 60 -10 15 1 0 0 90 --png reach.png",
    .options = {reach_options, arm_state_options, arm_rig_options, json_options},
    .run = run_reach,
};

#define FURTHEST_M 1e6

static const Option jack_options[] = {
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
        !read_direction(args, 3, &scene->port.inward, error))
        return false;
    scene->port.socket_m = vec3_from(xyz);
    Vec3 gaze = vec3_sub(scene->port.socket_m, scene->mount.eye_m);
    if (vec3_length(gaze) > FURTHEST_M)
        return error_set(error, "the socket is over %g m away; give smaller numbers", FURTHEST_M);
    scene->mount.rotation = arm_mount_rotation(degrees(atan2(gaze.y, gaze.x)),
                                               degrees(atan2(gaze.z, hypot(gaze.x, gaze.y))), 0);
    return true;
}

static bool move_jack(const Args *args, ArmState *state, Error *error)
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

static Exit run_jack(const Args *args, Error *error)
{
    return arm_state_run(args, move_jack, error);
}

const Command arm_jack_command = {
    .name = "arm jack",
    .operands = "[X Y Z DX DY DZ]",
    .summary = "Plug the fingers into a wall socket",
    .details =
        "X Y Z is the socket in the world, in metres, and DX DY DZ points into the wall; the\n"
        "default is 0.55 0 1.45 1 0 0. The eye is at 0 0 1.65, and looks at the socket.\n"
        "The jack-in lasts 4.8 s, and is shown at 2.5 s unless --time says otherwise.\n"
        "With --abort-at the arm is shown back at rest, or on its way at a --time soon after.",
    .example = "rigproof arm jack --time 0.85 --png plug.png",
    .options = {jack_options, arm_state_options, arm_rig_options, json_options},
    .run = run_jack,
};
