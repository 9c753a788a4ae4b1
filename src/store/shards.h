/* The shards that a store holds, whether they belong together, and joining them into a run. */
#pragma once

#include "store/runs.h"

typedef struct Shard {
    Run run;
    bool superseded; /* its database has a later try at the same shard */
    char *path;      /* of its database */
} Shard;

typedef struct ShardList {
    Shard *shards;
    size_t count;
} ShardList;

/* Appends the shards, done or not, that are not part of a run in that store. It leaves out the
 * superseded ones that are part of a run in `target`, which may be NULL. */
bool store_list_shards(Store *store, Store *target, ShardList *list, Error *error);
/* Its id in this store, or 0. */
int64_t store_run_with_uid(Store *store, const char *uid);
/* The run that a shard has been merged into, or 0. */
int64_t store_run_with_shard(Store *store, const char *uid);
void shard_list_free(ShardList *list);
/* Refuses shards of different runs, and says how they differ. The machine and the folder may. */
bool shards_check_alike(const ShardList *list, Error *error);
/* A new array with the newest shard of each number that is done, or NULL for one that is missing.
 * The list is alike and not empty. */
Shard **shards_choose(const ShardList *list);

/* Inside a transaction. Makes a finished run of `count` shards, in order, whose runs' ids are those
 * in this store, and sets `id`. It takes their kept cases, and leaves the shards themselves. */
bool store_join_shards(Store *store, Shard *const *shards, int count, int64_t *id, Error *error);
