/* What a run's config was made from: the file as it stood, the flags that chose among its checks,
 * and the checkout. It is stored within that config, where the flags hide what the file said. */
#pragma once

#include "store/runs.h"

/* The run has its provenance. `path` is NULL when no config file was read. */
bool origin_record(Run *run, const char *path, bool by_suite, bool by_operands, Error *error);

/* The config file's path and its own JSON; NULL when there was none. */
const char *origin_path(const Run *run);
const cJSON *origin_config(const Run *run);
/* Its tracked_changes; NULL outside git, and for a run of release 0.1. */
const cJSON *origin_changes(const Run *run);
/* Whether it was made on this machine, in the project that holds the current folder or
 * `database`, so that its solver is one that the user named. */
bool origin_is_local(const Run *run, const char *database);
/* Whether --suite or operands chose its checks. */
bool origin_is_narrowed(const Run *run);
/* What made `run` choose other checks than `other`, as "--suite"; NULL if no flag or operand did.
 */
const char *origin_filter(const Run *run, const Run *other);
