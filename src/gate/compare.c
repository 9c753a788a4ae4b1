#include "gate/compare.h"

#include <inttypes.h>
#include <string.h>

#include "gate/judge.h"
#include "run/origin.h"

static void note_differences(const Judge *judge)
{
    const Run *before = judge->before, *after = judge->after;
    if (before->seed != after->seed)
        comparison_note(judge->comparison,
                        "The seeds differ (%" PRId64 " and %" PRId64 "), so drift is judged on "
                        "the few cases that both runs measured.",
                        before->seed, after->seed);
    if (!text_equal(before->tool_version, after->tool_version))
        comparison_note(judge->comparison, "The baseline was made by rigproof %s, and this by %s.",
                        before->tool_version, after->tool_version);
    if (before->skin_edition != after->skin_edition)
        comparison_note(judge->comparison,
                        "The skin checks have changed since the baseline, so a body's drift is not "
                        "judged until you store a new one.");
    const cJSON *was = json_get(before->config, "policy"), *is = json_get(after->config, "policy");
    if (was != is && !cJSON_Compare(was, is, true))
        comparison_note(judge->comparison, "The config's policy has changed since the baseline.");
    if (before->verdict == VERDICT_FAIL)
        comparison_note(judge->comparison,
                        "The baseline itself failed, so drift is not judged where it did.");
    /* What the config has gained and the candidate left out shows nowhere else. */
    if (origin_path(after) && origin_is_narrowed(after) && !origin_is_narrowed(before) &&
        !cJSON_Compare(origin_config(before), origin_config(after), true))
        comparison_note(
            judge->comparison,
            "%s has changed since the baseline, and the candidate was narrowed by "
            "--suite, --skip or operands, so it may not check all that the file asks for.",
            origin_path(after));
    if (strcmp(before->started_at, after->started_at) > 0)
        comparison_note(judge->comparison, "The baseline is newer than the candidate.");
}

static void compare_sweeps(const Judge *judge)
{
    const Comparison *comparison = judge->comparison;
    if (judge->before->id) {
        note_differences(judge);
        judge_setup(judge);
    } else if (comparison->baseline.bench.id) {
        JUDGE_ADD(judge, CHANGE_INCONCLUSIVE, NULL, NULL,
                  "there is no baseline for the properties: it has only benchmarks");
    }
    ResultList before = {0}, after = {0};
    store_load_results(comparison->candidate.store, judge->after->id, DETAIL_SUMMARY, &after,
                       judge->error);
    if (judge->before->id)
        store_load_results(comparison->baseline.store, judge->before->id, DETAIL_SUMMARY, &before,
                           judge->error);
    judge_results(judge, &before, &after);
    judge_waivers(judge);
    if (judge->before->id)
        judge_moved(judge, &before, &after);
    judge_staged(judge);
    result_list_free(&before);
    result_list_free(&after);
}

static void compare_benches(const Judge *judge)
{
    const Comparison *comparison = judge->comparison;
    BenchList before = {0}, after = {0};
    store_load_benchmarks(comparison->candidate.store, judge->after->id, true, &after,
                          judge->error);
    if (judge->before->id) {
        store_load_benchmarks(comparison->baseline.store, judge->before->id, false, &before,
                              judge->error);
        judge_setup(judge);
    }
    judge_benchmarks(judge, &before, &after);
    bench_list_free(&before);
    bench_list_free(&after);
}

/* Gives whether they are of different machines. */
static bool judge_machine(const Judge *judge)
{
    const Run *before = judge->before, *after = judge->after;
    bool differs = before->id && after->id && !text_equal(before->machine, after->machine);
    if (differs)
        JUDGE_ADD(judge, CHANGE_OTHER_MACHINE, NULL, NULL,
                  "the baseline is from '%s' and the candidate from '%s', so only paired "
                  "benchmarks are compared",
                  before->machine, after->machine);
    return differs;
}

static void judge_wholes(const Judge *sweeps, const Judge *benches)
{
    if (!judge_machine(benches))
        judge_machine(sweeps);
    if (sweeps->before->id && !sweeps->after->id)
        JUDGE_ADD(sweeps, CHANGE_MISSING, NULL, NULL,
                  "every property: no sweep goes with bench %" PRId64
                  "; run 'run' and then 'bench', with the same label",
                  benches->after->id);
    if (benches->before->id && !benches->after->id)
        JUDGE_ADD(benches, CHANGE_MISSING, NULL, NULL,
                  "every benchmark: no bench follows run %" PRId64
                  "; run 'bench' after 'run', with the same label",
                  sweeps->after->id);
}

/* A comparison of nothing must not pass. */
static void judge_coverage(const Judge *sweeps)
{
    const Comparison *comparison = sweeps->comparison;
    for (size_t i = 0; i < comparison->change_count; i++)
        if (comparison->changes[i].effect != EFFECT_NONE)
            return;
    if (!comparison->properties && (sweeps->after->id || !comparison->benchmarks))
        JUDGE_ADD(sweeps, CHANGE_INCONCLUSIVE, NULL, NULL,
                  "nothing was compared: no %s was measured on both sides",
                  sweeps->after->id ? "property" : "benchmark");
}

bool compare_sides(Comparison *comparison, Error *error)
{
    const Side *before = &comparison->baseline, *after = &comparison->candidate;
    const Judge sweeps = {comparison, &before->sweep, &after->sweep, error};
    const Judge benches = {comparison, &before->bench, &after->bench, error};
    *error = (Error){0};
    if (after->sweep.finished)
        compare_sweeps(&sweeps);
    if (after->bench.finished)
        compare_benches(&benches);
    const Judge *of_solver = before->sweep.id && after->sweep.finished ? &sweeps : &benches;
    if (of_solver->after->finished)
        judge_terms(of_solver);
    if (*error->message)
        return false;
    if (after->sweep.finished || after->bench.finished)
        judge_wholes(&sweeps, &benches);
    judge_policy(&(Judge){comparison, side_main_run(before), side_main_run(after)});
    judge_coverage(&sweeps);
    comparison_conclude(comparison);
    return true;
}
