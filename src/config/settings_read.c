/* Reading a config's JSON by the table of settings. */
#include <assert.h>

#include "base/memory.h"
#include "config/config.h"

static bool read_number(const Setting *setting, const cJSON *json, double *number, Error *error)
{
    const char *key = setting->key;
    if (!json_read_positive(json, key, number, error))
        return false;
    if (*number <= setting->above)
        return error_set(error, "%s: must be above %g", key, setting->above);
    if (*number < setting->least)
        return error_set(error, "%s: must be at least %g", key, setting->least);
    return !setting->most || *number <= setting->most ||
           error_set(error, "%s: must be at most %g", key, setting->most);
}

static bool read_group(const cJSON *json, unsigned sections, const char *group, Config *config,
                       Error *error);

static bool read_setting(const Setting *setting, const cJSON *json, Config *config, Error *error)
{
    const char *key = setting->key, *word = NULL;
    const cJSON *value = json_get(json, key);
    void *field = (char *)config + setting->offset;
    if (setting->read)
        return setting->read(json, config, error);
    switch (setting->type) {
    case SETTING_GROUP:
        return (read_group(value, setting->section, key, config, error) &&
                (!value || settings_check_keys(value, setting->section, key, NULL, error))) ||
               error_at(error, "%s", key);
    case SETTING_NUMBER:
        return !value || read_number(setting, json, field, error);
    case SETTING_INTEGER:
        return json_read_integer(json, key, JSON_OPTIONAL, (int64_t)setting->least,
                                 (int64_t)setting->most, field, error);
    case SETTING_SWITCH:
        return json_read_bool(json, key, JSON_OPTIONAL, field, error);
    case SETTING_TEXT:
        return json_read_string(json, key, JSON_OPTIONAL, field, error);
    case SETTING_CHOICE:
        return json_read_string(json, key, JSON_OPTIONAL, &word, error) &&
               (!word || setting_choose(key, word, setting->choices, field, error));
    case SETTING_JSON:
        return json_read_strings(json, key, field, error);
    default:
        return true;
    }
}

static bool read_group(const cJSON *json, unsigned sections, const char *group, Config *config,
                       Error *error)
{
    FOR_EACH_SETTING (setting, sections)
        if (text_equal(setting->group, group) && !read_setting(setting, json, config, error))
            return false;
    return true;
}

bool settings_read(const cJSON *json, unsigned sections, Config *config, Error *error)
{
    return read_group(json, sections, NULL, config, error);
}

void settings_read_stored(const cJSON *json, unsigned sections, Config *config)
{
    Error passed_over;
    FOR_EACH_SETTING (setting, sections)
        if (!setting->group)
            read_setting(setting, json, config, &passed_over);
}

bool settings_check_keys(const cJSON *json, unsigned sections, const char *group, const char *also,
                         Error *error)
{
    const char **keys = NULL;
    size_t count = 0;
    FOR_EACH_SETTING (setting, sections)
        if (text_equal(setting->group, group))
            *APPEND(keys, count) = setting->key;
    *APPEND(keys, count) = also;
    *APPEND(keys, count) = NULL;
    bool ok = json_check_keys(json, keys, error);
    free((void *)keys);
    return ok;
}

bool setting_choose(const char *name, const char *word, const char *const *choices, int *choice,
                    Error *error)
{
    Suggestion suggestion = {word};
    error_write(error, "%s: '%s' is not one of", name, word);
    for (int i = 0; choices[i]; i++) {
        if (text_equal(choices[i], word)) {
            *choice = i;
            return true;
        }
        suggestion_offer(&suggestion, choices[i]);
        error_write(error, "%s%s %s", error->message, i ? "," : "", choices[i]);
    }
    return suggestion_explain(&suggestion, error);
}

Config config_defaults(void)
{
    Config config = {.body.ranges = joint_ranges_default(),
                     .body.joint_limits = joint_limits_default()};
    FOR_EACH_SETTING (setting, SECTIONS_ALL) {
        void *field = (char *)&config + setting->offset;
        if (setting->type == SETTING_NUMBER)
            *(double *)field = setting->fallback;
        else if (setting->type == SETTING_INTEGER)
            *(int64_t *)field = (int64_t)setting->fallback;
    }
    return config;
}

const void *setting_field(const Setting *setting, const Config *config)
{
    return (const char *)config + setting->offset;
}

const cJSON *setting_json(const Setting *setting, const Config *config)
{
    assert(setting->type == SETTING_JSON);
    return *(const cJSON *const *)setting_field(setting, config);
}

double setting_number(const Setting *setting, const Config *config)
{
    const void *field = setting_field(setting, config);
    switch (setting->type) {
    case SETTING_INTEGER:
        return (double)*(const int64_t *)field;
    case SETTING_SWITCH:
        return *(const bool *)field;
    case SETTING_CHOICE:
        return *(const int *)field;
    default:
        assert(setting->type == SETTING_NUMBER);
        return *(const double *)field;
    }
}
