/* How long a process, with all that it started, has kept us waiting. Time in which it was stopped,
 * or waited for a processor or a disk, is not its doing and does not count. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#define PATIENCE_HALTED_CAUSE "was stopped from outside, or stalled by the machine, for 10 s"

typedef struct Patience {
    pid_t pid;
    double spent_s, halted_s;
    double looked_at_s, cpu_s; /* at the last look; cpu_s is NaN before the first */
} Patience;

Patience patience_begin(pid_t pid);
/* Call it at least every 0.1 s of waiting. It is cheap to call more often. */
void patience_update(Patience *patience);
/* Whether it has stood still for so long that nobody seems about to let it go on. */
bool patience_is_halted(const Patience *patience);
