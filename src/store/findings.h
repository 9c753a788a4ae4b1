/* A run's findings in the store: one for each cause. */
#pragma once

#include "base/json.h"
#include "store/store.h"

/* Diagnoses the run's bodies from its stored results. It goes inside a transaction. */
void store_insert_findings(Store *store, int64_t run_id);
/* As `run --json` gives them, the worst first, in a new array; or NULL. */
cJSON *store_load_findings(Store *store, int64_t run_id, Error *error);
/* One of them as a new object, or NULL. `failure` gets the number of a case that shows it. */
cJSON *store_load_finding(Store *store, int64_t id, int64_t *failure, Error *error);
