#include "tests/peers/race.h"

#include <time.h>

#include "base/memory.h"
#include "base/vec.h"

double race_cpu_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Sorts the values. */
static double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* One untimed pass warms the caches, and tells how many fill a turn. */
static bool warm_up(Runner runner, double turn_s, int *passes, Error *error)
{
    double cpu_s;
    if (!runner.run(runner.state, 1, &cpu_s, error))
        return false;
    *passes = (int)clamp(turn_s / (cpu_s + 1e-9), 1, 1e6);
    return true;
}

static bool take_turn(Runner runner, int passes, double *item_s, Error *error)
{
    if (!runner.run(runner.state, passes, item_s, error))
        return false;
    *item_s /= (double)passes * runner.items;
    return true;
}

bool race_run(Race *race, const RacePlan *plan, Runner ours, Runner peer, Error *error)
{
    int our_passes, peer_passes, rounds = plan->rounds;
    if (!warm_up(ours, plan->turn_s, &our_passes, error) ||
        !warm_up(peer, plan->turn_s, &peer_passes, error))
        return false;
    double *ours_s = NEW(double, 3 * (size_t)rounds), *peer_s = ours_s + rounds;
    double *ratios = peer_s + rounds;
    bool ran = true;
    for (int i = 0; i < rounds && ran; i++) {
        ran = take_turn(ours, our_passes, &ours_s[i], error) &&
              take_turn(peer, peer_passes, &peer_s[i], error);
        ratios[i] = peer_s[i] / ours_s[i];
    }
    race->ours_s = median(ours_s, rounds);
    race->peer_s = median(peer_s, rounds);
    race->ratio = median(ratios, rounds);
    race->least = ratios[0];
    race->most = ratios[rounds - 1];
    free(ours_s);
    return ran;
}
