/* Runs checks: remembered failures first, then the blocks of cases in parallel, then shrinking and
 * explaining. The results depend on the seed and the budget, never on the number of jobs. */
#pragma once

#include "harness/block.h"
#include "harness/result.h"

typedef struct SweepOptions {
    uint64_t seed;
    int64_t cases; /* for each generated property; 0 for each one's own number */
    int jobs;
    int shard, shards; /* this is shard number `shard`, from 1; 0 shards for the whole sweep */
    /* Optional: for each check, an array of inputs to try first, or NULL. */
    cJSON *const *remembered;
    /* Optional: for each check, the baseline's worst input, to measure again; or NULL. */
    cJSON *const *revisited;
    void (*progress)(void *caller, const char *label, double done); /* optional */
    /* Optional: gets each block as it ends, with its check's index. A failure ends the sweep. */
    bool (*keep_block)(void *caller, size_t check, const Block *block, Error *error);
    void *caller; /* for both */
} SweepOptions;

/* One result for each check, in order. It fails only as keep_block does. */
bool sweep_run(const CheckList *checks, const SweepOptions *options, ResultList *results,
               Error *error);

typedef struct Replay {
    Example example;
    bool discarded;
    bool adjusted; /* the input names other draws or ranges than the property has now */
} Replay;

/* Runs and explains one stored input in a new process. It fails only for trouble. */
bool sweep_replay(const Check *check, const cJSON *input, bool with_pictures, Replay *replay,
                  Error *error);
