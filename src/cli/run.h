/* A run that another command makes for its verdict. */
#pragma once

#include "cli/command.h"
#include "store/findings.h"

/* What `run` finds in that file with the settings of `args->config`, in a database that is then
 * thrown away. A file with no entry in the config takes that of the body `like`. */
Exit run_unrecorded(const Args *args, const char *path, const char *like, StoredFindings *findings,
                    Error *error);
