#include <stdlib.h>

#include "cli/audit.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "skin/faults/ownership.h"

/* Names may repeat, and keys may not. */
static void add_bone(cJSON *bones, const Body *body, int node, size_t count)
{
    const char *name = body->nodes[node].name;
    char *key = json_get(bones, name) ? text_format("%s#%d", name, node) : text_copy(name);
    cJSON_AddNumberToObject(bones, key, (double)count);
    free(key);
}

static void add_hand(cJSON *json, const Body *body, const HandOwnership *own)
{
    json_add_string(json, "side", hand_side_letter(own->hand->side));
    cJSON_AddBoolToObject(json, "dead", own->dead != 0);
    cJSON_AddNumberToObject(json, "finger_cm2", own->finger_cm2);
    cJSON *idle = cJSON_AddArrayToObject(json, "idle_fingers");
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        if (own->is_idle[digit])
            cJSON_AddItemToArray(idle, cJSON_CreateString(digit_name(digit)));
    cJSON *gaps = cJSON_AddArrayToObject(json, "gaps");
    for (int joint = 0; joint < own->hand->joint_count; joint++)
        if (own->is_gap[joint])
            cJSON_AddItemToArray(
                gaps, cJSON_CreateString(body->nodes[own->hand->joints[joint].node].name));
}

static void print_json(AuditVerdict verdict, const Ownership *ownership)
{
    const Body *body = verdict.character->body;
    cJSON *json = audit_json(verdict), *hands = cJSON_AddArrayToObject(json, "hands");
    cJSON *owned = cJSON_AddObjectToObject(json, "bones");
    cJSON *touched = cJSON_AddObjectToObject(json, "touched");
    for (size_t i = 0; i < ownership->count; i++) {
        const HandOwnership *own = &ownership->hands[i];
        add_hand(json_append_object(hands), body, own);
        for (int joint = 1; joint < own->hand->joint_count; joint++) {
            add_bone(owned, body, own->hand->joints[joint].node, own->bones[joint].owned);
            add_bone(touched, body, own->hand->joints[joint].node, own->bones[joint].touched);
        }
    }
    say_json(json);
}

static void print_text(AuditVerdict verdict, const Ownership *ownership)
{
    Text faults = {0}, warnings = {0};
    ownership_add_faults(verdict.character, ownership, &faults);
    ownership_add_warnings(ownership, &warnings);
    audit_say(verdict);
    if (ownership->count > 0)
        say("%zu of %zu hands dead\n%s%s", ownership->dead_count, ownership->count,
            text_string(&faults), text_string(&warnings));
    for (size_t i = 0; i < ownership->count; i++) {
        const HandOwnership *own = &ownership->hands[i];
        say("\n     owns  touches  %s hand, whose fingers own %.1f cm²\n",
            hand_side_name(own->hand->side), own->finger_cm2);
        for (int joint = 0; joint < own->hand->joint_count; joint++)
            say("%9zu%9zu  %s\n", own->bones[joint].owned, own->bones[joint].touched,
                verdict.character->body->nodes[own->hand->joints[joint].node].name);
    }
    text_free(&faults);
    text_free(&warnings);
}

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
    Character *character =
        read_side(args, &side, error) ? open_character(args, args->operands[0], error) : NULL;
    if (!character)
        return EXIT_BAD_INPUT;
    Ownership ownership = ownership_audit(character, side);
    AuditVerdict verdict = {character, ownership.dead_count > 0, ownership.cannot_tell};
    (args_has(args, "--json") ? print_json : print_text)(verdict, &ownership);
    ownership_free(&ownership);
    character_free(character);
    return audit_exit(verdict);
}

const Command skin_ownership_command = {
    .name = "skin ownership",
    .operands = "BODY [l|r]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Count the vertices that each finger bone owns, and find dead hands",
    .details = "A bone owns the vertices on which it has the largest weight. A dead hand fails; a\n"
               "finger that owns nothing is a warning.",
    .example = "rigproof skin ownership sample r",
    .options = {body_options, json_options},
    .run = run,
};
