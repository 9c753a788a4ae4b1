/* Takes one benchmark's samples from fresh workers, alone or in pairs, until it has a verdict. */
#pragma once

#include "run/timing.h"
#include "suites/bench/suite.h"

typedef struct TimedSide {
    const char *program; /* a rigproof; NULL when there is no such side */
    const cJSON *setup;  /* see timer_worker_start */
} TimedSide;

typedef struct Session {
    TimedSide sides[2]; /* by BenchSide */
    TimingPolicy policy;
    double budget_s;  /* for each benchmark; the first few processes run whatever it is */
    double timeout_s; /* for one sample of a subject's operation */
} Session;

/* Whatever goes wrong is the result's verdict and reason. */
void session_measure(const Session *session, const Benchmark *benchmark, BenchResult *result);
