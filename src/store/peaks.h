/* Which cases a result drew and the worst among them, on which the gate judges drift. */
#pragma once

#include "harness/result.h"
#include "store/store.h"

/* It goes inside a transaction. */
void store_insert_peaks(Store *store, const Result *result);
/* A result from before version 4 has none. Loading them again changes nothing. */
void store_load_peaks(Store *store, Result *result);
/* The input of the worst case that passed in that run and was kept, as new JSON; or NULL. */
cJSON *store_worst_input(Store *store, int64_t run_id, const char *name, const char *body);
