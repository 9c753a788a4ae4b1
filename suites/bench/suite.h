/* The benchmarks, named bench.GROUP.NAME. Adding one touches one NAME_benchmarks.c. */
#pragma once

#include "harness/pattern.h"
#include "harness/timer.h"
#include "solver/subject.h"

typedef struct Benchmark {
    const char *name;
    const char *claim; /* what one operation is */
    unsigned needs;    /* abilities; 0 for one that times the skin tools */
    /* Makes the inputs. `subject` is prepared, has what is needed, and outlives the work. */
    bool (*open)(const void *definition, Subject *subject, TimedWork *work, Error *error);
    const void *definition; /* for `open` */
} Benchmark;

/* Each ends in {0}. */
extern const Benchmark arm_benchmarks[], skin_benchmarks[], clip_benchmarks[];

/* NULL past the last. */
const Benchmark *benchmark_at(size_t index);
const Benchmark *benchmark_named(const char *name);
/* As pattern_matches; the pattern may leave out "bench.". */
bool benchmark_matches(const Benchmark *benchmark, const char *pattern);
