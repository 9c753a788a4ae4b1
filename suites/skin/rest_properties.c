/* The audits that need no pose. */
#include "base/memory.h"
#include "skin/faults/lever.h"
#include "skin/faults/lint.h"
#include "skin/faults/ownership.h"
#include "suites/skin/evidence.h"
#include "suites/skin/once.h"

/* Counts the errors in focus, and lists their vertices. */
static size_t count_errors(const Focus *focus, const Lint *lint, uint32_t **vertices,
                           size_t *vertex_count)
{
    size_t others = 0;
    for (LintCode code = 0; code < LINT_CODE_COUNT; code++) {
        const LintFinding *finding = &lint->findings[code];
        if (lint_rules[code].severity != SEVERITY_ERROR)
            continue;
        if (lint_rules[code].subject != LINT_OF_VERTICES) {
            others += finding->count;
            continue;
        }
        for (size_t i = 0; i < finding->count; i++) {
            uint32_t vertex = finding->items[i];
            if (!focus_holds(focus, vertex, vertex, vertex))
                continue;
            focus_note_fault(focus, vertex, vertex, vertex);
            *APPEND(*vertices, *vertex_count) = vertex;
        }
    }
    return others + *vertex_count;
}

static void weights_are_well_formed(Trial *trial, const SkinFixture *skin)
{
    Lint lint = lint_character(skin->character);
    Text lines = {0};
    uint32_t *vertices = NULL;
    size_t vertex_count = 0;
    size_t errors = count_errors(skin->character->focus, &lint, &vertices, &vertex_count);
    for (LintCode code = 0; code < LINT_CODE_COUNT; code++) {
        size_t count = lint.findings[code].count;
        if (count > 0 && lint_rules[code].severity == SEVERITY_WARNING) {
            lint_add_summary(&lint, code, &lines);
            tell_lines(trial, trial_warn, &lines);
        }
    }
    trial_measure(trial, (double)errors);
    if (skin->character->focus)
        trial_explain(trial, "%zu of these errors lie outside the waived regions", errors);
    lint_add_report(skin->character, &lint, &lines);
    tell_lines(trial, trial_explain, &lines);
    evidence_of_vertices(trial, skin, NULL, vertices, vertex_count);
    free(vertices);
    lint_free(&lint);
}

static void needs_no_hands(const SkinFixture *skin, Check *check)
{
    (void)skin;
    check->cannot_tell = NULL;
}

static void no_lever_is_far(Trial *trial, const SkinFixture *skin)
{
    LeverAudit audit = lever_audit(skin->character);
    Text lines = {0};
    trial_measure(trial, audit.max_cm);
    lever_add_report(skin->character, &audit, &lines);
    tell_lines(trial, trial_explain, &lines);
    uint32_t *vertices = NEW(uint32_t, audit.count);
    for (size_t i = 0; i < audit.count; i++)
        vertices[i] = audit.levers[i].vertex;
    evidence_of_vertices(trial, skin, NULL, vertices, audit.count);
    free(vertices);
    lever_audit_free(&audit);
}

static double lever_limit_cm(const SkinFixture *skin)
{
    return skin ? skin->character->thresholds.lever_cm : thresholds_default().lever_cm;
}

/* A dead hand lies in a region that holds its wrist and each of its phalanges that owns nothing. */
static bool is_in_focus(const Focus *focus, const HandOwnership *own)
{
    int nodes[HAND_MAX_JOINTS], count = 0;
    uint64_t shared = UINT64_MAX;
    for (int i = 0; i < own->hand->joint_count; i++) {
        const Joint *joint = &own->hand->joints[i];
        bool is_phalanx = joint->role == ROLE_PHALANX || joint->role == ROLE_THUMB_BASE;
        if (joint->role == ROLE_WRIST || (is_phalanx && own->bones[i].owned == 0)) {
            nodes[count++] = joint->node;
            shared &= focus->node_regions[joint->node];
        }
    }
    if (shared & focus->excluded ||
        (focus->node_regions[own->hand->joints[0].node] & focus->wanted) != focus->wanted)
        return false;
    for (int i = 0; focus_takes_notes(focus) && i < count; i++)
        focus->faulty_nodes[nodes[i]] = true;
    return true;
}

static void no_hand_is_dead(Trial *trial, const SkinFixture *skin)
{
    Ownership ownership = ownership_audit(skin->character, HAND_SIDE_UNKNOWN);
    Text lines = {0};
    for (size_t i = 0; skin->character->focus && i < ownership.count; i++) {
        if (ownership.hands[i].dead && !is_in_focus(skin->character->focus, &ownership.hands[i])) {
            ownership.hands[i].dead = 0;
            ownership.dead_count--;
        }
    }
    trial_measure(trial, (double)ownership.dead_count);
    if (ownership.dead_count == 0 && ownership.cannot_tell) {
        trial_warn(trial, "%s", ownership.cannot_tell);
        trial_discard(trial);
    }
    ownership_add_warnings(&ownership, &lines);
    tell_lines(trial, trial_warn, &lines);
    ownership_add_faults(skin->character, &ownership, &lines);
    tell_lines(trial, trial_explain, &lines);
    for (size_t i = 0; i < ownership.count; i++)
        if (ownership.hands[i].dead) {
            evidence_of_hand(trial, skin, ownership.hands[i].hand);
            break;
        }
    ownership_free(&ownership);
}

/* Hands that no skin follows leave the other checks undecided, but are plainly dead. */
static void needs_fingers(const SkinFixture *skin, Check *check)
{
    needs_hands(skin, check);
    if (check->skip)
        return;
    Ownership ownership = ownership_audit(skin->character, HAND_SIDE_UNKNOWN);
    check->cannot_tell = ownership.dead_count > 0 ? NULL : ownership.cannot_tell;
    ownership_free(&ownership);
}

const SkinProperty skin_rest_properties[] = {
    {{"skin.lint", "The weights that the file stores have no error.", "errors"},
     SKIN_ONCE,
     weights_are_well_formed,
     .adjust = needs_no_hands},
    {{"skin.lever", "No vertex has weight on a hand joint that lies far from it.", "cm"},
     SKIN_ONCE,
     no_lever_is_far,
     lever_limit_cm,
     needs_hands},
    {{"skin.ownership", "The fingers of each hand own their skin, so no hand is dead.", "hands"},
     SKIN_ONCE,
     no_hand_is_dead,
     .adjust = needs_fingers},
    {{0}},
};
