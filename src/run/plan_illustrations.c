#include "run/plan_illustrations.h"

#include "base/memory.h"
#include "run/plan_parts.h"
#include "suites/skin/illustrate.h"

/* Each takes about 0.2 s and 100 kB. */
enum { MOST_OF_A_BODY = 12, MOST_LESSER_OF_A_RUN = 24 };
/* Finding a fault again takes one core, and would hold up the run for longer than its sweep. */
enum { MOST_VERTICES = 500000 };

static bool was_judged(const ResultList *results)
{
    FOR_EACH (const Result, result, results->results, results->count)
        if (result->verdict != VERDICT_SKIP || text_equal(result->reason, OTHER_SHARD_REASON))
            return true;
    return false;
}

static bool repeats_code(const StoredFindings *findings, const StoredFinding *finding)
{
    for (const StoredFinding *earlier = findings->items; earlier < finding; earlier++)
        if (text_equal(earlier->code, finding->code) && (finding->pose || finding->clip))
            return true;
    return false;
}

static bool takes_picture(const StoredFinding *finding, Illustrator *illustrator)
{
    bool is_note =
        text_equal(finding->severity, severity_names[SEVERITY_NOTE]) && !finding->is_waived;
    return !is_note && finding_can_be_illustrated(finding) &&
           (stored_finding_is_error(finding) || illustrator->lesser_count++ < MOST_LESSER_OF_A_RUN);
}

void plan_illustrate_body(const Plan *plan, const ResultList *results, const Text *repaired,
                          Illustrator *illustrator)
{
    const char *body = results->results->body;
    const SkinFixture *skin = plan_fixture(plan, body);
    if (!illustrator->skips_poses && was_judged(results))
        illustrate_poses(skin, body, plan->body_count, &illustrator->list);
    if (skin->character->body->vertex_count > MOST_VERTICES)
        return;
    StoredFindings findings = findings_of_body(results);
    const StoredFinding *chosen[MOST_OF_A_BODY];
    size_t count = 0;
    /* One mistake may spoil every clip of a library, and must leave room for any other. */
    for (int repeats = 0; repeats < 2; repeats++)
        FOR_EACH (const StoredFinding, one, findings.items, findings.count)
            if (count < MOST_OF_A_BODY && repeats_code(&findings, one) == repeats &&
                takes_picture(one, illustrator))
                chosen[count++] = one;
    illustrate_findings(skin, chosen, count, repaired, &illustrator->list);
    stored_findings_free(&findings);
}
