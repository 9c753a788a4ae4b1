#include "config/config_range.h"

#include <stdlib.h>
#include <string.h>

#include "config/body_settings.h"

static cJSON *object_at(cJSON *json, const char *key)
{
    return json_get(json, key) ? json_get(json, key) : cJSON_AddObjectToObject(json, key);
}

static void set_range(cJSON *settings, const char *role, const char *key, const double ends_deg[2])
{
    cJSON *axes = object_at(object_at(settings, "ranges"), role);
    cJSON_DeleteItemFromObjectCaseSensitive(axes, key);
    json_add_numbers(axes, key, ends_deg, 2);
}

static bool read_ends(const char *text, double ends_deg[2])
{
    for (int i = 0; i < 2; i++) {
        char *end;
        ends_deg[i] = strtod(text, &end);
        if (end == text || !isfinite(ends_deg[i]) || *end != (i == 0 ? ':' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

bool config_json_set_range(cJSON *json, const char *text, Error *error)
{
    const char *dot = strchr(text, '.'), *equals = strchr(text, '=');
    double ends_deg[2];
    if (!dot || !equals || dot > equals || !read_ends(equals + 1, ends_deg))
        return error_set(error, "cannot read '%s'; write it as wrist.flex=-80:80", text);
    char *role = text_format("%.*s", (int)(dot - text), text);
    char *key = text_format("%.*s_deg", (int)(equals - dot - 1), dot + 1);
    BodySettings settings = {0};
    set_range(json, role, key, ends_deg);
    bool ok = body_settings_read(json, &settings, error);
    cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(json, "bodies"))
        if (cJSON_IsObject(entry) && json_get(entry, "ranges"))
            set_range(entry, role, key, ends_deg);
    free(role);
    free(key);
    return ok;
}
