#include "cli/commands.h"
#include "cli/output.h"
#include "cli/posing.h"
#include "cli/setup.h"

static Exit run(const Args *args, Error *error)
{
    Posing posing;
    if (!posing_open(args, POSING_REQUIRED, &posing, error))
        return EXIT_BAD_INPUT;
    Audit audit = posing_audit(args, "stretch", &posing);
    Text warnings = {0};
    findings_add_warnings(&audit.findings, &warnings);
    if (warnings.length)
        warn("these do not count toward the verdict: %s", warnings.data);
    text_free(&warnings);
    if (!audit.findings.failed && !audit.findings.cannot_tell)
        warn_of_dead_hands(posing.character);
    Exit exit = audit_finish(&audit);
    posing_free(&posing);
    return exit;
}

const Command skin_stretch_command = {
    .name = "skin stretch",
    .operands = "BODY | POSED ORIGINAL",
    .summary = "Find torn edges, open seams, shredded patches and collapse in a pose",
    .details = "Give a body and --pose, or a body saved in a pose and its original.",
    .example = "rigproof skin stretch sample:cross-hand --pose fist",
    .options = {posing_options, body_options, json_options},
    .run = run,
};
