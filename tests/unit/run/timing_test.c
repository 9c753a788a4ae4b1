#include <criterion/criterion.h>
#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/stats.h"
#include "run/timing.h"

enum { ROUNDS = 8, MOST_PAIRS = 100 };
static const TimingPolicy ONE = {DEFAULT_SLOWER_PERCENT, 1};

Test(stats, t_quantiles_match_the_tables)
{
    static const double rows[][3] = {{0.025, 1, 12.706}, {0.025, 2, 4.303}, {0.005, 5, 4.032},
                                     {0.001, 10, 4.144}, {0.05, 30, 1.697}, {0.0005, 120, 3.373}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_float_eq(stats_t_quantile(rows[i][0], (int)rows[i][1]), rows[i][2], 1e-3);
}

Test(stats, middles_ignore_outliers)
{
    double values[] = {900, 2, 4, -50, 3, 7, 1, 8};
    cr_expect_eq(stats_median(values, 8), 3.5);
    cr_expect_eq(stats_midmean(values, 8), 4);
    cr_expect(isnan(stats_median(values, 0)));
    /* Winsorised they are 1 1 2 3 4 7 8 8, whose squares about the mean sum to 63.5. */
    Estimate trimmed = stats_trimmed_mean(values, 8, 1);
    cr_expect_float_eq(trimmed.mean, 25.0 / 6, 1e-12);
    cr_expect_float_eq(trimmed.error, sqrt(63.5 / 30), 1e-12);
    cr_expect_eq(trimmed.degrees, 5);
}

/* Noises are standard deviations of logarithms. */
typedef struct Machine {
    double ratio;
    double process_noise, sample_noise, drift;
    double stall; /* multiplies one sample of this side in each process; 0 for none */
} Machine;

static double noise(Random *random, double deviation)
{
    double radius = sqrt(-2 * log(1 - random_unit(random)));
    return exp(deviation * radius * cos(2 * M_PI * random_unit(random)));
}

static void add_pair(BenchSample *samples, int process, Machine machine, Random *random)
{
    double ns[2] = {machine.ratio * noise(random, machine.process_noise)};
    ns[SIDE_OTHER] = noise(random, machine.process_noise);
    for (int round = 0; round < ROUNDS; round++) {
        double speed = 1000 * noise(random, machine.drift);
        int first = (int)random_below(random, 2);
        for (int i = 0; i < 2; i++) {
            BenchSide side = (BenchSide)(first ^ i);
            int64_t iterations = side == SIDE_THIS ? 10 : 30;
            double each_ns = ns[side] * speed * noise(random, machine.sample_noise);
            if (machine.stall > 0 && side == SIDE_THIS && round == 3)
                each_ns *= machine.stall;
            *samples++ = (BenchSample){
                process,    round, side, iterations, .counted_ns = each_ns * (double)iterations,
                speed / 100};
        }
    }
}

/* As a session does: it asks after every pair. */
static TimingComparison compare(Machine machine, TimingPolicy policy, int most_pairs, uint64_t seed)
{
    static BenchSample samples[MOST_PAIRS * ROUNDS * 2];
    Random random = random_stream(seed, 0);
    size_t count = 0;
    for (int pair = 0; pair < most_pairs && !timing_may_stop(samples, count, policy); pair++) {
        add_pair(samples + count, pair, machine, &random);
        count += (size_t)ROUNDS * 2;
    }
    return timing_compare_paired(samples, count, policy);
}

static int count_of(BenchVerdict verdict, Machine machine, int most_pairs, int tries)
{
    int count = 0;
    for (int i = 0; i < tries; i++)
        count += compare(machine, ONE, most_pairs, (uint64_t)i).verdict == verdict;
    return count;
}

/* With so much noise the size saves nothing, and samples taken as independent would fail most. */
Test(timing, looking_again_and_again_raises_few_false_alarms)
{
    cr_expect_leq(count_of(BENCH_SLOWER, (Machine){1, 0.2, 0.01, 0.3}, 50, 1000), 10);
}

Test(timing, changes_are_found_under_drift)
{
    cr_expect_geq(count_of(BENCH_SLOWER, (Machine){1.05, 0.015, 0.03, 0.4}, MOST_PAIRS, 100), 98);
    cr_expect_eq(count_of(BENCH_FASTER, (Machine){0.8, 0.015, 0.03, 0.4}, MOST_PAIRS, 50), 50);
    cr_expect_geq(count_of(BENCH_SAME, (Machine){1, 0.015, 0.03, 0.4}, MOST_PAIRS, 100), 98);
    TimingComparison found = compare((Machine){1.2, 0.005, 0.01, 0.4}, ONE, MOST_PAIRS, 1);
    cr_expect(found.low < 1.2 && 1.2 < found.high && found.high < 1.3);
}

Test(timing, a_verdict_needs_size_as_well_as_significance)
{
    Machine small = {1.015, 0.0005, 0.0005};
    TimingComparison found = compare(small, ONE, MOST_PAIRS, 1);
    cr_expect_gt(found.low, 1);
    cr_expect_eq(found.verdict, BENCH_SAME);
    cr_expect_eq(compare(small, (TimingPolicy){1, 1}, MOST_PAIRS, 1).verdict, BENCH_SLOWER);
}

Test(timing, noise_or_too_few_processes_is_unsure)
{
    cr_expect_geq(count_of(BENCH_UNSURE, (Machine){1.05, 0.3, 0.1}, 6, 50), 49);
    cr_expect_eq(compare((Machine){2, 0.001}, ONE, 3, 1).verdict, BENCH_UNSURE);
    cr_expect_eq(timing_compare_paired(NULL, 0, ONE).verdict, BENCH_UNSURE);
}

Test(timing, more_benchmarks_widen_the_interval)
{
    Machine machine = {1, 0.02, 0.02};
    TimingComparison alone = compare(machine, ONE, 6, 1);
    TimingComparison among = compare(machine, (TimingPolicy){DEFAULT_SLOWER_PERCENT, 20}, 6, 1);
    cr_expect_eq(alone.ratio, among.ratio);
    cr_expect_gt(log(among.high / among.low), 1.5 * log(alone.high / alone.low));
}

Test(timing, a_rare_stall_is_slower)
{
    TimingComparison found = compare((Machine){1, 0.005, 0.01, .stall = 5}, ONE, MOST_PAIRS, 1);
    cr_expect_eq(found.verdict, BENCH_SLOWER);
    cr_expect_float_eq(found.ratio, (ROUNDS + 4.0) / ROUNDS, 0.05);
}

static BenchResult stored(Machine machine, double slowness, uint64_t seed)
{
    BenchSample samples[12 * ROUNDS * 2];
    Random random = random_stream(seed, 0);
    for (int i = 0; i < 12; i++)
        add_pair(samples + (size_t)i * ROUNDS * 2, i, machine, &random);
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i].counted_ns *= slowness;
        samples[i].calibration_ns *= slowness;
    }
    return (BenchResult){.workload = "inputs 1",
                         .ns_per_op = timing_ns_per_op(samples, COUNT_OF(samples), SIDE_THIS),
                         .level = timing_level(samples, COUNT_OF(samples))};
}

static BenchVerdict stored_verdict(BenchResult base, BenchResult run)
{
    return timing_compare_stored(&base, &run, ONE).verdict;
}

Test(timing, stored_runs_barely_apart_do_not_block)
{
    BenchResult base = {.workload = "inputs 1", .ns_per_op = 100, .level = {1, 0.03, 6}};
    BenchResult run = base;
    run.level.relative = 1.13;
    run.ns_per_op *= 1.13;
    cr_expect_gt(timing_compare_stored(&base, &run, ONE).low, 1);
    cr_expect_eq(stored_verdict(base, run), BENCH_UNSURE);
    run.level.relative = 1.3;
    run.ns_per_op = 1.3 * base.ns_per_op;
    cr_expect_eq(stored_verdict(base, run), BENCH_SLOWER);
}

/* An unchanged build has been seen to do the first on a shared machine. */
Test(timing, calm_runs_at_two_levels_do_not_block)
{
    BenchResult base = {.workload = "inputs 1", .ns_per_op = 100, .level = {1, 0.02, 6}};
    BenchResult run = {.workload = "inputs 1", .ns_per_op = 118, .level = {1.18, 0.02, 6}};
    cr_expect_eq(stored_verdict(base, run), BENCH_UNSURE);
    cr_expect_eq(stored_verdict(run, base), BENCH_UNSURE);
    base.level.spread = run.level.spread = 0.003;
    cr_expect_eq(stored_verdict(base, run), BENCH_SLOWER);
}

Test(timing, stored_runs_compare_through_the_calibration_loop)
{
    Machine quiet = {1, 0.003, 0.01}, slower = {1.1, 0.003, 0.01}, noisy = {1.1, 0.1, 0.01};
    BenchResult base = stored(quiet, 1, 1), drifted = stored(quiet, 2, 2);
    cr_expect_float_eq(base.level.relative, 100, 1);
    cr_expect_eq(stored_verdict(base, stored(quiet, 1, 2)), BENCH_SAME);
    cr_expect_eq(stored_verdict(base, stored(slower, 1, 2)), BENCH_SLOWER);
    cr_expect_eq(stored_verdict(stored(slower, 1, 2), base), BENCH_FASTER);
    cr_expect_eq(stored_verdict(base, stored(noisy, 1, 2)), BENCH_UNSURE);
    cr_expect_eq(stored_verdict(base, drifted), BENCH_UNSURE);
    cr_expect_float_eq(timing_compare_stored(&base, &drifted, ONE).ratio, 1, 0.01);
    BenchResult other_inputs = stored(slower, 1, 2);
    other_inputs.workload = "inputs 2";
    cr_expect_eq(stored_verdict(base, other_inputs), BENCH_UNSURE);
}
