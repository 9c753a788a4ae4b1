/* Speed. A paired verdict decides where there is one; otherwise the stored times of one machine. */
#include <math.h>

#include "gate/judge.h"
#include "run/origin.h"
#include "run/timing.h"

static void add_timing(const Judge *judge, const BenchResult *result, TimingComparison timing,
                       double before_ns, const char *other)
{
    judge->comparison->benchmarks += !isnan(timing.low);
    if (timing.verdict == BENCH_SAME)
        return;
    ChangeKind kind = timing.verdict == BENCH_SLOWER   ? CHANGE_SLOWER
                      : timing.verdict == BENCH_FASTER ? CHANGE_FASTER
                                                       : CHANGE_UNSURE;
    Change *change =
        isnan(timing.low)
            ? JUDGE_ADD(judge, kind, result->name, NULL,
                        "not compared with %s: the workloads differ, or too few processes ran",
                        other)
            : JUDGE_ADD(judge, kind, result->name, NULL,
                        "it takes %.3f times as long as %s (%.3f to %.3f)", timing.ratio, other,
                        timing.low, timing.high);
    change_set_numbers(change, before_ns, result->ns_per_op, "ns");
}

/* `before` may be NULL. */
static void judge_speed(const Judge *judge, const BenchResult *before, const BenchResult *after,
                        TimingPolicy policy)
{
    if (after->other_ns_per_op > 0) {
        /* Judged again, since a flag may have given the bench a laxer size than the policy's. */
        TimingComparison timing =
            after->paired.verdict == BENCH_SLOWER
                ? after->paired
                : timing_compare_paired(after->samples, after->sample_count, policy);
        add_timing(judge, after, timing, after->other_ns_per_op, "the side it was paired with");
        return;
    }
    bool has_baseline = before && bench_was_timed(before);
    if (after->paired.verdict == BENCH_UNSURE)
        JUDGE_ADD(judge, CHANGE_UNSURE, after->name, NULL, "%s",
                  after->reason ? after->reason : "it could not be paired");
    if (has_baseline && text_equal(judge->before->machine, judge->after->machine))
        add_timing(judge, after, timing_compare_stored(before, after, policy), before->ns_per_op,
                   "the baseline");
    else if (!has_baseline && after->paired.verdict != BENCH_UNSURE)
        JUDGE_ADD(judge, CHANGE_ADDED, after->name, NULL, "the baseline did not time it");
}

static bool times_a_solver(const BenchList *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (!text_starts_with(list->results[i].name, "bench.skin."))
            return true;
    return false;
}

static void judge_timed_subject(const Judge *judge)
{
    const Run *sweep = &judge->comparison->candidate.sweep;
    if (text_equal(judge->after->subject_kind, "builtin") &&
        (text_equal(sweep->subject_kind, "library") || text_equal(sweep->subject_kind, "process")))
        JUDGE_ADD(judge, CHANGE_SUBJECT, NULL, NULL,
                  "'%s' was checked, but the built-in solver was timed; name yours in the config",
                  sweep->subject_name);
}

/* A solver is as fast as itself, whatever it has become. Another rigproof loads the same one. */
static void judge_opponent(const Judge *judge)
{
    const Run *run = judge->after;
    const RunInput *subject = run_find_input(run, "subject", NULL), *other = bench_opponent(run);
    const char *own = subject ? subject->path : json_string_or(run->config, "subject_cmd", NULL);
    if (!own || !other)
        return;
    if (run_same_path(run, own, run, other->path) || text_equal(other->kind, "against_program"))
        JUDGE_ADD(judge, CHANGE_INCONCLUSIVE, NULL, NULL,
                  "the solver was paired with itself; give --against the baseline's build of "
                  "the solver");
    else if (subject && text_equal(subject->hash, other->hash))
        comparison_note(judge->comparison, "The solver was paired with an identical file, %s.",
                        other->path);
}

void judge_benchmarks(const Judge *judge, const BenchList *before, const BenchList *after)
{
    if (times_a_solver(after)) {
        judge_timed_subject(judge);
        judge_opponent(judge);
    }
    TimingPolicy policy = {judge->comparison->policy.slower_percent, after->count};
    size_t left_out = 0;
    for (size_t i = 0; i < after->count; i++) {
        const BenchResult *is = &after->results[i], *was = bench_list_find(before, is->name);
        const char *reason = is->reason ? is->reason : "no reason was recorded";
        left_out += !was && is->paired.verdict == BENCH_TIMED;
        bool had_failed = was && was->paired.verdict == BENCH_FAIL;
        if (is->paired.verdict == BENCH_FAIL)
            JUDGE_ADD(judge, had_failed ? CHANGE_STILL_FAILING : CHANGE_NEW_FAILURE, is->name, NULL,
                      "%s", reason);
        else if (bench_was_timed(is))
            judge_speed(judge, was, is, policy);
        else if (was && was->paired.verdict != BENCH_SKIP)
            JUDGE_ADD(judge, CHANGE_SKIPPED, is->name, NULL, "%s", reason);
    }
    judge_left_out(judge, origin_filter(judge->before, judge->after), left_out, after->count);
    for (size_t i = 0; i < before->count; i++) {
        const BenchResult *was = &before->results[i];
        if (was->paired.verdict != BENCH_SKIP && !bench_list_find(after, was->name))
            JUDGE_ADD(judge, CHANGE_MISSING, was->name, NULL,
                      "the baseline timed it, and the candidate did not");
    }
}
