/* Gathers other databases into one: whole runs are copied, and shards become a run once all are
 * there. It is one transaction, and what is there already is not added again. */
#pragma once

#include "store/shards.h"

typedef struct Merge {
    int64_t run_id; /* of the run that the shards make; 0 if there are none, or some are missing */
    int shards;     /* how many the run has; 0 if the inputs hold none */
    int *missing;   /* their numbers; the caller frees it */
    size_t missing_count;
    int64_t copied, present, unfinished; /* whole runs: new, there already, and left behind */
    /* Of each input's newest whole sweep and bench, the one with the gravest verdict, or 0. */
    int64_t gravest_id;
    bool newest_is_unfinished; /* one of those, which is graver than any but a failure */
} Merge;

/* Reads every input, and appends its shards. */
bool merge_list_shards(const char *const *inputs, int count, ShardList *list, Error *error);
/* An input may be the store's own file. */
bool store_merge(Store *store, const char *const *inputs, int count, Merge *merge, Error *error);
