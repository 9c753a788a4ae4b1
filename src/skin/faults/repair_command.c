/* The command that mends a fault, ready to paste. */
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "os/shell_word.h"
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

void report_add_repair_command(const Character *character, Text *text)
{
    const Body *body = character->body;
    text_addf(text, "rigproof skin repair %s", *body->path == '-' ? "./" : "");
    text_add_shell_word(text, body->path);
    text_add(text, " ");
    add_output(body, text);
    text_add(text, character->repair_flags ? character->repair_flags : "");
    add_ranges(character, text);
    if (character->size_was_given)
        text_addf(text, " --size %s", number_exact(character->size).text);
}
