/* Locks on the database: waiting for another program's, and a writer's claim on its run. */
#pragma once

#include <stdint.h>

#include "store/store.h"

/* SQLite's busy handler, with the store as its context. It tells of a long wait once, on stderr. */
int store_wait_for_lock(void *context, int tries);
/* Whether SQLite's last error was about a lock. If so, `error` tells it as trouble. */
bool store_explain_lock(const Store *store, Error *error);

/* A claim tells a run that is being written from one whose process has died. The writer locks one
 * byte of the file, far past its end, until the store is closed or the process ends. */
void store_claim_run(Store *store, int64_t id);
/* Whether another process has claimed it. Where locks do not work, any unfinished run may be. */
bool store_run_is_claimed(Store *store, int64_t id);
