#include "suites/bench/suite.h"

#include <string.h>

#include "base/memory.h"
#include "harness/pattern.h"

const Benchmark *benchmark_at(size_t index)
{
    static const Benchmark *const sets[] = {arm_benchmarks, skin_benchmarks, clip_benchmarks};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        for (const Benchmark *benchmark = sets[i]; benchmark->name; benchmark++)
            if (index-- == 0)
                return benchmark;
    return NULL;
}

const Benchmark *benchmark_named(const char *name)
{
    const Benchmark *benchmark;
    for (size_t i = 0; (benchmark = benchmark_at(i)); i++)
        if (text_equal(benchmark->name, name))
            break;
    return benchmark;
}

bool benchmark_matches(const Benchmark *benchmark, const char *pattern)
{
    return pattern_matches(pattern, benchmark->name) ||
           pattern_matches(pattern, benchmark->name + strlen("bench."));
}
