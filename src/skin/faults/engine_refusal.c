/* A file that the chosen engine will not import. */
#include "skin/faults/check.h"

static const Rule rules[] = {
    {"engine-refuses", SEVERITY_ERROR, OF_BODY, "the engine will not import the file",
     .fix = "if a plugin gives the engine that extension, judge the file with '--engine gltf'",
     .cause = CAUSE_MESH},
    {0},
};

static void inspect(const Inspection *inspection, Findings *findings)
{
    const char *why = inspection->character->body->engine_refusal;
    if (why)
        text_add(&findings_note(findings, rules, 0, 0)->detail, why);
}

const SkinCheck engine_refusal_check = {rules, inspect};
