#include "cli/commands.h"
#include "cli/posing.h"
#include "cli/setup.h"

/* Joints that --bones chooses may rightly carry the skin any distance. */
static bool moves_hands(const Posing *posing)
{
    return posing->character->hands.count > 0 &&
           (posing->pose.name || !posing->motion.source ||
            motion_drives_hand(&posing->motion, posing->character));
}

static Exit run(const Args *args, Error *error)
{
    Posing posing;
    if (!posing_open(args, POSING_REQUIRED, &posing, error))
        return EXIT_BAD_INPUT;
    if (!posing.pose_cannot_tell && !moves_hands(&posing))
        posing.pose_cannot_tell =
            text_copy("no hand moves, and only travel by hands is judged; try 'skin stretch'");
    Audit audit = posing_audit(args, "displacement", &posing);
    Exit exit = audit_finish(&audit);
    posing_free(&posing);
    return exit;
}

const Command skin_displacement_command = {
    .name = "skin displacement",
    .operands = "BODY | POSED ORIGINAL",
    .summary = "Measure how far a pose moves the vertices",
    .details = "Give a body and --pose, or a body saved in a hand pose and its original.\n"
               "This finds vertices that a distant bone flings. It is blind to tears; see "
               "'skin stretch'.",
    .example = "rigproof skin displacement sample --pose fist",
    .options = {posing_options, body_options, json_options},
    .run = run,
};
