/* Results that wait on disk for the end of their run, which stores them all in one transaction. */
#pragma once

#include "store/runs.h"

/* Starts as {store}. */
typedef struct Spool {
    Store *store;
    Store *waiting; /* a nameless database, made on first use */
    int64_t count;
} Spool;

bool spool_add(Spool *spool, ResultList *results, Error *error);
/* Stores the results that wait and then `last`, with the run's verdict and duration. */
bool spool_finish_run(Spool *spool, Run *run, ResultList *last, Error *error);
void spool_free(Spool *spool);
