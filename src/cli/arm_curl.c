#include "cli/arm_state.h"
#include "cli/commands.h"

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

static bool move(const Args *args, ArmState *state, Error *error)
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
    return arm_blend_operand(args, 2, &state->arm, error);
}

static Exit run(const Args *args, Error *error)
{
    return arm_state_run(args, move, error);
}

const Command arm_curl_command = {
    .name = "arm curl",
    .operands = "FINGER AMOUNT [SECONDS]",
    .min_operands = 2,
    .max_operands = 3,
    .summary = "Curl one finger or all, from 0 (straight) to 1 (closed)",
    .details = "FINGER is thumb, index, middle, ring, little (or pinky), or all for the five.\n"
               "SECONDS is how long the blend takes (default 0.35); 0 snaps.",
    .example = "rigproof arm curl index 0.8 --from zero --png index.png",
    .options = {arm_state_options, arm_rig_options, json_options},
    .run = run,
};
