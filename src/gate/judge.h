/* The rules that judge one run against another. Each judge_*.c holds those of one topic. */
#pragma once

#include <math.h>

#include "gate/comparison.h"
#include "store/benchmarks.h"

typedef struct Judge {
    Comparison *comparison;
    const Run *before, *after; /* of one kind; `before` has id 0 when there is none */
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

/* Whether the baseline's path and the candidate's name one place in their checkouts. NULL equals
 * only NULL. */
bool judge_same_path(const Judge *judge, const char *before, const char *after);

/* The policy that applies, against the one that the baseline was made under. */
void judge_policy(const Judge *judge);
/* Of `count` properties or benchmarks that the baseline lacks, out of `total`. */
void judge_left_out(const Judge *judge, size_t count, size_t total);
/* The solver, the files read and the tolerance. */
void judge_setup(const Judge *judge);
/* A body's thresholds, ranges and the like, which no result's limit need show. */
void judge_body_settings(const Judge *judge, const char *before, const char *after);
/* Whether the result's body, or else the solver's files or the rig, has changed. */
bool judge_tested_file_changed(const Judge *judge, const Result *result);

void judge_results(const Judge *judge, const ResultList *before, const ResultList *after);
/* Those that have expired, or that allow more than in the baseline. */
void judge_waivers(const Judge *judge);
/* Of two results that are within their limits, with histograms and examples. */
void judge_drift(const Judge *judge, const Result *before, const Result *after);
/* `after` has its samples. */
void judge_benchmarks(const Judge *judge, const BenchList *before, const BenchList *after);
