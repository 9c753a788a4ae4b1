#include "harness/timer.h"

#include <math.h>

#include "base/random.h"
#include "os/clock.h"

enum { CALIBRATION_STEPS = 4000, CALIBRATION_CHAINS = 6 };

/* Stored runs are compared through this loop, so it must never change. Its chains are independent:
 * like real code, and unlike one long chain, it slows when another thread shares the core. */
static double calibration_try_ns(void)
{
    volatile double chains[CALIBRATION_CHAINS] = {1, 2, 3, 4, 5, 6};
    Random random = {1};
    int64_t start_ns = clock_now_ns();
    for (int step = 0; step < CALIBRATION_STEPS; step++) {
        double input = random_unit(&random);
        for (int i = 0; i < CALIBRATION_CHAINS; i++)
            chains[i] = chains[i] * 0.5 + input;
    }
    return (double)(clock_now_ns() - start_ns) / CALIBRATION_STEPS;
}

/* The middle of three, of which an interruption spoils one at most. */
static double calibration_ns(void)
{
    double a = calibration_try_ns(), b = calibration_try_ns(), c = calibration_try_ns();
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* Processor time would miss a sleep or a child's work, so what counts is the wall time. For our own
 * code the wait for a core is taken off. For a subject it stays: what held the core may have been
 * the subject's own process. */
bool timer_run(const TimedWork *work, int64_t passes, Timing *timing, Error *error)
{
    double queued_before_ns = work->is_outside ? 0 : clock_queued_ns();
    int64_t cpu_start_ns = clock_cpu_ns(), start_ns = clock_now_ns();
    for (int64_t i = 0; i < passes; i++)
        if (!work->pass(work->state, error))
            return false;
    double wall_ns = fmax(1, (double)(clock_now_ns() - start_ns));
    double cpu_ns = (double)(clock_cpu_ns() - cpu_start_ns);
    double waited_ns = work->is_outside ? 0 : clock_queued_ns() - queued_before_ns;
    double counted_ns = fmin(wall_ns, fmax(wall_ns - waited_ns, fmax(1, cpu_ns)));
    *timing = (Timing){passes * work->operations, wall_ns, cpu_ns, counted_ns, calibration_ns()};
    return true;
}
