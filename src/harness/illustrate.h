/* Which cases get pictures. Many properties see one fault of a body, and one set shows it. */
#pragma once

#include "harness/pool.h"
#include "harness/tally.h"

/* Whether the case is illustrated as it is explained: a body's pictures wait for its places. */
bool illustrates_at_once(const Result *result, const Example *example);
/* For each place that a body's failures name, runs the first of them again for its pictures. It
 * adds no line, since a failure must read the same in whichever shard it ran. */
void illustrate_places(Pool *pool, Tally *tallies, size_t count);
