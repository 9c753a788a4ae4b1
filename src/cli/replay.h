#pragma once

#include "cli/command.h"
#include "config/failure.h"

/* `name` is a failure's number in the database, or its file. Free both whether or not this
 * succeeds. */
bool replay_load_failure(const Args *args, const char *name, Failure *failure, Run *found_in,
                         Error *error);
/* A copy of the failure's config, in which `body`, unless NULL, has the failed body's settings. */
cJSON *replay_config_for(const Failure *failure, const char *body);
