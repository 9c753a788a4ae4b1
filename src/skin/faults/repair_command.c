/* The command that mends a fault, ready to paste. */
#include <stdlib.h>
#include <string.h>

#include "harness/cause_labels.h"
#include "os/file.h"
#include "sample/sample.h"
#include "skin/faults/finding_report.h"

/* In the current folder, and named after the body, so that those of a run do not collide. */
static void add_output(const Body *body, Text *text)
{
    const char *name = path_name(body->path), *dot = strrchr(name, '.');
    int length = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    char *output = sample_is_name(body->path)
                       ? text_copy("mended.glb")
                       : text_format("%s%.*s-mended.%s", *name == '-' ? "./" : "", length, name,
                                     text_has_suffix(name, ".vrm") ? "vrm" : "glb");
    text_add_shell_word(text, output);
    free(output);
}

/* Repair seeks faults within the ranges, so it needs those that found this one. */
static void add_ranges(const Character *character, Text *text)
{
    for (JointRole role = 0; role < ROLE_COUNT; role++)
        for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
            AngleRange range = character->ranges.of[role][axis];
            AngleRange usual = joint_roles[role].ranges[axis];
            if (range.low_deg != usual.low_deg || range.high_deg != usual.high_deg)
                text_addf(text, " --range %s.%s=%s:%s", joint_roles[role].name,
                          joint_axis_name(axis), number_exact(range.low_deg).text,
                          number_exact(range.high_deg).text);
        }
}

/* A rigid mesh has no weights to mend. */
static bool has_weights(const Body *body, const Finding *finding)
{
    bool found = finding->rule->subject != OF_VERTICES;
    for (size_t i = 0; i < finding->count && !found; i++)
        found = !body_is_rigid(body, finding->items[i]);
    return found;
}

void findings_add_repair(const Character *character, const Findings *findings, Text *text)
{
    bool helps = false;
    for (size_t i = 0; i < findings->count; i++)
        helps |= finding_is_for_repair(&findings->items[i]) &&
                 has_weights(character->body, &findings->items[i]);
    if (!helps || findings_blame_skeleton(findings))
        return;
    const Body *body = character->body;
    text_addf(text, REPAIR_LABEL "rigproof skin repair %s", *body->path == '-' ? "./" : "");
    text_add_shell_word(text, body->path);
    text_add(text, " ");
    add_output(body, text);
    text_add(text, character->repair_flags ? character->repair_flags : "");
    add_ranges(character, text);
    if (character->size_was_given)
        text_addf(text, " --size %s", number_exact(character->size).text);
    text_add(text, "\n");
}
