#include "os/watchdog.h"

#include <math.h>

#include "os/activity.h"
#include "os/clock.h"

/* A longer gap between two looks means that we stood still ourselves. */
static const double SHORTEST_GAP_S = 0.019, LONGEST_GAP_S = 0.2;
static const double LONGEST_HALT_S = 10;

Watchdog watchdog_begin(const Child *child)
{
    return (Watchdog){child, .looked_at_s = clock_now_s(), .cpu_s = NAN};
}

void watchdog_update(Watchdog *watchdog)
{
    double now_s = clock_now_s(), gap_s = fmin(now_s - watchdog->looked_at_s, LONGEST_GAP_S);
    if (gap_s < SHORTEST_GAP_S)
        return;
    Activity activity = activity_of(watchdog->child, watchdog->cpu_s);
    double worked_s = fmin(fmax(activity.cpu_s - watchdog->cpu_s, 0), gap_s);
    watchdog->spent_s += activity.runnable || activity.halted ? worked_s : gap_s;
    if (worked_s > 0 || !(activity.runnable || activity.halted))
        watchdog->halted_s = 0;
    else if (activity.halted)
        watchdog->halted_s += gap_s;
    watchdog->looked_at_s = now_s;
    watchdog->cpu_s = activity.cpu_s;
}

bool watchdog_is_halted(const Watchdog *watchdog)
{
    return watchdog->halted_s > LONGEST_HALT_S;
}

bool watchdog_await(Watchdog *watchdog, Channel channel, double limit_s)
{
    bool is_ready = false;
    while (!is_ready && watchdog->spent_s < limit_s && !watchdog_is_halted(watchdog)) {
        is_ready = channels_wait(&(ChannelWatch){channel}, 1, WATCHDOG_SLICE_S);
        watchdog_update(watchdog);
    }
    return is_ready;
}
