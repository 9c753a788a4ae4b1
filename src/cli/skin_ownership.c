#include "cli/audit.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/setup.h"

static bool read_side(const Args *args, HandSide *side, Error *error)
{
    *side = HAND_SIDE_UNKNOWN;
    if (args->operand_count < 2)
        return true;
    for (*side = HAND_LEFT; *side <= HAND_RIGHT; (*side)++)
        if (text_equal(args->operands[1], hand_side_letter(*side)))
            return true;
    return error_set(error, "'%s' is no side; give l or r, or neither for both hands",
                     args->operands[1]);
}

static Exit run(const Args *args, Error *error)
{
    HandSide side;
    if (!read_side(args, &side, error))
        return EXIT_BAD_INPUT;
    return audit_at_rest(args, "ownership", open_character(args, args->operands[0], error), side);
}

const Command skin_ownership_command = {
    .name = "skin ownership",
    .operands = "BODY [l|r]",
    .summary = "Count the vertices that each finger bone owns, and find dead hands",
    .details = "A bone owns the vertices on which it has the largest weight. A dead hand fails; a\n"
               "finger that owns nothing is a warning.",
    .example = "rigproof skin ownership sample r",
    .options = {body_options, json_options},
    .run = run,
};
