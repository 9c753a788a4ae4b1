/* The config's "policy": what counts as a change, and which changes stop a release. */
#pragma once

#include "config/settings.h"

#define DEFAULT_SLOWER_PERCENT 3.0
#define DEFAULT_DRIFT_FACTOR 10.0
#define DEFAULT_DRIFT_FLOOR 1e-6

typedef enum ChangeKind {
    CHANGE_NEW_FAILURE,
    CHANGE_STILL_FAILING,
    CHANGE_WAIVER_EXPIRED,
    CHANGE_DRIFT,
    CHANGE_MOVED,
    CHANGE_SLOWER,
    CHANGE_MISSING,
    CHANGE_SKIPPED,
    CHANGE_SUBJECT,
    CHANGE_LOOSER_LIMIT,
    CHANGE_FEWER_CASES,
    CHANGE_PARTIAL_BASELINE,
    CHANGE_INCONCLUSIVE,
    CHANGE_NEW_WARNING,
    CHANGE_STAGED_DIFFERS,
    CHANGE_UNSURE,
    CHANGE_OTHER_MACHINE,
    CHANGE_WAIVED,
    CHANGE_STAGED, /* programs know it as waived, as they do the verdict */
    CHANGE_FIXED,
    CHANGE_IMPROVED,
    CHANGE_FASTER,
    CHANGE_ADDED,
    CHANGE_INPUT,
    CHANGE_KIND_COUNT,
} ChangeKind;

/* "new_failure", for JSON; and "new failure", for people. */
const char *change_kind_name(ChangeKind kind);
const char *change_kind_title(ChangeKind kind);

/* What a change does to the verdict. Whatever is not EFFECT_NONE stops a release. */
typedef enum Effect { EFFECT_NONE, EFFECT_UNDECIDED, EFFECT_FAILS } Effect;

/* "none", "inconclusive" or "fail" */
const char *effect_name(Effect effect);

typedef struct Policy {
    const char *baseline; /* points into the JSON; or NULL */
    double slower_percent;
    double drift_factor, drift_floor, drift_room_percent;
    double moved_cm;                 /* at size 1 */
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
