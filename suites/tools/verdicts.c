#include "suites/tools/verdicts.h"

#include "base/memory.h"
#include "skin/faults/collapse.h"
#include "skin/faults/displacement.h"
#include "skin/faults/lever.h"
#include "skin/faults/lint.h"
#include "skin/faults/ownership.h"
#include "skin/faults/shred.h"
#include "skin/faults/stretch.h"

_Static_assert(LINT_CODE_COUNT + 20 <= MOST_FINDINGS, "room for every finding");

static void add(Findings *findings, const char *check, size_t count)
{
    findings->of[findings->count++] = (Finding){check, count};
}

static void add_at_rest(Findings *findings, const Character *character)
{
    add(findings, "reasons to be inconclusive", character_cannot_tell(character) != NULL);
    Lint lint = lint_character(character);
    for (int code = 0; code < LINT_CODE_COUNT; code++)
        if (code != LINT_IMPLAUSIBLE_SIZE) /* the one check that is about scale */
            add(findings, lint_rules[code].code, lint.findings[code].count);
    lint_free(&lint);
    LeverAudit levers = lever_audit(character);
    add(findings, "far levers", levers.count);
    add(findings, "levers across the midline", levers.cross_count);
    lever_audit_free(&levers);
    Ownership ownership = ownership_audit(character, HAND_SIDE_UNKNOWN);
    add(findings, "dead hands", ownership.dead_count);
    add(findings, "idle fingers", ownership.idle_count);
    ownership_free(&ownership);
}

static void add_posed(Findings *findings, const Character *character, const Posed *posed)
{
    const Body *body = character->body;
    const Vec3 *posed_cm = posed->vertices_cm;
    add(findings, "torn edges", stretch_measure(character, posed_cm).torn_in_hand_count);
    add(findings, "flung vertices",
        displacement_measure(character, body->rest_cm, posed_cm).flung_count);
    Seams seams;
    seams_init(&seams, character);
    add(findings, "open seams",
        seams_measure(character, seams.pairs, seams.count, posed_cm).failing_count);
    Shredder *shredder = shredder_new(character, &seams);
    Shred shred = shred_measure(shredder, body->triangles, body->triangle_count, posed_cm, NULL);
    add(findings, "shredded patches", shred.shredded_in_hand_count);
    shredder_free(shredder);
    seams_free(&seams);
    double *volumes = collapse_rest_volumes(character);
    Collapse collapse =
        collapse_measure(character, volumes, NULL, body->vertex_count, posed->palette);
    add(findings, "collapsed vertices", collapse.collapsed_count);
    free(volumes);
}

Findings findings_of(const Character *character, PoseRecipe recipe)
{
    Findings findings = {0};
    HandPose pose = recipe_pose(character, recipe);
    Posed *posed = skin_in_pose(character, &pose);
    add_at_rest(&findings, character);
    add_posed(&findings, character, posed);
    posed_free(posed);
    hand_pose_free(&pose);
    return findings;
}
