#include "gate/bench_session.h"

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

typedef struct Match {
    const Session *session;
    const Benchmark *benchmark;
    BenchResult *result;
    Random random;
    int side_count;
    TimerWorker workers[2];
    int64_t passes[2]; /* in a sample; 0 until chosen */
    int rounds;
    BenchSide culprit;
    Error error;
} Match;

static bool blame(Match *match, int side)
{
    match->culprit = (BenchSide)side;
    return false;
}

/* Each gets its own padding: ASLR moves a heap by whole pages, and would leave a longer path's
 * effect on alignment the same in every process. */
static bool start_workers(Match *match)
{
    const Session *session = match->session;
    int first = (int)random_below(&match->random, (uint32_t)match->side_count);
    for (int i = 0; i < match->side_count; i++) {
        int side = first ^ i, padding = (int)random_below(&match->random, MOST_PADDING_BYTES);
        const Contender *contender = &session->sides[side];
        bool has_solver = config_json_starts_solver(contender->setup);
        double patience_s =
            match->benchmark->needs && has_solver ? session->timeout_s : OWN_PATIENCE_S;
        if (!timer_worker_start(&match->workers[side], contender->program, match->benchmark->name,
                                contender->setup, padding, patience_s, &match->error))
            return blame(match, side);
    }
    return true;
}

static bool time_side(Match *match, int side, int64_t passes, Timing *timing)
{
    return timer_worker_time(&match->workers[side], passes, timing, &match->error) ||
           blame(match, side);
}

static bool check_side(Match *match, int side)
{
    return timer_worker_check(&match->workers[side], &match->error) || blame(match, side);
}

/* Sides of like speed get the same count, so that what a sample costs to begin cancels out. */
static void choose_counts(Match *match, const double pass_ns[2])
{
    double slowest_ns = fmax(pass_ns[0], pass_ns[match->side_count - 1]), round_ns = 0;
    for (int side = 0; side < match->side_count; side++) {
        double ns = slowest_ns < 4 * pass_ns[side] ? slowest_ns : pass_ns[side];
        match->passes[side] = (int64_t)fmin(ceil(SAMPLE_NS / ns), TIMER_MOST_PASSES);
        round_ns += (double)match->passes[side] * pass_ns[side];
    }
    match->rounds = 2 * (int)(fmax(FEWEST_ROUNDS, fmin(MOST_ROUNDS, ROUNDS_NS / round_ns)) / 2);
}

static bool warm_up(Match *match)
{
    double pass_ns[2] = {INFINITY, INFINITY};
    int count = match->rounds == FEWEST_ROUNDS ? 1 : WARM_UPS;
    int first = (int)random_below(&match->random, (uint32_t)match->side_count);
    for (int i = 0; i < count * match->side_count; i++) {
        int side = (first + i) % match->side_count;
        int64_t passes = match->rounds ? match->passes[side] : 1;
        Timing timing;
        if (!time_side(match, side, passes, &timing) ||
            (i < match->side_count && !check_side(match, side)))
            return false;
        pass_ns[side] = fmin(pass_ns[side], timing.counted_ns / (double)passes);
    }
    if (!match->rounds)
        choose_counts(match, pass_ns);
    return true;
}

/* Of every two rounds each side leads one, and chance says which. */
static bool take_samples(Match *match, int process)
{
    BenchResult *result = match->result;
    Timing timing;
    int first = 0;
    for (int round = 0; round < match->rounds; round++) {
        if (match->side_count == 2)
            first = round % 2 ? !first : (int)random_below(&match->random, 2);
        for (int i = 0; i < match->side_count; i++) {
            int side = first ^ i;
            if (!time_side(match, side, match->passes[side], &timing))
                return false;
            *APPEND(result->samples, result->sample_count) = (BenchSample){
                process,        round,         (BenchSide)side,   timing.iterations,
                timing.wall_ns, timing.cpu_ns, timing.counted_ns, timing.calibration_ns};
        }
    }
    for (int side = 0; side < match->side_count; side++)
        if (!check_side(match, side))
            return false;
    return true;
}

/* Gives false, for a match that cannot go on as it is. */
static bool conclude(Match *match, BenchVerdict verdict, const char *lead, const char *cause)
{
    BenchResult *result = match->result;
    free(result->reason);
    result->reason = text_format("%s%s", lead, cause);
    result->paired.verdict = verdict;
    return false;
}

static bool sides_fit(Match *match)
{
    const TimerWorker *ours = &match->workers[SIDE_THIS], *other = &match->workers[SIDE_OTHER];
    bool paired = match->side_count == 2;
    free(match->result->workload);
    match->result->workload = text_copy(ours->workload);
    if (ours->skip[0] && paired && !other->skip[0])
        return conclude(match, BENCH_FAIL, "the other side has it, but here ", ours->skip);
    if (ours->skip[0])
        return conclude(match, BENCH_SKIP, "", ours->skip);
    if (paired && other->skip[0])
        return conclude(match, BENCH_TIMED, "not compared: on the other side, ", other->skip);
    if (paired && !text_equal(ours->workload, other->workload)) {
        char both[256];
        text_put(both, sizeof both, "'%s' and '%s'", ours->workload, other->workload);
        return conclude(match, BENCH_UNSURE, "not compared: the workloads differ, ", both);
    }
    return true;
}

static bool broke_down(Match *match)
{
    if (match->error.kind == ERROR_TROUBLE)
        return conclude(match, BENCH_UNSURE, "", match->error.message);
    if (match->culprit == SIDE_THIS)
        return conclude(match, BENCH_FAIL, "", match->error.message);
    return conclude(match, BENCH_UNSURE,
                    "not compared: the other side failed: ", match->error.message);
}

/* Two cores of one machine can differ by more than any regression, so all share one. */
static bool run_processes(Match *match, int process)
{
    machine_pin_core();
    bool ok = (start_workers(match) || broke_down(match)) && sides_fit(match) &&
              ((warm_up(match) && take_samples(match, process)) || broke_down(match));
    for (int side = 0; side < match->side_count; side++)
        timer_worker_stop(&match->workers[side]);
    machine_unpin_core();
    return ok;
}

static bool has_enough(const Match *match, int processes, double spent_s)
{
    const BenchResult *result = match->result;
    if (processes < FEWEST_PROCESSES)
        return false;
    if (spent_s >= match->session->budget_s)
        return true;
    if (match->side_count == 1)
        return processes == UNPAIRED_PROCESSES;
    return processes == MOST_PROCESSES ||
           timing_may_stop(result->samples, result->sample_count, match->session->policy);
}

static bool play(const Session *session, const Benchmark *benchmark, int side_count,
                 BenchResult *result)
{
    double start_s = clock_now_s();
    Match match = {session, benchmark, result,
                   random_stream((uint64_t)clock_now_ns(), (uint64_t)clock_cpu_ns()), side_count};
    for (int process = 0; !has_enough(&match, process, clock_now_s() - start_s); process++) {
        if (run_processes(&match, process))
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
    if (session->sides[SIDE_OTHER].program && play(session, benchmark, 2, result))
        result->paired =
            timing_compare_paired(result->samples, result->sample_count, session->policy);
    else if (result->paired.verdict != BENCH_FAIL && result->paired.verdict != BENCH_SKIP)
        play(session, benchmark, 1, result);
    if (result->paired.verdict == BENCH_UNSURE && !result->reason)
        result->reason = text_copy("too noisy, or too near the limit, to tell; raise --budget");
    result->ns_per_op = timing_ns_per_op(result->samples, result->sample_count, SIDE_THIS);
    result->other_ns_per_op = timing_ns_per_op(result->samples, result->sample_count, SIDE_OTHER);
    result->level = timing_level(result->samples, result->sample_count);
}
