#include "cli/commands.h"
#include "cli/posing.h"
#include "cli/setup.h"

static Exit run(const Args *args, Error *error)
{
    Posing posing;
    if (!posing_open(args, POSING_REQUIRED, &posing, error))
        return EXIT_BAD_INPUT;
    Audit audit = posing_audit_whole(args, "motion", &posing);
    if (!audit.report.length)
        text_add(&audit.report, "no fault was found\n");
    Exit exit = audit_finish(&audit);
    posing_free(&posing);
    return exit;
}

const Command skin_motion_command = {
    .name = "skin motion",
    .operands = "BODY",
    .summary = "Judge a pose or a clip itself: its joints, its hands and its continuity",
    .example = "rigproof skin motion sample --clip Grab",
    .options = {posing_options, body_options, json_options},
    .run = run,
};
