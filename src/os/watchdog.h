/* How long a process, with all that it started, has kept us waiting. Time in which it was stopped,
 * or waited for a processor or a disk, is not its doing and does not count, as far as the
 * platform tells. */
#pragma once

#include "os/process.h"

#define WATCHDOG_HALTED_CAUSE "was stopped from outside, or stalled by the machine, for 10 s"
#define WATCHDOG_SLICE_S 0.1

typedef struct Watchdog {
    const Child *child;
    double spent_s, halted_s;
    double looked_at_s, cpu_s; /* at the last look; cpu_s is NaN before the first */
} Watchdog;

Watchdog watchdog_begin(const Child *child);
/* Call it after each slice of waiting. It is cheap to call more often. */
void watchdog_update(Watchdog *watchdog);
/* Whether it has stood still for so long that nobody seems about to let it go on. */
bool watchdog_is_halted(const Watchdog *watchdog);
/* Waits for something to read. Gives false once `limit_s` is spent, or the process is halted. */
bool watchdog_await(Watchdog *watchdog, Channel channel, double limit_s);
