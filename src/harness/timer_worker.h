/* A fresh process that times one benchmark: `rigproof bench-worker` of this build or of another.
 * They speak JSON lines, which docs/benchmarks.md describes and later builds must keep to. */
#pragma once

#include "base/json.h"
#include "harness/timer.h"
#include "os/process.h"

enum { TIMER_PROTOCOL = 1, TIMER_MOST_PASSES = 1000000 };

/* Starts as {0}. */
typedef struct TimerWorker {
    Child child;
    double timeout_s; /* for each answer */
    /* From its hello. */
    char workload[96];
    char skip[256]; /* why it lacks the benchmark, or empty */
} TimerWorker;

/* `setup` has the config file's keys for the subject and rig. With no `benchmark`, it only shows
 * that the program is a worker. `padding_bytes` shifts the worker's heap. */
bool timer_worker_start(TimerWorker *worker, const char *program, const char *benchmark,
                        const cJSON *setup, int padding_bytes, double timeout_s, Error *error);
/* False when it crashed or hung, or met trouble. */
bool timer_worker_time(TimerWorker *worker, int64_t passes, Timing *timing, Error *error);
/* Whether the answers of the last pass were right. */
bool timer_worker_check(TimerWorker *worker, Error *error);
/* Safe at any time. */
void timer_worker_stop(TimerWorker *worker);

/* The worker's answer to "time". */
void timing_add_to_json(const Timing *timing, cJSON *json);
