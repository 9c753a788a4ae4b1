/* Times our code beside a peer's. The two take turns on one thread and are charged CPU time, and
 * the ratio is taken round by round, so that other work on the machine falls on both alike. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct Runner {
    /* Does the whole workload `passes` times, and gives the CPU time that it took. */
    bool (*run)(void *state, int passes, double *cpu_s, Error *error);
    void *state;
    int items; /* in one pass */
} Runner;

typedef struct RacePlan {
    int rounds;
    double turn_s; /* a runner repeats its workload to fill about this long */
    int requests;  /* in each reach workload */
    const char *python;
} RacePlan;

typedef struct Race {
    const char *name, *peer;
    const char *kernel;               /* ours, when it is skinning */
    double ours_s, peer_s;            /* for one item: the medians over the rounds */
    double ratio, least, most;        /* peer over ours: the median, and the range */
    int answers, compared, disagreed; /* a peer that gives up leaves an answer uncompared */
} Race;

typedef struct Races {
    Race *items;
    size_t count;
} Races;

double race_cpu_s(void);
/* Fills in the times and the ratios. */
bool race_run(Race *race, const RacePlan *plan, Runner ours, Runner peer, Error *error);

/* Each appends its races. */
bool race_reach(const RacePlan *plan, Races *races, Error *error);
bool race_skinning(const RacePlan *plan, Races *races, Error *error);
