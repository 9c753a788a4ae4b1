/* Runs in the store: when, where and on what each was made. */
#pragma once

#include "harness/result.h"
#include "store/store.h"

typedef struct RunInput {
    char *kind; /* "body", "pose", "rig", "subject" and so on */
    char *path;
    char hash[17];
} RunInput;

/* A staged pose that is not as it ships, or a shipped one that is not staged. */
typedef struct StagedPose {
    char *path;
    char *difference; /* this and the turn are those of a SyncedPose */
    double turn_deg;
} StagedPose;

/* A sweep has results; a bench has benchmarks (see benchmarks.h). */
typedef enum RunKind { RUN_SWEEP, RUN_BENCH } RunKind;

const char *run_kind_name(RunKind kind);

/* In a stored config, beside the settings; see run/origin.h. */
#define RUN_ORIGIN_KEY "origin"
/* Likewise; see run_declared. */
#define RUN_DECLARED_KEY "declared"

/* Owns its text. */
typedef struct Run {
    int64_t id;
    RunKind kind;
    char *uid;       /* the same in every copy of the run, whose ids differ */
    int64_t recency; /* orders runs */
    char *started_at;
    double duration_s;
    bool finished;   /* never for a shard, which is only part of a run */
    bool shard_done; /* it has run its share, which `verdict` is about; not set in a list */
    Verdict verdict; /* otherwise inconclusive while unfinished */
    char *label;     /* or NULL */
    int64_t seed;
    cJSON *config;
    char *folder;
    char *git_commit; /* or NULL */
    bool git_dirty;
    char *tool_version;
    int skin_edition; /* see SKIN_EDITION */
    char *subject_kind, *subject_name, *subject_version;
    char *machine;
    int shard, shards;
    int64_t cases;   /* over its results, when loaded */
    int64_t failing; /* results, from store_list_runs */
    RunInput *inputs;
    size_t input_count;
    StagedPose *staged; /* not set in a list */
    size_t staged_count;
} Run;

typedef struct RunList {
    Run *runs;
    size_t count;
} RunList;

void run_add_input(Run *run, const char *kind, const char *path, uint64_t hash);
/* The first of that kind and, unless it is NULL, that path; or NULL. */
const RunInput *run_find_input(const Run *run, const char *kind, const char *path);
/* The end of `path`, from the run's folder on. Checkouts lie in different folders, and one file may
 * be typed as "hero.glb" or "./hero.glb". */
const char *run_relative_path(const Run *run, const char *path);
/* Whether two runs' paths name one place in their checkouts. NULL equals only NULL. */
bool run_same_path(const Run *a, const char *of_a, const Run *b, const char *of_b);
/* What its solver declared, as terms_to_json gives it. NULL without a solver, and in a run of
 * release 0.1. */
const cJSON *run_declared(const Run *run);
/* Takes `declared`. It starts the run's config, which the settings join later. */
void run_set_declared(Run *run, cJSON *declared);
/* `rigproof arm serve` is the built-in solver too, behind a pipe. */
bool run_solver_is_built_in(const Run *run);
/* Its verdict, or "unfinished". */
const char *run_verdict_name(const Run *run);
void run_free(Run *run);
void run_list_free(RunList *list);
/* A label must not read as an id or as "latest". */
bool run_label_check(const char *label, Error *error);

/* Stores the run as unfinished, and sets its id. It is claimed until the store is closed. */
bool store_begin_run(Store *store, Run *run, Error *error);
/* The same inside a transaction, without the claim. */
void store_insert_run(Store *store, Run *run);

/* `name` is an id, or else a label or "latest", which mean the newest such run that finished. */
bool store_find_run(Store *store, const char *name, Run *run, Error *error);
bool store_load_run(Store *store, int64_t id, Run *run, Error *error);
/* For a run from a list. It does nothing if the run has its inputs. */
void store_load_inputs(Store *store, Run *run);
/* Every run, the oldest first, without its inputs. Its names are its ids, kind, verdict, label and
 * commit. */
bool store_list_all_runs(Store *store, bool only_names, RunList *list, Error *error);
/* The newest `limit` runs, the newest first, without their inputs. `label` may be NULL, for any. */
bool store_list_runs(Store *store, const char *label, int64_t limit, RunList *list, Error *error);
