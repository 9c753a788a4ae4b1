/* The config's "policy": what counts as a change, and which changes stop a release. */
#pragma once

#include "config/change_kind.h"
#include "config/settings.h"

#define DEFAULT_SLOWER_PERCENT 3.0

typedef struct Policy {
    const char *baseline; /* points into the JSON; or NULL */
    double slower_percent;
    double drift_factor, drift_floor, drift_room_percent;
    bool blocks[CHANGE_KIND_COUNT];  /* as the config says */
    bool allowed[CHANGE_KIND_COUNT]; /* for this command alone */
    bool is_separate;                /* asked for by name, from a file that the runs do not read */
} Policy;

/* `config` may be NULL, or have no policy, which gives the defaults. */
bool policy_read(const cJSON *config, Policy *policy, Error *error);
/* The table of settings calls this with the policy's object. */
bool policy_read_blocks(const cJSON *json, struct Config *config, Error *error);
/* Stops the kind of change with that name from blocking. A failure needs a waiver instead. */
bool policy_allow(Policy *policy, const char *kind_name, Error *error);
/* Of a change of that kind to that property or benchmark, which may be NULL. */
Effect policy_effect(const Policy *policy, ChangeKind kind, const char *name);
