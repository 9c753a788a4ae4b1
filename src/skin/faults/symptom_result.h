/* The symptoms of a property's result, with one of its own where no rule explains its verdict. */
#pragma once

#include "harness/result.h"
#include "skin/faults/symptom.h"

/* The codes that only a run gives. Ends in {0}. */
extern const Rule result_rules[];

/* Appends what the result saw: an error if it fails, and none if it does not. */
void symptoms_of_result(const Result *result, Symptoms *symptoms);
/* Records what must change to decide an inconclusive result. Otherwise that is the hierarchy. */
void result_add_doubt(Result *result, Cause cause);
bool code_is_doubt(const char *code);
