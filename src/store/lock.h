/* Waiting for another program's lock on the database, and saying why none could be had. */
#pragma once

#include "store/store.h"

/* SQLite's busy handler, with the store as its context. It tells of a long wait once, on stderr. */
int store_wait_for_lock(void *context, int tries);
/* Whether SQLite's last error was about a lock. If so, `error` tells it as trouble. */
bool store_explain_lock(const Store *store, Error *error);
