/* What a sweep found about one check. It owns its text, and is what the store keeps. */
#pragma once

#include "base/json.h"
#include "harness/explanation.h"
#include "harness/histogram.h"
#include "harness/named_case.h"
#include "harness/peaks.h"

typedef enum Verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_INCONCLUSIVE,
    VERDICT_SKIP,
    VERDICT_WAIVED,
    VERDICT_MEASURED, /* every case gave a number, and there is no limit to judge it by */
    VERDICT_STAGED,   /* work in progress fails, and blocks nothing */
    VERDICT_COUNT,
} Verdict;

/* For programs and the store, which know five verdicts: a measure is not judged, so it is "skip",
 * and a staged failure is "waived". */
const char *verdict_name(Verdict verdict);
/* For people: those are "measured" and "staged". */
const char *verdict_word(Verdict verdict);
/* Whether there is a failure that blocks nothing. */
bool verdict_is_excused(Verdict verdict);
/* An unknown name is inconclusive. */
Verdict verdict_from_name(const char *name);

typedef enum ExampleRole { ROLE_WORST, ROLE_SIMPLEST, ROLE_REMEMBERED } ExampleRole;

const char *example_role_name(ExampleRole role);

/* A case that is kept whole. */
typedef struct Example {
    int64_t id; /* in the store; what `replay` takes */
    ExampleRole role;
    int64_t number; /* in the sweep; -1 for a remembered input, or a worst that shrinking found */
    double value;
    bool failed;
    bool flaky;    /* it failed in the sweep, but not alone in a new process */
    char *message; /* or NULL */
    cJSON *input;
    Explanation explanation;
} Example;

typedef struct SampledCase {
    int64_t number;
    double value;
    double at[3];
} SampledCase;

typedef struct Counts {
    int64_t cases; /* that ran, the discarded ones included */
    int64_t failures, discards, warnings;
    int64_t events;                          /* cases that measured above zero, for a rate */
    int64_t remembered, remembered_failures; /* earlier failures tried again, counted apart */
} Counts;

/* The blocks that a shard ran in one wave of the sweep. */
typedef struct Wave {
    int64_t end; /* the first case after the wave */
    Counts counts;
    int64_t breaks;
    bool hung;
    Histogram *histogram;
} Wave;

/* What merging needs to know of a shard's result. A shard does not see the breakdowns in the
 * others, so it may run waves that the whole sweep would not have; merging takes those out. */
typedef struct Share {
    int64_t budget; /* cases over all shards */
    int64_t warning_at;
    bool given_up;
    Wave *waves; /* in order */
    size_t wave_count;
} Share;

/* What another run can be compared on. A rate has none. */
typedef struct CasePeaks {
    bool is_fixed; /* its cases are the same under any seed, so it has no peaks */
    Peaks own;
    Peaks reference;         /* see REFERENCE_SEED; they count toward nothing else */
    int64_t reference_cases; /* how many of that seed's first cases those cover */
    uint64_t revisited; /* the input_hash of the baseline's worst case, if that was at hand; or 0 */
    double revisited_value; /* what it measures now, as a Peak's value */
} CasePeaks;

typedef struct Result {
    int64_t id; /* in the store */
    char *name, *claim, *unit;
    char *body, *plot; /* or NULL */
    double limit;      /* NaN for a measure */
    bool is_rate;
    bool is_measure; /* while it is judged; any other limit that is NaN fails */
    Verdict verdict;
    char *reason;  /* for the verdict, when the numbers do not show it; or NULL */
    char *warning; /* the first one, or NULL */
    Counts counts;
    double worst;         /* the largest measure, or the rate; NaN when there is no number */
    Histogram *histogram; /* NULL when it was not loaded */
    SampledCase *samples; /* spread evenly over the sweep, in order */
    size_t sample_count;
    Example *examples; /* within a role, the worst first */
    size_t example_count;
    CasePeaks peaks;
    NamedCases named; /* each that failed or warned has an example */
    Text symptoms;    /* of a body; see trial_report_symptoms. Those of named cases come first */
    Share *share;     /* NULL unless a shard made it */
} Result;

typedef struct ResultList {
    Result *results;
    size_t count;
} ResultList;

void example_free(Example *example);
/* Of a named case that is not the worst, which `replay` tells in full. */
void example_keep_only_pictures(Example *example);
void result_free(Result *result);
void result_list_free(ResultList *list);

void result_set_reason(Result *result, Verdict verdict, const char *format, ...) PRINTF_LIKE(3);
/* Sets the verdict, its reason and the worst value from the counts and the examples. */
void result_judge(Result *result);
/* Two reasons for a skip that do not mean that the property does not apply. */
#define LEFT_OUT_REASON "it is left out by --skip, or by the config's \"skip\""
#define OTHER_SHARD_REASON "its cases are in other shards"
bool result_is_left_out(const Result *result);
/* Whether a case failed, of the sweep or a remembered one. */
bool result_has_failures(const Result *result);
/* Some of its work was lost to trouble. It is inconclusive, unless a case did fail. */
void result_note_trouble(Result *result, const char *cause);
/* The cause, if that made it inconclusive; or NULL. */
const char *result_trouble(const Result *result);
/* The first example in that role, or NULL. */
Example *result_example(const Result *result, ExampleRole role);
/* The example that `worst` comes from: a remembered one when only that failed. Or NULL. */
Example *result_worst_example(const Result *result);
/* The same if it failed or counts toward a rate that is too high, and so is worth a replay. */
Example *result_failed_example(const Result *result);
/* Takes an example that is worse than all the others of its role. */
void result_prepend_example(Result *result, Example example);
/* Whether it is a rate above its limit, with no case that failed outright. */
bool result_is_high_rate(const Result *result);
/* What is shown beside the worst: the simplest, or another that counts toward a rate. Or NULL. */
Example *result_second_example(const Result *result);
/* The named case that the example is, or NULL. */
NamedCase *result_named_case(const Result *result, const Example *example);
/* Whether it is a named case that failed or warned, and so is kept though it is not the worst. */
bool result_example_is_at_fault(const Result *result, const Example *example);
/* The examples whose symptoms it gathers, the worst first, as a new array that ends in NULL. */
Example **result_diagnosed_examples(const Result *result);
/* Appends the example's symptoms. */
void result_add_symptoms(Result *result, const Example *example, const char *lines, size_t length);
/* Or NULL. */
const Result *result_list_find(const ResultList *list, const char *name, const char *body);

/* Starts as {0}. */
typedef struct VerdictCounts {
    size_t of[VERDICT_COUNT];
} VerdictCounts;

void verdict_counts_add(VerdictCounts *counts, const ResultList *list);
/* Fails if any result does. It passes only if something was measured and nothing is in doubt. */
Verdict verdict_counts_judge(const VerdictCounts *counts);
Verdict result_list_verdict(const ResultList *list);
