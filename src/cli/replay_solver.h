/* Which solver a stored failure may start. A failure is data, and may come from anyone. */
#pragma once

#include "cli/command.h"
#include "config/failure.h"

/* Settles the solver in `json`, the config of a replay with the flags laid over it. A command or a
 * library must be named by a flag or by the project's config, unless the failure is from a run that
 * was made in this project. `found_in` is empty for a file. */
bool replay_settle_solver(const Args *args, const Failure *failure, const Run *found_in,
                          cJSON *json, Error *error);
