/* What `skin sync` says of a run's staged poses, which the run stores for the gate. */
#pragma once

#include "config/config.h"
#include "store/runs.h"

/* Adds those of that body which the run lacks. Work in progress must not stop a run, so a folder
 * that cannot be compared is a difference too. */
void staged_record(const Config *config, const char *body, Run *run);
