#include "cli/audit.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/setup.h"

static Exit run(const Args *args, Error *error)
{
    return audit_at_rest(args, "lever", open_character(args, args->operands[0], error),
                         HAND_SIDE_UNKNOWN);
}

const Command skin_lever_command = {
    .name = "skin lever",
    .operands = "BODY",
    .summary = "Find vertices that follow a distant hand joint",
    .details = "Such a weight shows nothing at rest, and drags the vertex when the joint turns.\n"
               "Vertices are ranked by weight times distance.",
    .example = "rigproof skin lever sample",
    .options = {body_options, json_options},
    .run = run,
};
