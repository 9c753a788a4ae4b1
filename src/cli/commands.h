/* Every command, in the order of the help. NAME_command is defined in NAME.c, arm_move.c or gate.c.
 */
#pragma once

#include "cli/command.h"

/* clang-format off */
#define COMMANDS(X) \
    X(init) \
    X(run) \
    X(list) \
    X(replay) \
    X(bench) \
    X(waive) \
    X(compare) \
    X(gate) \
    X(report) \
    X(history) \
    X(merge) \
    X(prune) \
    X(arm_pose) \
    X(arm_curl) \
    X(arm_recipe) \
    X(arm_reach) \
    X(arm_jack) \
    X(arm_scenario) \
    X(arm_serve) \
    X(arm_cases) \
    X(arm_import) \
    X(skin_info) \
    X(skin_stretch) \
    X(skin_motion) \
    X(skin_displacement) \
    X(skin_diff) \
    X(skin_prove) \
    X(skin_lint) \
    X(skin_lever) \
    X(skin_ownership) \
    X(skin_rest_deviation) \
    X(skin_canonical_rest) \
    X(skin_clips) \
    X(skin_harvest) \
    X(skin_bake) \
    X(skin_sync) \
    X(skin_repair) \
    X(skin_obj) \
    X(skin_render) \
    X(skin_sample) \
    X(bench_worker) \
    X(help)
/* clang-format on */

#define DECLARE_COMMAND(name) extern const Command name##_command;
COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND

/* Ends in NULL. */
extern const Command *const commands[];

/* The command that the first one or two words name; `used` gets how many. */
const Command *command_find(int count, const char *const *words, int *used, Error *error);
/* Whether `word` starts two-word commands, as "skin" does. */
bool command_is_group(const char *word);

void help_print_command(const Command *command);
/* All commands, or those of one group. */
void help_print_list(const char *group);

/* "rigproof NAME OPERANDS [OPTIONS]". */
void help_add_usage(Text *out, const Command *command);
/* All commands, as a whole document. */
void help_add_man_page(Text *out);
void help_add_bash_completion(Text *out);
void help_add_markdown(Text *out);
