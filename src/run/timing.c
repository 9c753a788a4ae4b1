#include "run/timing.h"

#include <math.h>

#include "base/memory.h"
#include "base/stats.h"

/* The chance that one command calls any unchanged benchmark slower. */
static const double FALSE_ALARM = 0.01;
/* The processes of one run share the machine's state of that minute, which the calibration loop
 * follows only in part. No number of processes averages that away. So a run's standard error is
 * at least its processes' spread, with a floor; and a share of whatever the loop corrects between
 * two runs is doubted too. */
static const double LEAST_DRIFT = 0.005, DOUBTED_SHARE = 0.25, STORED_SHARE = 0.1;
/* A shared machine has calm seconds at different levels, so a whole run can stray by more than its
 * processes differ. So its drift grows with any spread above the floor, up to a ceiling. */
static const double DRIFT_IN_SPREADS = 4, MOST_DRIFT = 0.04;
/* Stopping at the first verdict of many tries would multiply false alarms, so there are few tries
 * and they share the chance. One more share is for wherever the time runs out. */
static const int LOOKS[] = {6, 9, 14, 24, 48, 96};
/* Total times get this much of each share. When they look slower with the milder chance below,
 * nothing is called the same or faster. */
static const double SHARE_FOR_STALLS = 0.2, SUSPICION = 0.01;
enum { FEWEST_PROCESSES = 4 };

static const TimingComparison UNKNOWN = {BENCH_UNSURE, NAN, NAN, NAN};

static bool is_look(int pairs)
{
    for (size_t i = 0; i < COUNT_OF(LOOKS); i++)
        if (LOOKS[i] == pairs)
            return true;
    return false;
}

static double sample_ns_per_op(const BenchSample *sample)
{
    return sample->counted_ns / (double)sample->iterations;
}

static double tail_of(TimingPolicy policy)
{
    return FALSE_ALARM / (double)(policy.benchmarks ? policy.benchmarks : 1);
}

/* `change` and `margin` are logarithms of ratios. */
static TimingComparison judge(double change, double margin, TimingPolicy policy)
{
    if (!isfinite(change) || !isfinite(margin))
        return UNKNOWN;
    double size = log1p(policy.slower_percent / 100);
    BenchVerdict verdict = BENCH_UNSURE;
    if (fabs(change) > margin && fabs(change) >= size)
        verdict = change > 0 ? BENCH_SLOWER : BENCH_FASTER;
    else if (change + margin < size && margin < size)
        verdict = BENCH_SAME;
    return (TimingComparison){verdict, exp(change), exp(change - margin), exp(change + margin)};
}

/* Gives how many. */
static size_t side_times(const BenchSample *samples, size_t count, BenchSide side, double *values)
{
    size_t taken = 0;
    for (size_t i = 0; i < count; i++)
        if (samples[i].side == side)
            values[taken++] = sample_ns_per_op(&samples[i]);
    return taken;
}

/* The logarithm that stands for one process's samples, or NaN. `values` has room for them all. */
typedef double ProcessValue(const BenchSample *samples, size_t count, double *values);

static double usual_ratio(const BenchSample *samples, size_t count, double *values)
{
    size_t rounds = 0;
    for (const BenchSample *first = samples; first + 1 < samples + count; first++) {
        if (first[0].round != first[1].round || first[0].side == first[1].side)
            continue;
        double change = log(sample_ns_per_op(&first[0]) / sample_ns_per_op(&first[1]));
        values[rounds++] = first->side == SIDE_THIS ? change : -change;
    }
    return stats_midmean(values, rounds);
}

/* Noisier, but it sees a stall now and then, which the usual ratio leaves out. */
static double total_ratio(const BenchSample *samples, size_t count, double *values)
{
    double ours = stats_mean(values, side_times(samples, count, SIDE_THIS, values));
    return log(ours / stats_mean(values, side_times(samples, count, SIDE_OTHER, values)));
}

static double relative_cost(const BenchSample *samples, size_t count, double *values)
{
    size_t taken = 0;
    for (size_t i = 0; i < count; i++)
        if (samples[i].side == SIDE_THIS)
            values[taken++] = log(sample_ns_per_op(&samples[i]) / samples[i].calibration_ns);
    return stats_midmean(values, taken);
}

typedef struct Summary {
    double mean, error;
    int degrees, processes;
} Summary;

/* Now and then one process has an unlucky layout, and is 15% slower all its life. Once there are
 * enough, those at either end are left out. */
static Summary summarise(const BenchSample *samples, size_t count, ProcessValue *value_of)
{
    double *values = NEW(double, count), *processes = NEW(double, count);
    size_t taken = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && samples[end].process == samples[start].process)
            end++;
        processes[taken] = value_of(samples + start, end - start, values);
        taken += isfinite(processes[taken]) != 0;
    }
    Estimate estimate = stats_trimmed_mean(processes, taken, taken < 9 ? 0 : taken / 6);
    free(values);
    free(processes);
    return (Summary){estimate.mean, estimate.error, estimate.degrees, (int)taken};
}

static double margin_of(Summary summary, double tail)
{
    return stats_t_quantile(tail, summary.degrees) * summary.error;
}

TimingComparison timing_compare_paired(const BenchSample *samples, size_t count,
                                       TimingPolicy policy)
{
    Summary usual = summarise(samples, count, usual_ratio);
    if (usual.processes < FEWEST_PROCESSES)
        return (TimingComparison){BENCH_UNSURE, exp(usual.mean), NAN, NAN};
    size_t tries = COUNT_OF(LOOKS) + 1;
    double tail = tail_of(policy) / (double)tries;
    TimingComparison comparison =
        judge(usual.mean, margin_of(usual, tail * (1 - SHARE_FOR_STALLS)), policy);
    if (comparison.verdict == BENCH_SLOWER)
        return comparison;
    Summary total = summarise(samples, count, total_ratio);
    TimingComparison stalls = judge(total.mean, margin_of(total, tail * SHARE_FOR_STALLS), policy);
    bool is_suspect = total.mean - margin_of(total, SUSPICION) > log1p(policy.slower_percent / 100);
    return is_suspect || stalls.verdict == BENCH_SLOWER ? stalls : comparison;
}

/* A change that has only just passed the size may yet fall back under it. */
bool timing_may_stop(const BenchSample *samples, size_t count, TimingPolicy policy)
{
    if (!count || !is_look(samples[count - 1].process + 1))
        return false;
    TimingComparison now = timing_compare_paired(samples, count, policy);
    double half_margin = log(now.high / now.ratio) / 2;
    return now.verdict == BENCH_SAME ||
           (now.verdict != BENCH_UNSURE &&
            fabs(log(now.ratio)) - half_margin >= log1p(policy.slower_percent / 100));
}

TimingLevel timing_level(const BenchSample *samples, size_t count)
{
    Summary summary = summarise(samples, count, relative_cost);
    return (TimingLevel){exp(summary.mean), summary.error * sqrt(summary.processes),
                         summary.processes};
}

/* Welch's interval between two runs, in which `drift` and `doubt` are deviations that are known. */
static double stored_margin(TimingLevel a, TimingLevel b, double drift, double doubt, double tail)
{
    double of_a = a.spread * a.spread, of_b = b.spread * b.spread;
    double variance = of_a + of_b + 2 * drift * drift + doubt * doubt;
    double degrees =
        variance * variance / (of_a * of_a / (a.processes - 1) + of_b * of_b / (b.processes - 1));
    return stats_t_quantile(tail, (int)fmin(degrees, 200)) * sqrt(variance);
}

TimingComparison timing_compare_stored(const BenchResult *base, const BenchResult *run,
                                       TimingPolicy policy)
{
    TimingLevel a = base->level, b = run->level;
    if (!bench_was_timed(base) || !bench_was_timed(run) ||
        !text_equal(base->workload, run->workload) || a.processes < FEWEST_PROCESSES ||
        b.processes < FEWEST_PROCESSES)
        return UNKNOWN;
    double doubt = DOUBTED_SHARE * log(run->ns_per_op / b.relative / base->ns_per_op * a.relative);
    double change = log(b.relative / a.relative), tail = tail_of(policy);
    TimingComparison comparison =
        judge(change, stored_margin(a, b, LEAST_DRIFT, doubt, tail), policy);
    /* Paired runs stay far below their chance of a false alarm, but these use all of theirs. So
     * a change counts only when a wider interval lies wholly past the threshold. */
    double unrest = fmax(a.spread, b.spread) - LEAST_DRIFT;
    double drift = fmax(LEAST_DRIFT, fmin(DRIFT_IN_SPREADS * unrest, MOST_DRIFT));
    double strict = stored_margin(a, b, drift, doubt, tail * STORED_SHARE);
    if (comparison.verdict != BENCH_SAME &&
        fabs(change) - strict < log1p(policy.slower_percent / 100))
        comparison.verdict = BENCH_UNSURE;
    return comparison;
}

double timing_ns_per_op(const BenchSample *samples, size_t count, BenchSide side)
{
    double *values = NEW(double, count);
    double median = stats_median(values, side_times(samples, count, side, values));
    free(values);
    return median;
}
