/* The files that git tracks, which stand for all that a solver may load without telling us. Git
 * runs the hooks of the folder that it is asked about, so never ask about one that a file names. */
#pragma once

#include "base/json.h"
#include "os/file.h"

/* The commit that is checked out at `folder`, as a new string; NULL if git cannot tell. */
char *tracked_commit(const char *folder);
/* Whether git, as the user has set it up, sees no change in the working folder's checkout. */
bool tracked_is_clean(void);
/* The top of a project's checkout, as a new string; NULL outside git. It is that of the working
 * folder, unless the config, which may be NULL, lies in another. */
char *tracked_top(const char *working_folder, const char *config_path);
/* How a checkout differs from its commit: the hash of each such file, by its path from the top.
 * Submodules count, and our own outputs do not, though they too set `any`. NULL if git cannot tell.
 */
cJSON *tracked_changes(const char *top, bool *any);
/* Adds the absolute path of each file that is no longer as `then`, an earlier answer, has it.
 * False if git cannot tell. */
bool tracked_list_changed(const cJSON *then, const char *top, PathList *changed);
