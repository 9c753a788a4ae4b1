#include "suites/skin/judge.h"

#include "base/memory.h"
#include "harness/case.h"
#include "harness/cause_labels.h"
#include "suites/skin/evidence.h"
#include "suites/skin/view.h"

static void report_symptoms(Trial *trial, const SkinFixture *skin, const Findings *findings,
                            const Inspection *inspection)
{
    Symptoms symptoms = {0};
    Text lines = {0};
    symptoms_of_findings(skin->character, findings, inspection->posed, inspection->moment,
                         &symptoms);
    for (size_t i = 0; i < symptoms.count; i++)
        symptom_add_line(&symptoms.items[i], &lines);
    trial_report_symptoms(trial, text_string(&lines));
    text_free(&lines);
    symptoms_free(&symptoms);
}

void judge_for_warnings(Trial *trial, const SkinFixture *skin, Inspection inspection)
{
    inspection.inspector = skin_inspector_at(skin, inspection.moment);
    inspection.measure_only = false;
    Findings findings = skin_inspect_all(NULL, inspection),
             warnings = {NEW(Finding, findings.count)};
    FOR_EACH (const Finding, finding, findings.items, findings.count)
        if (finding->rule->severity == SEVERITY_WARNING)
            warnings.items[warnings.count++] = *finding;
    report_symptoms(trial, skin, &warnings, &inspection);
    if (skin->observe)
        skin->observe(skin->observer, &warnings, &inspection);
    free(warnings.items);
    findings_free(&findings);
}

/* One pose shows a fault of the body as well as another, but not a fault of the pose or clip. */
static void name_moment(Trial *trial, const Finding *worst, Moment moment)
{
    if (worst && moment.reach)
        trial_explain(trial, MOMENT_LABEL "the solver reaches for %s", moment.reach->target);
    if (!worst || !rule_is_of_motion(worst->rule))
        return;
    if (moment.clip)
        trial_explain(trial, MOMENT_LABEL "at %.6g s of %s",
                      isnan(moment.time_s) ? worst->worst_s : moment.time_s, moment.clip);
    else if (moment.pose)
        trial_explain(trial, MOMENT_LABEL "in the pose %s", moment.pose);
}

void judge_case(Trial *trial, const SkinFixture *skin, const CheckRow *row, Inspection inspection)
{
    if (!row || !row->measure_lanes)
        skin_fixture_drop_lanes(skin);
    Text report = {0}, warning = {0};
    inspection.inspector = skin_inspector_at(skin, inspection.moment);
    inspection.report = trial_explaining(trial) ? &report : NULL;
    inspection.measure_only =
        !inspection.report && !skin->notes && !skin->symptoms && !skin->observe;
    Findings findings = row ? skin_inspect(row, inspection) : skin_inspect_all(NULL, inspection);
    trial_measure(trial, findings.measure);
    if (findings.cannot_tell && !findings.failed) {
        trial_warn(trial, "%s", findings.cannot_tell);
        trial_discard(trial);
    }
    findings_add_warnings(&findings, &warning);
    if (warning.length)
        trial_warn(trial, "%s%s%s", inspection.playback ? inspection.moment.clip : "",
                   inspection.playback ? ": " : "", warning.data);
    text_free(&warning);
    const Finding *worst = findings_worst(&findings);
    if (inspection.report && inspection.playback && worst) {
        if (!rule_is_of_motion(worst->rule))
            trial_explain(trial, "it is worst at %.6g s", worst->worst_s);
        playback_pose(inspection.playback, skin->character, worst->worst_s, skin->named);
        inspection.posed = skin->named;
    }
    if (inspection.report) {
        name_moment(trial, worst, inspection.moment);
        report_symptoms(trial, skin, &findings, &inspection);
        evidence_tell(trial, skin, &findings, &inspection);
    }
    if (skin->observe)
        skin->observe(skin->observer, &findings, &inspection);
    if (skin->symptoms && findings.failed)
        symptoms_of_findings(skin->character, &findings, inspection.posed, inspection.moment,
                             skin->symptoms);
    if (skin->notes)
        findings_merge(skin->notes, &findings);
    findings_free(&findings);
}

double judge_every_case(const Check *check)
{
    Trial *trial = NEW(Trial, 1);
    Random random = {1};
    double worst = -INFINITY;
    int64_t count = check->fixed_cases ? check->fixed_cases : check->property.cases;
    for (int64_t i = 0; i < count; i++) {
        trial_begin(trial, i, check->property.limit, (Random){random_next(&random)});
        check->run(check, trial);
        trial_end(trial);
        if (case_failed(&trial->record))
            worst = worse(worst, trial->record.value);
    }
    free(trial);
    return worst;
}
