/* The rules that judge one run against another. Each judge_*.c holds those of one topic. */
#pragma once

#include <math.h>

#include "gate/comparison.h"
#include "gate/terms.h"
#include "store/benchmarks.h"
#include "store/results.h"

typedef struct Judge {
    Comparison *comparison;
    const Run *before, *after; /* of one kind; `before` has id 0 when there is none */
    Error *error;              /* empty, unless the store could not be read */
    double rescale; /* in judge_drift: from a measure of `before` to the size of `after` */
} Judge;

/* Adds a change with the effect that the policy gives it. */
#define JUDGE_ADD(judge, kind, name, body, ...)                                                    \
    comparison_add((judge)->comparison, kind,                                                      \
                   policy_effect(&(judge)->comparison->policy, kind, name), name, body,            \
                   __VA_ARGS__)

/* The same for a result, with the two worst values as its numbers. `before` may be NULL. */
#define JUDGE_WORST(judge, kind, before, after, ...)                                               \
    change_set_numbers(JUDGE_ADD(judge, kind, (after)->name, (after)->body, __VA_ARGS__),          \
                       (before) ? (before)->worst : NAN, (after)->worst, (after)->unit)

/* A measure is a share, and compares as a property that passes a limit of the whole. That is also
 * how release 0.1 stored it. */
static inline double compared_limit(const Result *result)
{
    return isnan(result->limit) ? 1 : result->limit;
}

static inline Verdict compared_verdict(Verdict verdict)
{
    return verdict == VERDICT_MEASURED ? VERDICT_PASS : verdict;
}

static inline bool judge_same_path(const Judge *judge, const char *before, const char *after)
{
    return run_same_path(judge->before, before, judge->after, after);
}

/* Whether the two runs measured it with other defaults and rules of ours. */
static inline bool judge_is_remeasured(const Judge *judge, const Result *result)
{
    return result->body ? judge->before->skin_edition != judge->after->skin_edition
                        : text_starts_with(result->name, "arm.blend.") &&
                              terms_are_first_recorded(judge->before, judge->after);
}

/* The policy that applies, against the one that the baseline was made under. */
void judge_policy(const Judge *judge);
/* Of `count` properties or benchmarks that the baseline lacks, out of `total`. `filter` narrowed
 * it, or is NULL. */
void judge_left_out(const Judge *judge, const char *filter, size_t count, size_t total);
/* The solver, the files read and the tolerance. */
void judge_setup(const Judge *judge);
/* What the solver declares. The other two say whether that has told why a property of the candidate
 * is now skipped, or has a higher limit. */
void judge_terms(const Judge *judge);
bool judge_terms_explain_skip(const Judge *judge, const Result *result);
bool judge_terms_explain_limit(const Judge *judge, const Result *result);
/* A body's thresholds, ranges and the like, which no result's limit need show. */
void judge_body_settings(const Judge *judge, const char *before, const char *after);
/* Whether the result's body, or else the solver's files or the rig, has changed. */
bool judge_tested_file_changed(const Judge *judge, const Result *result);

/* The results are summaries. The few rules that need examples or histograms load them. */
void judge_results(const Judge *judge, const ResultList *before, const ResultList *after);
/* Those that have expired, or that allow more than in the baseline. */
void judge_waivers(const Judge *judge);
/* Those that are not as they ship. */
void judge_staged(const Judge *judge);
/* Of two results that are within their limits. */
void judge_drift(const Judge *runs, Result *before, Result *after);
/* From the two runs' records. */
void judge_moved(const Judge *judge, const ResultList *results_before,
                 const ResultList *results_after);
/* `after` has its samples. */
void judge_benchmarks(const Judge *judge, const BenchList *before, const BenchList *after);
