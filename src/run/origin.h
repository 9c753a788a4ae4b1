/* What a run's config was made from: the file as it stood, the flags that chose among its checks,
 * and the checkout. It is stored within that config, where the flags hide what the file said. */
#pragma once

#include "store/runs.h"

/* Also fills in the run's time, folder, commit, tool version and machine. The run has its config;
 * `path` is NULL when no file was read for it. */
bool origin_record(Run *run, const char *path, bool by_suite, bool by_operands, Error *error);

/* The config file's path and its own JSON; NULL when there was none. */
const char *origin_path(const Run *run);
const cJSON *origin_config(const Run *run);
/* The commit of its project's checkout, or NULL; and that checkout's tracked_changes, which a run
 * of release 0.1 lacks. */
const char *origin_commit(const Run *run);
const cJSON *origin_changes(const Run *run);
/* Whether it was made on this machine, so that its folder, config and solver are the user's own
 * choice, and not just what a database says. */
bool origin_is_genuine(const Run *run);
/* Whether --skip left that property out, and the config file did not. */
bool origin_flag_skips(const Run *run, const char *property);
/* Whether --suite, --skip or operands chose its checks. */
bool origin_is_narrowed(const Run *run);
/* What made `run` choose other checks than `other`, as "--suite"; NULL if no flag or operand did.
 */
const char *origin_filter(const Run *run, const Run *other);
