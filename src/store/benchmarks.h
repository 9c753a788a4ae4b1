/* Benchmarks in the store. `rigproof bench` makes a run of its own, of kind RUN_BENCH, which has
 * these in place of results. */
#pragma once

#include "store/runs.h"

typedef enum BenchVerdict {
    BENCH_TIMED, /* measured, with nothing to pair it with */
    BENCH_SLOWER,
    BENCH_FASTER,
    BENCH_SAME,
    BENCH_UNSURE,
    BENCH_SKIP, /* the subject lacks the operation */
    BENCH_FAIL, /* it crashed, hung or answered wrongly */
} BenchVerdict;

const char *bench_verdict_name(BenchVerdict verdict);

typedef enum BenchSide { SIDE_THIS, SIDE_OTHER } BenchSide;

/* Kept in the order taken: by process, then by round. A round has one sample of each side. */
typedef struct BenchSample {
    int process, round;
    BenchSide side;
    int64_t iterations;
    double wall_ns, cpu_ns; /* of all the iterations */
    double counted_ns;      /* the wall time less what was spent queueing for a core */
    double calibration_ns;  /* one step of the calibration loop, timed just after */
} BenchSample;

typedef struct TimingLevel {
    double relative; /* calibration steps an operation: what a trend should follow */
    double spread;   /* the standard deviation of its logarithm between processes */
    int processes;
} TimingLevel;

typedef struct TimingComparison {
    BenchVerdict verdict;
    double ratio, low, high; /* this time over the other's, and its interval; NaN when unknown */
} TimingComparison;

/* Owns its text and its samples. */
typedef struct BenchResult {
    char *name, *claim;
    char *workload; /* names the inputs; times of different workloads do not compare */
    char *reason;   /* for the verdict, when the numbers do not show it; or NULL */
    double ns_per_op, other_ns_per_op; /* NaN when not measured */
    TimingLevel level;
    TimingComparison paired; /* its verdict is the benchmark's, paired or not */
    BenchSample *samples;
    size_t sample_count;
} BenchResult;

typedef struct BenchList {
    BenchResult *results;
    size_t count;
} BenchList;

typedef struct BenchCounts {
    size_t of[BENCH_FAIL + 1];
} BenchCounts;

BenchCounts bench_list_count(const BenchList *list);
bool bench_was_timed(const BenchResult *result);
/* Or NULL. */
const BenchResult *bench_list_find(const BenchList *list, const char *name);
void bench_list_free(BenchList *list);

/* What the run was paired with, or NULL. */
const RunInput *bench_opponent(const Run *run);

/* Like spool_finish_run. */
bool store_finish_bench_run(Store *store, Run *run, const BenchList *list, Error *error);
/* The recency of the first run in which a benchmark failed or was slower; INT64_MAX for none. */
int64_t store_first_bench_fault(Store *store);
/* Samples are read only of those that were paired. */
bool store_load_benchmarks(Store *store, int64_t run_id, bool with_samples, BenchList *list,
                           Error *error);
