/* The flags that say what a run checks, and the configuration that they make. */
#pragma once

#include "cli/command.h"
#include "config/config.h"
#include "store/runs.h"

extern const Option budget_options[], solver_options[], subject_options[], body_options[],
    skin_sweep_options[];

/* --config, or the default file if it is there; else NULL. */
const char *setup_config_path(const Args *args);
/* The JSON of --config or of the default file; an empty object when there is neither. */
cJSON *setup_read_config(const Args *args, Error *error);
bool setup_lay_flags_over(const Args *args, cJSON *json, Error *error);
/* The part of that for --subject, --subject-cmd and --answers, and whether one is given. */
bool setup_lay_solver_over(const Args *args, cJSON *json, Error *error);
bool setup_names_solver(const Args *args);

/* The configuration of a run, with the operands as its bodies and its suites settled. */
bool setup_for_run(const Args *args, Config *config, Error *error);
/* Gives a run, whose plan is open, its config and all else that says what it was made from. */
bool setup_describe_run(const Args *args, const Config *config, Run *run, Error *error);
