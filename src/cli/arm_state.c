#include "cli/arm_state.h"

#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/setup.h"
#include "picture/arm_picture.h"

enum { VIEW_PX = 560 };

/* In the middle of the feed phase, when the fingers are in the socket. */
#define JACK_SHOWN_S 2.5

const Option arm_rig_options[] = {
    {"--rig", "FILE", "The arm's rig (default: the config's, or the built-in one)"},
    {CONFIG_OPTION},
    {"--side", "right|left", "Which arm (default: the rig's)"},
    {0},
};

const Option arm_state_options[] = {
    {"--from", "POSE", "The named pose that the arm starts in (default idle)"},
    {"--time", "S", "Show the arm this long after the start (default: arrived, or plugged in)"},
    {"--png", "FILE", "Also draw the arm"},
    {0},
};

bool arm_rig_from_args(const Args *args, ArmRig *rig, Error *error)
{
    /* The skin commands say l and r. */
    static const char *const sides[] = {"right", "left", "r", "l", NULL};
    int side = -1;
    *rig = arm_rig_default();
    cJSON *config = setup_read_config(args, error);
    const char *path = args_string(args, "--rig", json_string_or(config, "rig", NULL));
    bool ok = config && args_choice(args, "--side", sides, &side, error) &&
              (!path || arm_rig_read(path, rig, NULL, error));
    cJSON_Delete(config);
    if (side >= 0)
        rig->side = side % 2 ? ARM_LEFT : ARM_RIGHT;
    return ok;
}

static bool draw(const Args *args, const ArmState *state, const char *path, Error *error)
{
    if (!output_check(args, path, FILE_PNG, error))
        return false;
    Staging staging;
    stage_arm(&staging, &state->arm, state->has_port ? &state->arm.jack.port : NULL);
    /* A socket is its own marker, until it is missed. */
    if (state->reach_source && !(state->has_port && state->reach.reachable))
        staging.scene.target = &state->request;
    Text caption = {0}, png = {0};
    arm_state_caption(state, &caption);
    Image image = arm_picture_sheet(&staging.scene, VIEW_PX, caption.data);
    image_png(&image, &png);
    bool ok = output_write(args, path, FILE_PNG, &png, error);
    image_free(&image);
    text_free(&caption);
    text_free(&png);
    return ok;
}

static bool start(const Args *args, ArmState *state, Error *error)
{
    ArmRig rig;
    int from;
    if (!arm_rig_from_args(args, &rig, error))
        return false;
    if (!arm_name_find(args_string(args, "--from", "idle"), "pose", arm_pose_names,
                       ARM_POSE_NAME_COUNT, &from, error))
        return error_at(error, "--from");
    ArmMount mount = arm_mount_default(&rig);
    *state = (ArmState){arm_controller(&rig, &mount), .abort_s = NAN};
    arm_controller_set_pose(&state->arm, (ArmPoseName)from);
    arm_controller_settle(&state->arm);
    return true;
}

static void play(ArmState *state, double time_s)
{
    if (time_s >= state->abort_s) {
        arm_controller_tick(&state->arm, state->abort_s);
        state->aborted = arm_controller_jack_abort(&state->arm);
        time_s -= state->abort_s;
    }
    arm_controller_tick(&state->arm, time_s);
}

Exit arm_state_run(const Args *args, ArmMove *move, Error *error)
{
    ArmState state;
    if (!start(args, &state, error) || !move(args, &state, error))
        return EXIT_BAD_INPUT;
    double time_s = state.has_port && isnan(state.abort_s) ? JACK_SHOWN_S : INFINITY;
    if (!args_number(args, "--time", 0, ARM_LONGEST_S, &time_s, error))
        return EXIT_BAD_INPUT;
    play(&state, time_s);

    const char *picture = args_string(args, "--png", NULL);
    if (picture && !draw(args, &state, picture, error))
        return EXIT_BAD_INPUT;
    if (args_has(args, "--json")) {
        cJSON *json = arm_state_to_json(&state);
        json_add_string(json, "picture", picture);
        say_json(json);
    } else {
        arm_state_say(&state);
        if (picture)
            say("picture    %s\n", picture);
    }
    return EXIT_PASSED;
}
