/* One SQLite file of runs. A run's results are written in one transaction, so a killed run or a
 * full disk leaves at most a run marked unfinished. Several processes may write at once. */
#pragma once

#include "base/text.h"

typedef struct Store Store;

/* What an open database is noted as; see os/file_inputs.h. */
#define STORE_ROLE "the database"

typedef enum StoreMode { STORE_MUST_EXIST, STORE_CREATE } StoreMode;

/* Migrates an older database. A foreign or newer one is refused, untouched. */
Store *store_open(const char *path, StoreMode mode, Error *error);
/* An empty one, which SQLite removes however the process ends. */
Store *store_open_nameless(Error *error);
void store_close(Store *store);
const char *store_path(const Store *store);
/* Whether the first bytes of an SQLite file mark it as rigproof's. */
bool store_header_is_ours(const Text *start);
