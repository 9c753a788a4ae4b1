/* After a sweep: shrinks each failure, has each check explain its worst and simplest case, and
 * draws the failures. */
#pragma once

#include "harness/pool.h"
#include "harness/sweep.h"
#include "harness/tally.h"

void examine_cases(Pool *pool, Tally *tallies, size_t count, const SweepOptions *options);
