/* What a run checks. The config file and the flags are one JSON object, the flags laid over the
 * file; each run stores it, so that its failures can be replayed. */
#pragma once

#include "config/policy.h"
#include "config/settings.h"
#include "skin/character/character.h"
#include "store/runs.h"

#define DEFAULT_CONFIG "rigproof.json"
#define DEFAULT_DATABASE "reports/rigproof.db"

enum { CONFIG_VERSION = 1 };

/* What may stand at the top of a config for all bodies, or in one body's entry. */
typedef struct BodySettings {
    CharacterOptions character;
    Thresholds thresholds;
    JointRanges ranges, joint_limits;
    const char *poses, *staged_poses, *layer;
    const cJSON *clip_from, *lacks;
} BodySettings;

/* Everything points into `json`; an absent value is NULL, 0 or its default. Relative paths start
 * from the current folder. */
typedef struct Config {
    cJSON *json;
    const cJSON *suites;   /* patterns */
    const cJSON *skip;     /* patterns */
    const cJSON *bodies;   /* see config_body_path */
    const cJSON *failures; /* paths of failure files, or of folders of them */
    const cJSON *limits;   /* by pattern; the longest match counts */
    const cJSON *waivers;
    const char *rig;
    const char *subject, *subject_cmd, *answers; /* one at most */
    const char *subject_folder;                  /* where subject_cmd runs */
    int64_t seed, cases;
    bool strict;
    double timeout_s;
    double tolerance_cm, tolerance_deg;
    BodySettings body; /* without any entry's; see config_body_settings */
    Policy policy;
    Text repair_flags; /* owned; see CharacterOptions */
} Config;

Config config_defaults(void);
/* Checks `json` and takes it, also on failure. */
bool config_take(cJSON *json, Config *config, Error *error);
void config_free(Config *config);

/* The setting by which a config's JSON names a solver, or NULL. */
const Setting *config_json_solver(const cJSON *json);
/* Whether that is one to start: a library or a command, not a file of answers. */
bool config_json_starts_solver(const cJSON *json);

/* Whether a pattern of its `suites` matches. */
bool config_selects(const Config *config, const char *property);
/* Whether two paths or sample names are one, or lead to one file. NULL equals only NULL. */
bool config_same_path(const char *a, const char *b);

/* An entry of `bodies` names a model, a folder or a sample, alone or with settings of its own. */
const char *config_body_path(const cJSON *entry);
/* The entry with settings for that body, or else for the nearest folder above it; or NULL. */
const cJSON *config_body_entry(const cJSON *json, const char *path);
/* The same in a run's config, by the text of the paths, since the files may be long gone. */
const cJSON *config_stored_entry(const Run *run, const char *path);
/* The project's settings with the body's own laid over them. They point into the config and into
 * themselves, so do not copy them. */
void config_body_settings(const Config *config, const char *path, BodySettings *settings);
void config_entry_settings(const Config *config, const cJSON *entry, BodySettings *settings);

/* A config file's checked JSON, with its paths made to start from the current folder. */
cJSON *config_json_read(const char *path, Error *error);
/* Rewrites the relative paths, which start from `from_folder`, to start from `to_folder`. */
void config_json_rebase(cJSON *json, const char *from_folder, const char *to_folder);
/* Replaces or adds a key, and takes `value`. It overrides the bodies' own settings, and one way to
 * name a subject replaces the others. */
void config_json_set(cJSON *json, const char *key, cJSON *value);
/* Replaces the bodies; those that were listed keep their settings. */
void config_json_choose_bodies(cJSON *json, const char *const *paths, int count);
