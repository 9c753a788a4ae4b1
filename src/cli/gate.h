/* Comparing with a baseline, as `gate`, `compare` and `report --baseline` do. */
#pragma once

#include "cli/command.h"
#include "gate/comparison.h"

extern const Option baseline_options[];

/* Compares the run that the last operand names, or the newest; an operand before it is the
 * baseline. `store` may be NULL, for a database that is not there. Free the comparison whether or
 * not this succeeds. */
bool baseline_compare(Store *store, const Args *args, Comparison *comparison, Error *error);
