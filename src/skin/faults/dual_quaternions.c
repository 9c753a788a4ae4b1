/* A skin that asks for a blend which neither rigproof nor a stock engine uses. */
#include "base/memory.h"
#include "skin/faults/check.h"

static const Rule rules[] = {
    {"dual-quaternion", SEVERITY_WARNING, OF_BODY,
     "a dual-quaternion skin is judged under linear skinning, as engines play it by default",
     .fix = "set the skin to linear in your editor, to see there what is judged here",
     .cause = CAUSE_BINDS},
    {0},
};

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Body *body = inspection->character->body;
    bool is_asked = false;
    FOR_EACH (const Primitive, primitive, body->primitives, body->primitive_count)
        is_asked |= body->nodes[primitive->node].has_dual_quaternions;
    if (is_asked)
        findings_note(findings, rules, 0, 0);
}

const SkinCheck dual_quaternions_check = {rules, inspect};
