/* Judges a candidate against its baseline, from the store alone. See docs/gate.md. */
#pragma once

#include "gate/comparison.h"

#define DEFAULT_BASELINE "main"

/* A name is an id, a label, the start of a commit, or "latest". Choosing fills the comparison's
 * side, or adds a change that says why it cannot be had; only a broken store or an ambiguous name
 * is an error. A store may be NULL, for a database that is not there. */
bool compare_choose_candidate(Comparison *comparison, Store *store, const char *name, Error *error);
bool compare_choose_baseline(Comparison *comparison, Store *store, const char *name, Error *error);
/* Gives the ids of the sweep and the bench that a baseline of that name has, or 0. */
bool compare_find_baseline(Store *store, const char *name, int64_t ids[2], Error *error);
/* Adds what differs between the chosen sides under the comparison's policy, and concludes. */
bool compare_sides(Comparison *comparison, Error *error);
/* All three steps, for two of `runs`, which are all that the store has, the oldest first. */
bool compare_runs(Comparison *comparison, Store *store, const RunList *runs, const Run *baseline,
                  const Run *candidate, Error *error);
