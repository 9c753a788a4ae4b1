/* What the commands that move an arm share: its options, and printing and drawing its state. */
#pragma once

#include "arm/controller.h"
#include "cli/command.h"

/* The most that a time on the command line may be. */
#define ARM_LONGEST_S 1e9

extern const Option arm_rig_options[], arm_state_options[];

/* The rig of --rig, or of the config, or the built-in one; on the side of --side. */
bool arm_rig_from_args(const Args *args, ArmRig *rig, Error *error);

typedef struct ArmState {
    ArmController arm;
    const char *reach_source; /* the command that set a target, or NULL without one */
    ReachRequest request;     /* in arm space */
    ReachResult reach;
    bool has_port;
    double abort_s; /* when the jack-in is to be aborted; NaN for never */
    bool aborted;
} ArmState;

/* Gives the arm, which rests in the pose of --from, the command's one request. */
typedef bool ArmMove(const Args *args, ArmState *state, Error *error);

/* Runs a command: makes the arm, moves it, lets --time pass, then draws and prints it. */
Exit arm_state_run(const Args *args, ArmMove *move, Error *error);

/* The state keys of docs/arm.md, and the same for people. */
cJSON *arm_state_to_json(const ArmState *state);
void arm_state_say(const ArmState *state);
/* One line, for a picture. */
void arm_state_caption(const ArmState *state, Text *caption);
