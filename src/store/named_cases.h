/* How each pose or clip fared in one result, from which shards are joined and cells are made. */
#pragma once

#include "harness/result.h"
#include "store/store.h"

/* It goes inside a transaction. */
void store_insert_named_cases(Store *store, const Result *result);
/* For a result below DETAIL_ALL. */
void store_load_named_cases(Store *store, Result *result);
