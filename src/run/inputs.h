/* The files that a run rests on, and whether they are still what it read. */
#pragma once

#include "store/runs.h"

/* Adds those that opening the plan does not: failure files, the models in a folder that are no
 * bodies, and the programs that `subject_cmd` names. The run has its folder and its config. */
bool inputs_complete(Run *run, Error *error);

/* Whether `path` is the config file that the run read, in its checkout or in this one. */
bool inputs_have_config(const Run *run, const char *path);
/* The first way in which the project differs from what the run saw, as a new string such as
 * "hero.glb has changed"; or NULL. `config_path` is the config of the project at hand, which need
 * not exist. */
char *inputs_staleness(const Run *run, const char *config_path);
