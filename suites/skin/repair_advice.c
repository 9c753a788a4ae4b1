#include "suites/skin/repair_advice.h"

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "skin/faults/finding_report.h"
#include "suites/skin/suite.h"

/* A trial on a larger body would hold up its run for longer than the sweep does. */
enum { MOST_VERTICES_TRIED = 250000 };

/* An impossible pose tears sound skin, which must not be painted to suit it. */
static Findings judge_shipped(const RepairRequest *request, const Text *glb)
{
    BodySettings settings = *(const BodySettings *)request->context;
    settings.staged_poses = NULL;
    Error unread;
    SkinFixture *skin = skin_fixture_open(request->character->body->path, glb, &settings, &unread);
    Findings findings = skin ? skin_judge_shipped(skin) : (Findings){0};
    bool blames_motion = false;
    FOR_EACH (const Finding, finding, findings.items, findings.count)
        blames_motion |= finding->fails && rule_is_of_motion(finding->rule);
    if (blames_motion)
        findings_free(&findings);
    findings.cannot_tell = NULL;
    skin_fixture_free(skin);
    return findings;
}

RepairRequest skin_repair_request(const Character *character, const BodySettings *settings)
{
    return (RepairRequest){character, &settings->character, .judge_shipped = judge_shipped,
                           .context = settings};
}

static void try_repair(RepairAdvice *advice)
{
    const Character *character = advice->character;
    RepairRequest request = skin_repair_request(character, advice->settings);
    Repair repair = {0};
    Error ignored;
    advice->is_tried = true;
    if (character->body->vertex_count <= MOST_VERTICES_TRIED &&
        repair_character(&request, &repair, &ignored)) {
        BodyMap map;
        body_map_init(&map, character);
        for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++)
            advice->changed |=
                repair.mended[vertex] ? part_set_of(body_map_vertex(&map, vertex)) : 0;
        body_map_free(&map);
        advice->left = repair.symptoms;
        advice->glb = repair.glb;
        repair.symptoms = (Symptoms){0};
        repair.glb = (Text){0};
    }
    repair_free(&repair);
}

/* Fused fingers are a fault of the mesh that tears, and swapped groups may look like stray pivots.
 * Sums are mended though they only warn. */
static bool may_be_mended(const Symptom *symptom)
{
    if (symptom->severity != SEVERITY_ERROR)
        return symptom->is_scattered && symptom->rank == RANK_WEIGHTS;
    return !symptom->is_waived && (symptom->cause == CAUSE_WEIGHTS || symptom->rank == RANK_TEAR ||
                                   symptom->rank == RANK_PIVOT);
}

static bool mends(RepairAdvice *advice, const Symptom *symptom)
{
    if (!may_be_mended(symptom))
        return false;
    if (!advice->is_tried)
        try_repair(advice);
    PartSet parts = symptom->parts | part_set_of(symptom->main);
    FOR_EACH (const Symptom, left, advice->left.items, advice->left.count)
        if (symptom->is_scattered || left->is_scattered
                ? text_equal(left->code, symptom->code)
                : left->severity == SEVERITY_ERROR && (left->parts | left->borders) & parts)
            return false;
    return symptom->is_scattered ? advice->changed != 0
                                 : (advice->changed & (parts | symptom->borders)) != 0;
}

void repair_advice_free(RepairAdvice *advice)
{
    symptoms_free(&advice->left);
    text_free(&advice->glb);
}

void repair_advice_add_line(RepairAdvice *advice, const Symptoms *symptoms, Text *report)
{
    bool helps = false;
    FOR_EACH (const Symptom, symptom, symptoms->items, symptoms->count)
        helps |= mends(advice, symptom);
    if (!helps)
        return;
    text_add(report, REPAIR_LABEL);
    report_add_repair_command(advice->character, report);
    text_add(report, "\n");
}

void repair_advice_add_to_result(RepairAdvice *advice, Result *result)
{
    Symptoms symptoms = {0};
    Text line = {0};
    symptoms_read_lines(text_string(&result->symptoms), result->name, &symptoms);
    repair_advice_add_line(advice, &symptoms, &line);
    if (line.length)
        text_free(&result->symptoms);
    FOR_EACH (Symptom, symptom, symptoms.items, line.length ? symptoms.count : 0) {
        if (mends(advice, symptom)) {
            Text fix = {0};
            text_addf(&fix, "%s" REPAIR_LEAD, symptom->fix);
            report_add_repair_command(advice->character, &fix);
            free(symptom->fix);
            symptom->fix = text_copy(fix.data);
            text_free(&fix);
        }
        symptom_add_line(symptom, &result->symptoms);
    }
    FOR_EACH (Example, example, result->examples, line.length ? result->example_count : 0)
        if (example->failed && example->explanation.lines.length)
            text_add(&example->explanation.lines, line.data);
    text_free(&line);
    symptoms_free(&symptoms);
}
