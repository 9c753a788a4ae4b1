#include "base/memory.h"
#include "skin/faults/lint_parts.h"
#include "skin/faults/repair_command.h"

#define DROP_ERROR "cm of error when one joint turns 90°"
#define DRIFT "cm astray for each radian that a joint turns"

enum { SHOWN = 10 };

const LintRule lint_rules[LINT_CODE_COUNT] = {
    [LINT_ENGINE_REFUSES] =
        {"engine-refuses", SEVERITY_ERROR, LINT_OF_BODY, "the engine will not import the file",
         .fix = "if a plugin gives the engine that extension, judge the file with '--engine gltf'"},
    [LINT_NON_FINITE_WEIGHT] = {"non-finite-weight", SEVERITY_ERROR, LINT_OF_VERTICES,
                                "a weight is NaN or infinite"},
    [LINT_JOINT_OUT_OF_RANGE] = {"joint-out-of-range", SEVERITY_ERROR, LINT_OF_VERTICES,
                                 "a weight is on a joint that the skin lacks"},
    [LINT_NEGATIVE_WEIGHT] = {"negative-weight", SEVERITY_ERROR, LINT_OF_VERTICES,
                              "a weight is below 0"},
    [LINT_ZERO_SUM] = {"zero-sum", SEVERITY_ERROR, LINT_OF_VERTICES,
                       "the weights sum to nothing, so no joint moves the vertex"},
    [LINT_BAD_SUM] = {"bad-sum", SEVERITY_ERROR, LINT_OF_VERTICES, "the weights do not sum to 1",
                      "off"},
    [LINT_PARKED_IN_HAND] = {"parked-in-hand", SEVERITY_ERROR, LINT_OF_VERTICES,
                             "part of a hand is left on the root or a neutral bone"},
    [LINT_TORN_AT_REST] = {"torn-at-rest", SEVERITY_ERROR, LINT_OF_VERTICES,
                           "the file's default pose already tears a hand's skin", "cm of growth",
                           "export in the bind pose, and give that file to 'skin repair'"},
    [LINT_ADRIFT_PIECE] = {"adrift-piece", SEVERITY_ERROR, LINT_OF_VERTICES,
                           "a loose piece of a finger does not follow it", DRIFT},
    [LINT_SLIPPED_SKIN] = {"slipped-skin", SEVERITY_ERROR, LINT_OF_VERTICES,
                           "the skin on a bone of a hand follows other bones", DRIFT},
    [LINT_STIFF_FINGER] = {"stiff-finger", SEVERITY_WARNING, LINT_OF_BONES,
                           "a finger bends at its first joint alone",
                           .fix = "unless that is meant, give the finger to 'skin repair --bones'"},
    [LINT_DOUBTFUL_PIECE] = {"doubtful-piece", SEVERITY_WARNING, LINT_OF_VERTICES,
                             "a loose piece lies by a finger, and does not follow it", DRIFT,
                             "unless it is a prop or a guard, give it to 'skin repair --vertices'"},
    [LINT_PARKED_VERTEX] =
        {"parked-vertex", SEVERITY_WARNING, LINT_OF_VERTICES,
         "left on a neutral bone, or on the root amid a limb",
         .fix = "weight them to the limb, or give them to 'skin repair --vertices'"},
    [LINT_REPEATED_JOINT] = {"repeated-joint", SEVERITY_WARNING, LINT_OF_VERTICES,
                             "one joint has two weights, which glTF forbids"},
    [LINT_OVER_4_INFLUENCES] = {"over-4-influences", SEVERITY_WARNING, LINT_OF_VERTICES,
                                "weight lies past the first 4 slots, which is all that three.js "
                                "reads",
                                DROP_ERROR, "export with at most 4 influences, largest first"},
    [LINT_OVER_8_INFLUENCES] = {"over-8-influences", SEVERITY_WARNING, LINT_OF_VERTICES,
                                "weight lies past the first 8 slots, which is all that Godot reads",
                                DROP_ERROR, "export with at most 8 influences, largest first"},
    [LINT_MIRRORED_JOINT] = {"mirrored-joint", SEVERITY_WARNING, LINT_OF_BONES,
                             "a negative scale mirrors the joint",
                             .fix = "apply the scale, and export again"},
    [LINT_SINGULAR_JOINT] = {"singular-joint", SEVERITY_WARNING, LINT_OF_BONES,
                             "its scale or inverse bind flattens the skin that follows it",
                             .fix = "remove the scale of 0, and bind again"},
    [LINT_NAME_CLASH] = {"name-clash", SEVERITY_WARNING, LINT_OF_BONES,
                         "two joints share a name, in the file or once an engine respells it",
                         .fix = "rename them, or poses and clips may drive the wrong one"},
    [LINT_IMPLAUSIBLE_SIZE] = {"implausible-size", SEVERITY_WARNING, LINT_OF_BODY,
                               "the body is far from human size", "times human size",
                               "glTF is in metres; check the export's unit and scale"},
    [LINT_ROUNDED_SUM] =
        {"rounded-sum", SEVERITY_NOTE, LINT_OF_VERTICES,
         "the weights miss 1 by too little to see, or as their compression rounds them", "off",
         "normalise them if a validator objects"},
    [LINT_BIND_DIFFERS] = {"bind-differs", SEVERITY_NOTE, LINT_OF_BONES,
                           "the rest pose is not the bind pose, which is legal", "cm apart",
                           "if that is not meant, export in the bind pose"},
};

void lint_note(Lint *lint, LintCode code, size_t item, double measure)
{
    LintFinding *finding = &lint->findings[code];
    if (finding->count == 0 || measure > finding->worst || isnan(measure)) {
        finding->worst = measure;
        finding->worst_item = (uint32_t)item;
    }
    *APPEND(finding->items, finding->count) = (uint32_t)item;
}

Lint lint_character(const Character *character)
{
    Lint lint = {0};
    if (character->body->engine_refusal) {
        lint_note(&lint, LINT_ENGINE_REFUSES, 0, 0);
        lint.findings[LINT_ENGINE_REFUSES].detail = character->body->engine_refusal;
    }
    lint_weights(character, &lint);
    lint_parked(character, &lint);
    if (character->hands.count > 0) {
        Pieces pieces = pieces_find(character);
        lint_adrift(character, &pieces, &lint);
        lint_slipped(character, &pieces, &lint);
        pieces_free(&pieces);
    }
    lint_skeleton(character, &lint);
    lint_rest(character, &lint);
    return lint;
}

void lint_free(Lint *lint)
{
    for (LintCode code = 0; code < LINT_CODE_COUNT; code++)
        free(lint->findings[code].items);
    free(lint->places);
    *lint = (Lint){0};
}

const char *lint_meaning(const Lint *lint, LintCode code)
{
    return lint->findings[code].detail ? lint->findings[code].detail : lint_rules[code].meaning;
}

size_t lint_count(const Lint *lint, Severity severity)
{
    size_t count = 0;
    for (LintCode code = 0; code < LINT_CODE_COUNT; code++)
        count += lint->findings[code].count > 0 && lint_rules[code].severity == severity;
    return count;
}

const char *severity_name(Severity severity)
{
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}

void lint_add_summary(const Lint *lint, LintCode code, Text *text)
{
    static const char *const nouns[][2] = {{"vertex", "vertices"}, {"bone", "bones"}};
    const LintRule *rule = &lint_rules[code];
    const LintFinding *finding = &lint->findings[code];
    text_add(text, rule->code);
    if (rule->subject != LINT_OF_BODY)
        text_addf(text, ", %zu %s", finding->count, nouns[rule->subject][finding->count != 1]);
    text_addf(text, ": %s", lint_meaning(lint, code));
    if (rule->measure)
        text_addf(text, " (%s%.3g %s)", finding->count > 1 ? "up to " : "", finding->worst,
                  rule->measure);
}

static void add_places(const Character *character, const Lint *lint, LintCode code, Text *text)
{
    const LintFinding *finding = &lint->findings[code];
    bool of_bones = lint_rules[code].subject == LINT_OF_BONES;
    text_add(text, of_bones ? "  bones" : "  vertices");
    for (size_t i = 0; i < finding->count && i < SHOWN; i++) {
        text_add(text, i ? ", " : " ");
        if (of_bones)
            text_add(text, character->body->nodes[finding->items[i]].name);
        else
            text_addf(text, "%u", finding->items[i]);
    }
    if (finding->count > SHOWN)
        text_addf(text, " and %zu more", finding->count - SHOWN);
    if (!of_bones && body_is_weighted(character->body, finding->worst_item)) {
        text_addf(text, "; vertex %u follows ", finding->worst_item);
        character_add_bones(character, finding->worst_item, text);
    }
    text_add(text, "\n");
}

static void add_segments(const Character *character, const Lint *lint, LintCode code, Text *text)
{
    size_t count = 0;
    for (size_t i = 0; i < lint->place_count; i++) {
        const LintPlace *place = &lint->places[i];
        if (place->code != code || count++ >= SHOWN)
            continue;
        text_addf(text, "  the %s at vertex %u lies on %s, and follows ",
                  code == LINT_SLIPPED_SKIN ? "skin" : "piece", place->vertex,
                  character->body->nodes[place->node].name);
        character_add_bones(character, place->vertex, text);
        text_add(text, "\n");
    }
    if (count > SHOWN)
        text_addf(text, "  and %zu more\n", count - SHOWN);
}

void lint_add_report(const Character *character, const Lint *lint, Text *text)
{
    bool repair_helps = false;
    for (LintCode code = 0; code < LINT_CODE_COUNT; code++) {
        const LintRule *rule = &lint_rules[code];
        if (lint->findings[code].count == 0)
            continue;
        text_addf(text, "%s ", severity_name(rule->severity));
        lint_add_summary(lint, code, text);
        text_add(text, "\n");
        if (rule->subject != LINT_OF_BODY)
            add_places(character, lint, code, text);
        add_segments(character, lint, code, text);
        if (rule->fix)
            text_addf(text, "  %s\n", rule->fix);
        repair_helps |= !rule->fix;
    }
    if (repair_helps)
        repair_command_add(character, text);
}
