/* Times a benchmark in this process. What to make of the times is in run/timing.h. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* A benchmark that is ready to run. A pass goes once through all its inputs, and keeps the answers
 * in `state`, so that no compiler can leave the work out. */
typedef struct TimedWork {
    char workload[96]; /* names the inputs; it must change when they do */
    int operations;    /* in a pass */
    bool is_outside;   /* someone else's code, which may work in other threads or processes */
    void *state;
    bool (*pass)(void *state, Error *error);
    /* Judges the last pass's answers, and spoils them so that they cannot pass twice. */
    bool (*check)(void *state, Error *error);
    void (*close)(void *state);
} TimedWork;

typedef struct Timing {
    int64_t iterations;
    double wall_ns, cpu_ns, counted_ns; /* of all the iterations */
    double calibration_ns;              /* of one step */
} Timing;

/* Runs the passes, and then the calibration loop. */
bool timer_run(const TimedWork *work, int64_t passes, Timing *timing, Error *error);
