/* The records that a run keeps, from which the gate tells what moved. */
#pragma once

#include "run/plan.h"
#include "store/records.h"

/* Adds those of the bodies and the solver whose checks, from number `first`, gave those results.
 * The bodies must still be held. */
void plan_make_records(const Plan *plan, size_t first, const ResultList *results,
                       RecordList *records);
/* For a worker's plan: appends the checks by which the solver is asked for its record. */
void plan_add_record_checks(Plan *plan);
