#include "config/failure.h"

#include <math.h>

#include "base/format_version.h"
#include "base/memory.h"
#include "config/waiver.h"
#include "os/file.h"
#include "os/json_file.h"
#include "skin/faults/reaching.h"
#include "store/results.h"

enum { FAILURE_VERSION = 1 };

/* Its own waivers stay, so that a replay measures what the run did. */
static void narrow_waivers(cJSON *config, const Failure *failure)
{
    cJSON *waivers = json_get(config, "waivers");
    for (cJSON *entry = waivers ? waivers->child : NULL, *next; entry; entry = next) {
        Waiver waiver;
        Error ignored;
        next = entry->next;
        if (!waiver_read(entry, &waiver, &ignored) ||
            !(waiver_names(&waiver, failure->property, failure->body) ||
              waiver_spans_body(&waiver, failure->body)))
            cJSON_Delete(cJSON_DetachItemViaPointer(waivers, entry));
    }
    if (waivers && !waivers->child)
        cJSON_DeleteItemFromObjectCaseSensitive(config, "waivers");
}

static void narrow_config(cJSON *config, const Result *result)
{
    static const char *const of_the_sweep[] = {"suites", "failures", RUN_ORIGIN_KEY,
                                               RUN_DECLARED_KEY};
    for (size_t i = 0; i < COUNT_OF(of_the_sweep); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(config, of_the_sweep[i]);
    if (result->body) {
        FOR_EACH_SETTING (setting, SECTION_SOLVER)
            if (setting->type == SETTING_TEXT && !property_is_of_reach(result->name))
                cJSON_DeleteItemFromObjectCaseSensitive(config, setting->key);
        config_json_choose_bodies(config, (const char *const *)&result->body, 1);
    } else {
        cJSON_DeleteItemFromObjectCaseSensitive(config, "bodies");
        cJSON_DeleteItemFromObjectCaseSensitive(config, "poses");
    }
}

static char *only_body(const cJSON *config)
{
    return text_copy(config_body_path(cJSON_GetArrayItem(json_get(config, "bodies"), 0)));
}

bool failure_from_store(Store *store, int64_t id, Failure *failure, Run *run, Error *error)
{
    *failure = (Failure){0};
    ResultList list = {0};
    int64_t run_id;
    bool ok = store_load_example(store, id, &run_id, &list, error) &&
              store_load_run(store, run_id, run, error);
    for (size_t i = 0; ok && i < list.results->example_count; i++) {
        const Example *example = &list.results->examples[i];
        if (example->id != id)
            continue;
        *failure =
            (Failure){text_copy(list.results->name), NULL, cJSON_Duplicate(example->input, true),
                      cJSON_Duplicate(run->config, true), example->value};
        narrow_config(failure->config, list.results);
        /* If that folder is gone, the database came from elsewhere and this one stands for it. */
        config_json_rebase(failure->config, run->folder, ".");
        failure->body = only_body(failure->config);
        narrow_waivers(failure->config, failure);
    }
    result_list_free(&list);
    return ok;
}

static bool failure_from_json(const cJSON *json, const char *folder, Failure *failure, Error *error)
{
    static const char *const keys[] = {"version", "property", "value", "input", "config", NULL};
    const char *property = NULL;
    const cJSON *input = NULL, *config = NULL, *item;
    if (!format_version_check(json, FAILURE_VERSION, error) ||
        !json_check_keys(json, keys, error) ||
        !json_read_string(json, "property", JSON_REQUIRED, &property, error) ||
        !json_read_object(json, "input", JSON_REQUIRED, &input, error) ||
        !json_read_object(json, "config", JSON_OPTIONAL, &config, error))
        return false;
    cJSON_ArrayForEach (item, input)
        if (!cJSON_IsString(item) && !isfinite(cJSON_GetNumberValue(item)))
            return error_set(error, "input: %s: must be a number or a name", item->string);
    *failure = (Failure){text_copy(property), NULL, cJSON_Duplicate(input, true),
                         config ? cJSON_Duplicate(config, true) : cJSON_CreateObject(),
                         json_number_or(json, "value", NAN)};
    Config checked;
    if (!config_take(failure->config, &checked, error))
        return error_at(error, "config");
    config_json_rebase(failure->config, folder, ".");
    failure->body = only_body(failure->config);
    return true;
}

bool failure_read(const char *path, Failure *failure, Error *error)
{
    *failure = (Failure){0};
    cJSON *json = json_read_file(path, NULL, error);
    char *folder = path_folder(path);
    bool ok = json &&
              (failure_from_json(json, folder, failure, error) || json_error_in_file(path, error));
    free(folder);
    cJSON_Delete(json);
    return ok;
}

cJSON *failure_to_json(const Failure *failure, const char *folder)
{
    cJSON *json = cJSON_CreateObject(), *config = cJSON_Duplicate(failure->config, true);
    config_json_rebase(config, ".", folder);
    cJSON_AddNumberToObject(json, "version", FAILURE_VERSION);
    json_add_string(json, "property", failure->property);
    cJSON_AddNumberToObject(json, "value", failure->value);
    cJSON_AddItemToObject(json, "input", cJSON_Duplicate(failure->input, true));
    cJSON_AddItemToObject(json, "config", config);
    return json;
}

void failure_free(Failure *failure)
{
    free(failure->property);
    free(failure->body);
    cJSON_Delete(failure->input);
    cJSON_Delete(failure->config);
}

bool failure_list_read(const cJSON *paths, FailureList *list, Error *error)
{
    PathList files = {0};
    bool ok = true;
    const cJSON *path;
    cJSON_ArrayForEach (path, paths) {
        if (!folder_exists(path->valuestring))
            path_list_add(&files, path->valuestring);
        else if (ok)
            ok =
                folder_list(path->valuestring, (const char *const[]){".json", NULL}, &files, error);
    }
    for (size_t i = 0; ok && i < files.count; i++)
        ok = failure_read(files.paths[i], APPEND(list->failures, list->count), error);
    path_list_free(&files);
    return ok;
}

void failure_list_free(FailureList *list)
{
    for (size_t i = 0; i < list->count; i++)
        failure_free(&list->failures[i]);
    free(list->failures);
    *list = (FailureList){0};
}
