/* Removes old runs, and gives their space back. A run that a process is writing always stays. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "store/store.h"

typedef struct PruneOptions {
    int64_t newest;     /* finished runs of each kind that stay, labelled or not */
    int64_t each_label; /* and so many of each kind with each label */
    bool drop_shards;   /* that wait to be merged */
    bool dry_run;
    const int64_t *baselines; /* ids of runs that stay however old they are */
    size_t baseline_count;
} PruneOptions;

typedef struct Pruned {
    int64_t *removed; /* ids; the caller frees it */
    size_t removed_count;
    int64_t kept, being_written;
    int64_t bytes_before, bytes_after;
    Error shrink_problem; /* why the file is no smaller, or empty */
} Pruned;

bool store_prune(Store *store, const PruneOptions *options, Pruned *pruned, Error *error);
/* Inside a transaction. */
void store_drop_unused_blobs(Store *store);
