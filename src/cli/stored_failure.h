/* A failure from the database or a file, made ready to run again. It is data, and may come from
 * anyone, so it does not get to choose what is started. */
#pragma once

#include "cli/command.h"
#include "run/plan.h"

typedef struct StoredFailure {
    Failure failure;
    Run found_in; /* empty for a file */
    Config config;
    Plan plan;
    Run now;
} StoredFailure;

/* `name` is a failure's number in the database, or its file. Free it whether or not this succeeds.
 */
bool stored_failure_load(const Args *args, const char *name, StoredFailure *stored, Error *error);
/* Narrows `config.json`, which the caller has made and laid the flags over, to the failure's
 * property, and checks it. A command or a library must be named by a flag or by the project's
 * config, unless the failure is from a run that was made in this project. */
bool stored_failure_configure(const Args *args, StoredFailure *stored, Error *error);
void stored_failure_free(StoredFailure *stored);
