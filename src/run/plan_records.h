/* The records that a run keeps, from which the gate tells what moved. */
#pragma once

#include "run/plan.h"
#include "store/records.h"

/* Adds those of the bodies and the solver whose checks, from number `first`, gave those results.
 * The bodies must still be held. */
void plan_make_records(const Plan *plan, size_t first, const ResultList *results,
                       RecordList *records);
