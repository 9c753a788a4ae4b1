#include "gate/compare.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "gate/judge.h"
#include "run/origin.h"
#include "store/results.h"

static void note_differences(const Judge *judge)
{
    const Run *before = judge->before, *after = judge->after;
    if (before->seed != after->seed)
        comparison_note(judge->comparison,
                        "The seeds differ (%" PRId64 " and %" PRId64 "), so drift is judged on "
                        "shared inputs and on whole distributions, not on the worst values.",
                        before->seed, after->seed);
    if (!text_equal(before->tool_version, after->tool_version))
        comparison_note(judge->comparison, "The baseline was made by rigproof %s, and this by %s.",
                        before->tool_version, after->tool_version);
    const cJSON *was = json_get(before->config, "policy"), *is = json_get(after->config, "policy");
    if (was != is && !cJSON_Compare(was, is, true))
        comparison_note(judge->comparison, "The config's policy has changed since the baseline.");
    if (before->verdict == VERDICT_FAIL)
        comparison_note(judge->comparison,
                        "The baseline itself failed, so drift is not judged where it did.");
    /* What the config has gained and the candidate left out shows nowhere else. */
    if (origin_path(after) && origin_is_narrowed(after) && !origin_is_narrowed(before) &&
        !cJSON_Compare(origin_config(before), origin_config(after), true))
        comparison_note(judge->comparison,
                        "%s has changed since the baseline, and the candidate was narrowed by "
                        "--suite or operands, so it may not check all that the file asks for.",
                        origin_path(after));
    if (strcmp(before->started_at, after->started_at) > 0)
        comparison_note(judge->comparison, "The baseline is newer than the candidate.");
}

/* `only` may be NULL, for every result. */
static bool load_results(Store *store, const Run *run, const Series *only, ResultList *results,
                         Error *error)
{
    if (only)
        return store_load_property(store, run->id, only->name, only->body, results, error);
    return !run->id || store_load_results(store, run->id, DETAIL_MEASURES, results, error);
}

static bool compare_sweeps(const Judge *judge, Store *store, Store *baseline_store,
                           const Series *only, Error *error)
{
    ResultList before = {0}, after = {0};
    bool ok = load_results(store, judge->after, only, &after, error) &&
              load_results(baseline_store, judge->before, only, &before, error);
    if (judge->before->id) {
        note_differences(judge);
        judge_setup(judge);
    } else if (judge->comparison->baseline.bench.id) {
        JUDGE_ADD(judge, CHANGE_INCONCLUSIVE, NULL, NULL,
                  "there is no baseline for the properties: it has only benchmarks");
    }
    if (ok) {
        judge_results(judge, &before, &after);
        judge_waivers(judge);
    }
    result_list_free(&before);
    result_list_free(&after);
    return ok;
}

static bool compare_benches(const Judge *judge, Store *store, Store *baseline_store, Error *error)
{
    BenchList before = {0}, after = {0};
    bool ok = store_load_benchmarks(store, judge->after->id, true, &after, error) &&
              (!judge->before->id ||
               store_load_benchmarks(baseline_store, judge->before->id, false, &before, error));
    if (ok && judge->before->id)
        judge_setup(judge);
    if (ok)
        judge_benchmarks(judge, &before, &after);
    bench_list_free(&before);
    bench_list_free(&after);
    return ok;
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

bool compare_sides(Comparison *comparison, Store *store, Store *baseline_store, Error *error)
{
    const Side *before = &comparison->baseline, *after = &comparison->candidate;
    const Judge sweeps = {comparison, &before->sweep, &after->sweep};
    const Judge benches = {comparison, &before->bench, &after->bench};
    if ((after->sweep.finished && !compare_sweeps(&sweeps, store, baseline_store, NULL, error)) ||
        (after->bench.finished && !compare_benches(&benches, store, baseline_store, error)))
        return false;
    if (after->sweep.finished || after->bench.finished)
        judge_wholes(&sweeps, &benches);
    judge_policy(&(Judge){comparison, side_main_run(before), side_main_run(after)});
    judge_coverage(&sweeps);
    comparison_conclude(comparison);
    return true;
}

void compare_points(Comparison *comparison, Store *store, const Series *series, size_t before,
                    size_t after)
{
    assert(before < after && after < series->count);
    Run *was = series->points[before].run, *is = series->points[after].run;
    store_load_inputs(store, was);
    store_load_inputs(store, is);
    Comparison all = {.policy = comparison->policy};
    const Judge judge = {&all, was, is};
    Error error;
    if (series->kind == RUN_BENCH ? !compare_benches(&judge, store, store, &error)
                                  : !compare_sweeps(&judge, store, store, series, &error))
        JUDGE_ADD(&judge, CHANGE_INCONCLUSIVE, NULL, NULL, "%s", error.message);
    judge_machine(&judge);
    judge_policy(&judge);
    const Judge within = {.before = is, .after = is};
    for (Change *change = all.changes; change < all.changes + all.change_count; change++) {
        if ((change->name && !text_equal(change->name, series->name)) ||
            (change->body && !judge_same_path(&within, change->body, series->body)))
            continue;
        *APPEND(comparison->changes, comparison->change_count) = *change;
        *change = (Change){0};
    }
    comparison_free(&all);
    comparison_conclude(comparison);
}
