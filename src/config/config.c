#include "config/config.h"

#include <string.h>

#include "base/format_version.h"
#include "base/memory.h"
#include "harness/pattern.h"
#include "os/file.h"
#include "os/json_file.h"
#include "sample/sample.h"
#include "skin/pose/pose.h"

bool config_take(cJSON *json, Config *config, Error *error)
{
    *config = config_defaults();
    config->json = json;
    return format_version_check(json, CONFIG_VERSION, error) &&
           settings_check_keys(json, SECTIONS_ALL, NULL, NULL, error) &&
           settings_read(json, SECTIONS_ALL, config, error) &&
           (!!config->subject + !!config->subject_cmd + !!config->answers <= 1 ||
            error_set(error, "give only one of subject, subject_cmd and answers"));
}

void config_free(Config *config)
{
    cJSON_Delete(config->json);
    text_free(&config->repair_flags);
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

static bool is_pose_name(const char *word)
{
    const char *const *pose = built_in_pose_names;
    while (*pose && !text_equal(word, *pose))
        pose++;
    return *pose != NULL;
}

static void rebase_item(cJSON *item, const char *from_folder, const char *to_folder)
{
    for (cJSON *child = cJSON_IsArray(item) ? item->child : NULL; child; child = child->next)
        rebase_item(child, from_folder, to_folder);
    if (cJSON_IsObject(item))
        config_json_rebase(item, from_folder, to_folder);
    if (!item || !cJSON_IsString(item) || sample_is_name(item->valuestring))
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
    FOR_EACH_SETTING (setting, SECTIONS_ALL)
        if (setting->traits & IS_PATH && !(setting->traits & MAY_NAME_A_POSE &&
                                           is_pose_name(json_string_or(json, setting->key, ""))))
            rebase_item(json_get(json, setting->key), from_folder, to_folder);
    /* In a body's entry, and in a waiver. */
    rebase_item(json_get(json, "path"), from_folder, to_folder);
    rebase_item(json_get(json, "body"), from_folder, to_folder);
}

void config_json_set(cJSON *json, const char *key, cJSON *value)
{
    bool names_solver = false;
    FOR_EACH_SETTING (setting, SECTION_SOLVER)
        names_solver |= setting->traits & NAMES_SOLVER && text_equal(key, setting->key);
    for (const Setting *other; names_solver && (other = config_json_solver(json));)
        cJSON_DeleteItemFromObjectCaseSensitive(json, other->key);
    if (names_solver)
        cJSON_DeleteItemFromObjectCaseSensitive(json, "subject_folder");
    cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(json, "bodies"))
        if (cJSON_IsObject(entry))
            cJSON_DeleteItemFromObjectCaseSensitive(entry, key);
    cJSON_DeleteItemFromObjectCaseSensitive(json, key);
    cJSON_AddItemToObject(json, key, value);
}

const Setting *config_json_solver(const cJSON *json)
{
    FOR_EACH_SETTING (setting, SECTION_SOLVER)
        if (setting->traits & NAMES_SOLVER && json_get(json, setting->key))
            return setting;
    return NULL;
}

bool config_json_starts_solver(const cJSON *json)
{
    return json_get(json, "subject") || json_get(json, "subject_cmd");
}

bool config_selects(const Config *config, const char *property)
{
    return pattern_any_matches(config->suites, property);
}

bool config_same_path(const char *a, const char *b)
{
    return text_equal(a, b) || (a && b && file_same(a, b));
}

const char *config_body_path(const cJSON *entry)
{
    return cJSON_IsString(entry) ? entry->valuestring : json_string_or(entry, "path", NULL);
}

/* The last entry with settings that names just this file or folder. */
static const cJSON *entry_naming(const cJSON *json, const char *path)
{
    const cJSON *entry, *found = NULL;
    cJSON_ArrayForEach (entry, json_get(json, "bodies"))
        if (cJSON_IsObject(entry) && config_same_path(config_body_path(entry), path))
            found = entry;
    return found;
}

static bool is_root(const char *folder)
{
    char *above = path_join(folder, "..");
    bool same = file_same(folder, above);
    free(above);
    return same;
}

const cJSON *config_body_entry(const cJSON *json, const char *path)
{
    const cJSON *entry = entry_naming(json, path);
    if (entry || sample_is_name(path))
        return entry;
    char *folder = path_folder(path);
    while (folder_exists(folder) && !(entry = entry_naming(json, folder)) && !is_root(folder)) {
        /* By name while there is one, since ".." would leave a link by its other end. */
        bool has_name = !text_equal(path_name(folder), ".") && !text_equal(path_name(folder), "..");
        char *above = has_name ? path_folder(folder) : path_join(folder, "..");
        free(folder);
        folder = above;
    }
    free(folder);
    return entry;
}

const cJSON *config_stored_entry(const Run *run, const char *path)
{
    path = run_relative_path(run, path);
    const cJSON *entry, *nearest = NULL;
    size_t longest = 0;
    cJSON_ArrayForEach (entry, json_get(run->config, "bodies")) {
        if (!cJSON_IsObject(entry))
            continue;
        const char *listed = run_relative_path(run, json_string_or(entry, "path", ""));
        size_t length =
            text_equal(listed, ".") || text_equal(listed, run->folder) ? 0 : strlen(listed);
        while (length && listed[length - 1] == '/')
            length--;
        bool covers =
            length ? strncmp(path, listed, length) == 0 && (!path[length] || path[length] == '/')
                   : !sample_is_name(path) && !path_is_absolute(path) &&
                         !text_starts_with(path, "../");
        if (covers && length >= longest) {
            nearest = entry;
            longest = length;
        }
    }
    return nearest;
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
    config_entry_settings(config, config_body_entry(config->json, path), settings);
}

void config_entry_settings(const Config *config, const cJSON *entry, BodySettings *settings)
{
    Config own = *config;
    settings_read_stored(entry, SECTIONS_PER_BODY, &own);
    *settings = own.body;
    settings->character.repair_flags = config->repair_flags.data;
    settings->character.thresholds = &settings->thresholds;
    settings->character.ranges = &settings->ranges;
    settings->character.joint_limits = &settings->joint_limits;
    settings->character.limits = config->limits;
}
