/* One failing input with all that it takes to run it again, from the store or from a file. */
#pragma once

#include "config/config.h"
#include "store/runs.h"

typedef struct Failure {
    char *property;
    char *body; /* or NULL */
    cJSON *input;
    cJSON *config; /* narrowed to this property and body; its paths start from the current folder */
    double value;  /* what it measured then */
} Failure;

/* `run` gets the run that found it. Free both whether or not this succeeds. */
bool failure_from_store(Store *store, int64_t id, Failure *failure, Run *run, Error *error);
bool failure_read(const char *path, Failure *failure, Error *error);
/* Its paths start from `folder`, so that a file there can be committed. */
cJSON *failure_to_json(const Failure *failure, const char *folder);
void failure_free(Failure *failure);

typedef struct FailureList {
    Failure *failures;
    size_t count;
} FailureList;

/* Reads the files, and the .json files of the folders, that `paths` lists. */
bool failure_list_read(const cJSON *paths, FailureList *list, Error *error);
void failure_list_free(FailureList *list);
