/* The files that git tracks, which stand for all that a solver may load without telling us. */
#pragma once

#include "base/file.h"
#include "base/json.h"

/* The commit that is checked out at `folder`, as a new string; NULL outside git. */
char *tracked_commit(const char *folder);
/* How the checkout that holds `folder` differs from its commit: the hash of each such file, by its
 * path from the top. Submodules count, and our own outputs do not. NULL if git cannot tell. */
cJSON *tracked_changes(const char *folder);
/* Adds the absolute path of each file that is no longer as `then`, an earlier answer, has it.
 * False if git cannot tell. */
bool tracked_list_changed(const cJSON *then, const char *folder, PathList *changed);
