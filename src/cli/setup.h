/* The flags that say what a run checks, and the configuration that they make. */
#pragma once

#include "cli/command.h"
#include "config/config.h"
#include "store/runs.h"

#define CONFIG_OPTION                                                                              \
    "--config", "FILE", "The project's settings (default " DEFAULT_CONFIG ", if it is there)"

/* The flags of SECTION_BODY, after --config; and those that name a solver to start. */
extern const Option body_options[], subject_options[];
/* Those of the solver, the bodies and their motions: all that a case runs with. */
extern const Option case_options[];

/* --config, or the default file if it is there; else NULL. */
const char *setup_config_path(const Args *args);
/* The JSON of --config or of the default file; an empty object when there is neither. */
cJSON *setup_read_config(const Args *args, Error *error);
bool setup_lay_flags_over(const Args *args, unsigned sections, cJSON *json, Error *error);
bool setup_names_solver(const Args *args);

/* A config is made in two steps, between which its JSON may be changed. The first reads that JSON,
 * unless it has some, and lays the flags over it. The second checks it and fills the fields. */
bool setup_gather(const Args *args, Config *config, Error *error);
bool setup_take(const Args *args, Config *config, Error *error);

/* Makes `args->config` for a run, with the operands as its bodies and its suites settled. */
bool setup_for_run(const Args *args, Error *error);
/* Gives a run, whose plan is open, `args->config` and all else that says what it was made from. */
bool setup_describe_run(const Args *args, Run *run, Error *error);
