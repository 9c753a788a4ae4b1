#include "config/config.h"

#include <string.h>

#include "base/format_version.h"
#include "base/memory.h"
#include "config/policy.h"
#include "config/waiver.h"
#include "os/file.h"
#include "sample/sample.h"
#include "skin/pose/pose.h"

enum { CONFIG_VERSION = 1 };

static const char *const config_keys[] = {
    "version",        "suites",    "seed",    "cases",  "timeout_s",       "failures",
    "limits",         "tolerance", "bodies",  "rig",    "subject",         "subject_cmd",
    "subject_folder", "answers",   "waivers", "policy", BODY_SETTING_KEYS, NULL,
};
static const char *const path_keys[] = {
    "bodies", "failures",  "rig",   "subject",      "subject_folder", "answers", "path",
    "poses",  "clip_from", "layer", "staged_poses", "waivers",        "body"};
static const char *const subject_keys[] = {"subject", "subject_cmd", "answers"};

static bool read_budget(const cJSON *json, Config *config, Error *error)
{
    return json_read_strings(json, "suites", &config->suites, error) &&
           json_read_strings(json, "failures", &config->failures, error) &&
           json_read_integer(json, "seed", JSON_OPTIONAL, 0, CONFIG_MAX_SEED, &config->seed,
                             error) &&
           json_read_integer(json, "cases", JSON_OPTIONAL, 1, CONFIG_MAX_CASES, &config->cases,
                             error) &&
           json_read_positive(json, "timeout_s", &config->timeout_s, error);
}

static bool read_limits(const cJSON *json, Config *config, Error *error)
{
    const cJSON *tolerance = NULL, *item;
    if (!json_read_object(json, "limits", JSON_OPTIONAL, &config->limits, error) ||
        !json_read_object(json, "tolerance", JSON_OPTIONAL, &tolerance, error))
        return false;
    cJSON_ArrayForEach (item, config->limits)
        if (!isfinite(cJSON_GetNumberValue(item)))
            return error_set(error, "limits: %s: must be a finite number", item->string);
    return !tolerance ||
           (json_check_keys(tolerance, (const char *const[]){"cm", "deg", NULL}, error) &&
            json_read_positive(tolerance, "cm", &config->tolerance_cm, error) &&
            json_read_positive(tolerance, "deg", &config->tolerance_deg, error)) ||
           error_at(error, "tolerance");
}

static bool read_arm(const cJSON *json, Config *config, Error *error)
{
    return json_read_string(json, "rig", JSON_OPTIONAL, &config->rig, error) &&
           json_read_string(json, "subject", JSON_OPTIONAL, &config->subject, error) &&
           json_read_string(json, "subject_cmd", JSON_OPTIONAL, &config->subject_cmd, error) &&
           json_read_string(json, "subject_folder", JSON_OPTIONAL, &config->subject_folder,
                            error) &&
           json_read_string(json, "answers", JSON_OPTIONAL, &config->answers, error) &&
           (!!config->subject + !!config->subject_cmd + !!config->answers <= 1 ||
            error_set(error, "give only one of subject, subject_cmd and answers"));
}

static bool check_body(const cJSON *entry, Error *error)
{
    static const char *const keys[] = {"path", BODY_SETTING_KEYS, NULL};
    const char *path;
    BodySettings settings = {0};
    return cJSON_IsString(entry) || (json_check_keys(entry, keys, error) &&
                                     json_read_string(entry, "path", JSON_REQUIRED, &path, error) &&
                                     body_settings_read(entry, &settings, error));
}

static bool read_skin(const cJSON *json, Config *config, Error *error)
{
    BodySettings settings = {0};
    if (!body_settings_read(json, &settings, error) ||
        !json_read_array(json, "bodies", JSON_OPTIONAL, &config->bodies, error))
        return false;
    int index = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, config->bodies) {
        if (!check_body(entry, error))
            return error_at(error, "bodies[%d]", index);
        index++;
    }
    return true;
}

bool config_take(cJSON *json, Config *config, Error *error)
{
    *config = (Config){.json = json, .seed = 1, .timeout_s = DEFAULT_TIMEOUT_S};
    Policy policy;
    return format_version_check(json, CONFIG_VERSION, error) &&
           json_check_keys(json, config_keys, error) && read_budget(json, config, error) &&
           read_limits(json, config, error) && read_arm(json, config, error) &&
           waivers_check(json, error) && policy_read(json, &policy, error) &&
           read_skin(json, config, error);
}

void config_free(Config *config)
{
    cJSON_Delete(config->json);
    *config = (Config){0};
}

cJSON *config_json_read(const char *path, Error *error)
{
    cJSON *json = json_read_file(path, NULL, error);
    Config config;
    if (!json)
        return NULL;
    if (!config_take(json, &config, error)) {
        json_error_in_file(path, error);
        config_free(&config);
        return NULL;
    }
    char *folder = path_folder(path);
    config_json_rebase(json, folder, ".");
    free(folder);
    return json;
}

static bool is_no_path(const cJSON *item)
{
    for (const char *const *pose = built_in_pose_names; *pose; pose++)
        if (text_equal(item->string, "layer") && text_equal(item->valuestring, *pose))
            return true;
    return sample_is_name(item->valuestring);
}

static void rebase_item(cJSON *item, const char *from_folder, const char *to_folder)
{
    if (!item)
        return;
    for (cJSON *child = cJSON_IsArray(item) ? item->child : NULL; child; child = child->next)
        rebase_item(child, from_folder, to_folder);
    if (cJSON_IsObject(item))
        config_json_rebase(item, from_folder, to_folder);
    if (!cJSON_IsString(item) || is_no_path(item))
        return;
    /* Files written on Windows. */
    for (char *c = item->valuestring; *c; c++)
        *c = *c == '\\' ? '/' : *c;
    char *path = path_rebase(item->valuestring, from_folder, to_folder);
    cJSON_SetValuestring(item, path);
    free(path);
}

void config_json_rebase(cJSON *json, const char *from_folder, const char *to_folder)
{
    if (json_get(json, "subject_cmd") && !json_get(json, "subject_folder"))
        json_add_string(json, "subject_folder", ".");
    for (size_t i = 0; i < COUNT_OF(path_keys); i++)
        rebase_item(json_get(json, path_keys[i]), from_folder, to_folder);
}

void config_json_set(cJSON *json, const char *key, cJSON *value)
{
    bool names_subject = false;
    for (size_t i = 0; i < COUNT_OF(subject_keys); i++)
        names_subject |= text_equal(key, subject_keys[i]);
    for (size_t i = 0; names_subject && i < COUNT_OF(subject_keys); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(json, subject_keys[i]);
    if (names_subject)
        cJSON_DeleteItemFromObjectCaseSensitive(json, "subject_folder");
    cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(json, "bodies"))
        if (cJSON_IsObject(entry))
            cJSON_DeleteItemFromObjectCaseSensitive(entry, key);
    cJSON_DeleteItemFromObjectCaseSensitive(json, key);
    cJSON_AddItemToObject(json, key, value);
}

bool config_json_starts_solver(const cJSON *json)
{
    return json_get(json, "subject") || json_get(json, "subject_cmd");
}

const char *config_body_path(const cJSON *entry)
{
    return cJSON_IsString(entry) ? entry->valuestring : json_string_or(entry, "path", NULL);
}

/* The last entry with settings that names just this file or folder. */
static const cJSON *entry_naming(const cJSON *json, const char *path)
{
    const cJSON *entry, *found = NULL;
    cJSON_ArrayForEach (entry, json_get(json, "bodies")) {
        const char *listed = config_body_path(entry);
        if (cJSON_IsObject(entry) && listed &&
            (text_equal(listed, path) || file_same(listed, path)))
            found = entry;
    }
    return found;
}

const cJSON *config_body_entry(const cJSON *json, const char *path)
{
    const cJSON *entry = entry_naming(json, path);
    if (entry || sample_is_name(path))
        return entry;
    char *folder = path_folder(path);
    while (folder_exists(folder) && !(entry = entry_naming(json, folder)) &&
           !file_same(folder, "/")) {
        /* By name while there is one, since ".." would leave a link by its other end. */
        bool has_name = !text_equal(path_name(folder), ".") && !text_equal(path_name(folder), "..");
        char *above = has_name ? path_folder(folder) : path_join(folder, "..");
        free(folder);
        folder = above;
    }
    free(folder);
    return entry;
}

void config_json_choose_bodies(cJSON *json, const char *const *paths, int count)
{
    cJSON *bodies = cJSON_CreateArray();
    for (int i = 0; i < count; i++) {
        cJSON *entry = cJSON_Duplicate(config_body_entry(json, paths[i]), true);
        if (entry)
            config_json_set(entry, "path", cJSON_CreateString(paths[i]));
        cJSON_AddItemToArray(bodies, entry ? entry : cJSON_CreateString(paths[i]));
    }
    config_json_set(json, "bodies", bodies);
}

void config_body_settings(const Config *config, const char *path, BodySettings *settings)
{
    Error checked_before;
    *settings =
        (BodySettings){.thresholds = thresholds_default(), .ranges = joint_ranges_default()};
    body_settings_read(config->json, settings, &checked_before);
    body_settings_read(config_body_entry(config->json, path), settings, &checked_before);
    settings->character.thresholds = &settings->thresholds;
    settings->character.ranges = &settings->ranges;
    settings->character.limits = config->limits;
}
