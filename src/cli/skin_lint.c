#include "cli/audit.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/setup.h"

static Exit run(const Args *args, Error *error)
{
    return audit_at_rest(args, "lint", open_character_to_mend(args, args->operands[0], error),
                         HAND_SIDE_UNKNOWN);
}

const Command skin_lint_command = {
    .name = "skin lint",
    .operands = "BODY",
    .summary = "Check a body's weights, binds and bone names",
    .details = "Each finding has a code and a severity. Errors fail; warnings and notes do not.",
    .example = "rigproof skin lint sample",
    .options = {body_options, json_options},
    .run = run,
};
