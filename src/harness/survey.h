/* What a check may say about where its cases lie, from the places given to trial_locate. */
#pragma once

#include "harness/tally.h"

typedef struct Survey {
    const Result *result; /* with its even sample */
    /* A sample of the located cases that failed, or that count toward a rate. */
    const SampledCase *misses;
    size_t miss_count;
    Explanation *explanation; /* the worst case's, to add to */
} Survey;
