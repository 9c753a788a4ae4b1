/* The skin of such a body is sound, but whatever finds bones by name moves the other arm. */
#include "base/memory.h"
#include "skin/faults/check.h"

static const Rule rules[] = {
    {"swapped-sides", SEVERITY_WARNING, OF_BONES,
     "left and right names are on the wrong sides, so clips and poses move the other arm",
     .fix = "swap left and right in these bones' names, as seen by the character",
     .cause = CAUSE_HIERARCHY},
    {0},
};

static bool is_misnamed(const Character *character, const Joint *joint, HandSide side)
{
    BoneName name = bone_name_read(character->body->nodes[joint->node].name);
    /* Until a name has said which finger, its R or L may mean ring or little. */
    bool is_plain = joint->digit == DIGIT_NONE || name.digit != DIGIT_NONE;
    return is_plain && name.side && name.side != side;
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count) {
        HandSide side = hand_shaped_side(hand);
        if (!hand->shows_side)
            continue;
        FOR_EACH (const Joint, joint, hand->joints, hand->joint_count)
            if (joint == hand->joints ? hand->side != side : is_misnamed(character, joint, side))
                findings_note(findings, rules, (size_t)joint->node, 0);
    }
}

const SkinCheck swapped_sides_check = {rules, inspect};
