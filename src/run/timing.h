/* Verdicts on timings. Samples of one process share its memory layout and its moment, so each
 * process (or pair of them) counts as one observation, however many samples it gave. */
#pragma once

#include "config/policy.h"
#include "store/benchmarks.h"

typedef struct TimingPolicy {
    double slower_percent; /* the least change that counts */
    size_t benchmarks;     /* judged together: they share one chance of a false alarm */
} TimingPolicy;

/* Two builds or subjects, from interleaved samples of both sides. */
TimingComparison timing_compare_paired(const BenchSample *samples, size_t count,
                                       TimingPolicy policy);
/* Whether more pairs of processes would be wasted. It may be asked after each pair: the interval
 * above is wide enough for that. */
bool timing_may_stop(const BenchSample *samples, size_t count, TimingPolicy policy);

/* This side's cost relative to the calibration loop. */
TimingLevel timing_level(const BenchSample *samples, size_t count);
/* One benchmark in two stored runs, which the caller has checked are of one machine. It needs no
 * samples. `unsure`, with NaN for numbers, when either was not timed or their workloads differ. */
TimingComparison timing_compare_stored(const BenchResult *base, const BenchResult *run,
                                       TimingPolicy policy);

/* The median over a side's samples; NaN when it has none. */
double timing_ns_per_op(const BenchSample *samples, size_t count, BenchSide side);
