#include "run/bench_session.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "config/config.h"
#include "harness/timer_worker.h"
#include "os/clock.h"
#include "os/machine.h"

enum {
    FEWEST_PROCESSES = 6,
    UNPAIRED_PROCESSES = 12,
    MOST_PROCESSES = 400,
    FEWEST_ROUNDS = 4,
    MOST_ROUNDS = 24,
    WARM_UPS = 3,
    MOST_PADDING_BYTES = 1 << 16,
};
/* Well inside a scheduler's slice, so that most samples are never interrupted, and the two of a
 * round see the same machine. */
static const double SAMPLE_NS = 4e5;
/* What the rounds of a slow benchmark aim for, in each pair of processes. */
static const double ROUNDS_NS = 1e8;
/* For our own code, which is slow under a sanitizer. */
static const double OWN_PATIENCE_S = 120;

typedef struct Sampler {
    const Session *session;
    const Benchmark *benchmark;
    BenchResult *result;
    Random random;
    int side_count;
    TimerWorker workers[2];
    int64_t passes[2]; /* in a sample; 0 until chosen */
    int rounds;
    Error error;
} Sampler;

/* Gives false, since the sampling cannot go on as it is. */
static bool conclude(Sampler *sampler, BenchVerdict verdict, const char *lead, const char *cause)
{
    BenchResult *result = sampler->result;
    free(result->reason);
    result->reason = text_format("%s%s", lead, cause);
    result->paired.verdict = verdict;
    return false;
}

static bool fail_side(Sampler *sampler, int side)
{
    const char *cause = sampler->error.message;
    if (sampler->error.kind == ERROR_TROUBLE)
        return conclude(sampler, BENCH_UNSURE, "", cause);
    if (side == SIDE_THIS)
        return conclude(sampler, BENCH_FAIL, "", cause);
    return conclude(sampler, BENCH_UNSURE, "not compared: the other side failed: ", cause);
}

/* Each gets its own padding: ASLR moves a heap by whole pages, and would leave a longer path's
 * effect on alignment the same in every process. */
static bool start_workers(Sampler *sampler)
{
    const Session *session = sampler->session;
    int first = (int)random_below(&sampler->random, (uint32_t)sampler->side_count);
    for (int i = 0; i < sampler->side_count; i++) {
        int side = first ^ i, padding = (int)random_below(&sampler->random, MOST_PADDING_BYTES);
        const TimedSide *timed = &session->sides[side];
        bool has_solver = config_json_starts_solver(timed->setup);
        double patience_s =
            sampler->benchmark->needs && has_solver ? session->timeout_s : OWN_PATIENCE_S;
        if (!timer_worker_start(&sampler->workers[side], timed->program, sampler->benchmark->name,
                                timed->setup, padding, patience_s, &sampler->error))
            return fail_side(sampler, side);
    }
    return true;
}

static bool time_side(Sampler *sampler, int side, int64_t passes, Timing *timing)
{
    return timer_worker_time(&sampler->workers[side], passes, timing, &sampler->error) ||
           fail_side(sampler, side);
}

static bool check_side(Sampler *sampler, int side)
{
    return timer_worker_check(&sampler->workers[side], &sampler->error) || fail_side(sampler, side);
}

/* Sides of like speed get the same count, so that what a sample costs to begin cancels out. */
static void choose_counts(Sampler *sampler, const double pass_ns[2])
{
    double slowest_ns = fmax(pass_ns[0], pass_ns[sampler->side_count - 1]), round_ns = 0;
    for (int side = 0; side < sampler->side_count; side++) {
        double ns = slowest_ns < 4 * pass_ns[side] ? slowest_ns : pass_ns[side];
        sampler->passes[side] = (int64_t)fmin(ceil(SAMPLE_NS / ns), TIMER_MOST_PASSES);
        round_ns += (double)sampler->passes[side] * pass_ns[side];
    }
    sampler->rounds = 2 * (int)(fmax(FEWEST_ROUNDS, fmin(MOST_ROUNDS, ROUNDS_NS / round_ns)) / 2);
}

static bool warm_up(Sampler *sampler)
{
    double pass_ns[2] = {INFINITY, INFINITY};
    int count = sampler->rounds == FEWEST_ROUNDS ? 1 : WARM_UPS;
    int first = (int)random_below(&sampler->random, (uint32_t)sampler->side_count);
    for (int i = 0; i < count * sampler->side_count; i++) {
        int side = (first + i) % sampler->side_count;
        int64_t passes = sampler->rounds ? sampler->passes[side] : 1;
        Timing timing;
        if (!time_side(sampler, side, passes, &timing) ||
            (i < sampler->side_count && !check_side(sampler, side)))
            return false;
        pass_ns[side] = fmin(pass_ns[side], timing.counted_ns / (double)passes);
    }
    if (!sampler->rounds)
        choose_counts(sampler, pass_ns);
    return true;
}

/* Of every two rounds each side leads one, and chance says which. */
static bool take_samples(Sampler *sampler, int process)
{
    BenchResult *result = sampler->result;
    Timing timing;
    int first = 0;
    for (int round = 0; round < sampler->rounds; round++) {
        if (sampler->side_count == 2)
            first = round % 2 ? !first : (int)random_below(&sampler->random, 2);
        for (int i = 0; i < sampler->side_count; i++) {
            int side = first ^ i;
            if (!time_side(sampler, side, sampler->passes[side], &timing))
                return false;
            *APPEND(result->samples, result->sample_count) = (BenchSample){
                process,        round,         (BenchSide)side,   timing.iterations,
                timing.wall_ns, timing.cpu_ns, timing.counted_ns, timing.calibration_ns};
        }
    }
    for (int side = 0; side < sampler->side_count; side++)
        if (!check_side(sampler, side))
            return false;
    return true;
}

static bool sides_fit(Sampler *sampler)
{
    const TimerWorker *ours = &sampler->workers[SIDE_THIS], *other = &sampler->workers[SIDE_OTHER];
    bool paired = sampler->side_count == 2;
    free(sampler->result->workload);
    sampler->result->workload = text_copy(ours->workload);
    if (ours->skip[0] && paired && !other->skip[0])
        return conclude(sampler, BENCH_FAIL, "the other side has it, but here ", ours->skip);
    if (ours->skip[0])
        return conclude(sampler, BENCH_SKIP, "", ours->skip);
    if (paired && other->skip[0])
        return conclude(sampler, BENCH_TIMED, "not compared: on the other side, ", other->skip);
    if (paired && !text_equal(ours->workload, other->workload)) {
        char both[256];
        text_put(both, sizeof both, "'%s' and '%s'", ours->workload, other->workload);
        return conclude(sampler, BENCH_UNSURE, "not compared: the workloads differ, ", both);
    }
    return true;
}

/* Two cores of one machine can differ by more than any regression, so all share one. */
static bool run_processes(Sampler *sampler, int process)
{
    machine_pin_core();
    bool ok = start_workers(sampler) && sides_fit(sampler) && warm_up(sampler) &&
              take_samples(sampler, process);
    for (int side = 0; side < sampler->side_count; side++)
        timer_worker_stop(&sampler->workers[side]);
    machine_unpin_core();
    return ok;
}

static bool has_enough(const Sampler *sampler, int processes, double spent_s)
{
    const BenchResult *result = sampler->result;
    if (processes < FEWEST_PROCESSES)
        return false;
    if (spent_s >= sampler->session->budget_s)
        return true;
    if (sampler->side_count == 1)
        return processes == UNPAIRED_PROCESSES;
    return processes == MOST_PROCESSES ||
           timing_may_stop(result->samples, result->sample_count, sampler->session->policy);
}

static bool sample_processes(const Session *session, const Benchmark *benchmark, int side_count,
                             BenchResult *result)
{
    double start_s = clock_now_s();
    Sampler sampler = {session, benchmark, result,
                       random_stream((uint64_t)clock_now_ns(), (uint64_t)clock_cpu_ns()),
                       side_count};
    for (int process = 0; !has_enough(&sampler, process, clock_now_s() - start_s); process++) {
        if (run_processes(&sampler, process))
            continue;
        free(result->samples);
        result->samples = NULL;
        result->sample_count = 0;
        return false;
    }
    return true;
}

void session_measure(const Session *session, const Benchmark *benchmark, BenchResult *result)
{
    *result = (BenchResult){.name = text_copy(benchmark->name),
                            .claim = text_copy(benchmark->claim),
                            .workload = text_copy(""),
                            .paired = {BENCH_TIMED, NAN, NAN, NAN}};
    if (session->sides[SIDE_OTHER].program && sample_processes(session, benchmark, 2, result))
        result->paired =
            timing_compare_paired(result->samples, result->sample_count, session->policy);
    else if (result->paired.verdict != BENCH_FAIL && result->paired.verdict != BENCH_SKIP)
        sample_processes(session, benchmark, 1, result);
    if (result->paired.verdict == BENCH_UNSURE && !result->reason)
        result->reason = text_copy("too noisy, or too near the limit, to tell; raise --budget");
    result->ns_per_op = timing_ns_per_op(result->samples, result->sample_count, SIDE_THIS);
    result->other_ns_per_op = timing_ns_per_op(result->samples, result->sample_count, SIDE_OTHER);
    result->level = timing_level(result->samples, result->sample_count);
}
