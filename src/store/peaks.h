/* Which cases a result drew and the worst among them, on which the gate judges drift. */
#pragma once

#include "harness/result.h"
#include "store/store.h"

/* It goes inside a transaction. */
void store_insert_peaks(Store *store, const Result *result);
/* A result from before version 4 has none, and is left as it is. */
void store_load_peaks(Store *store, Result *result);
