/* The inputs that two results both measured. The results must be at DETAIL_CASES. */
#pragma once

#include "gate/judge.h"

/* The worst measure of each side on those inputs. Infinite is a failure without a number. */
typedef struct SharedWorst {
    double before, after; /* both NaN if no input is known to be shared */
} SharedWorst;

/* Whether their cases were drawn alike, from first to last. */
bool shared_all_draws(const Judge *judge, const Result *before, const Result *after);
/* Among the fixed or drawn cases. */
SharedWorst shared_worst(const Judge *judge, const Result *before, const Result *after);
/* Among the cases that both kept whole, which may be aimed ones. */
SharedWorst shared_worst_example(const Result *before, const Result *after);
/* The baseline's case that the candidate measured again, or NULL. */
const Example *shared_revisited(const Result *before, const Result *after);
