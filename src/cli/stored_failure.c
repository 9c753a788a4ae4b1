#include "cli/stored_failure.h"

#include <string.h>

#include "base/memory.h"
#include "cli/publish.h"
#include "cli/setup.h"
#include "harness/pattern.h"
#include "os/shell_word.h"
#include "run/origin.h"

bool stored_failure_load(const Args *args, const char *name, StoredFailure *stored, Error *error)
{
    *stored = (StoredFailure){0};
    if (name[strspn(name, "0123456789")] != '\0')
        return failure_read(name, &stored->failure, error);
    Store *store = database_open(args, STORE_MUST_EXIST, error);
    bool ok = store && failure_from_store(store, strtoll(name, NULL, 10), &stored->failure,
                                          &stored->found_in, error);
    store_close(store);
    return ok;
}

static bool names_same_code(const cJSON *found_with, const cJSON *project)
{
    const char *library = json_string_or(found_with, "subject", NULL);
    if (library)
        return config_same_path(library, json_string_or(project, "subject", NULL));
    return text_equal(json_string_or(found_with, "subject_cmd", ""),
                      json_string_or(project, "subject_cmd", NULL));
}

/* With the folder that the project runs it in, since another may hold another script. */
static void take_solver(const cJSON *project, cJSON *json)
{
    static const char *const keys[] = {"subject", "subject_cmd", "subject_folder"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(json, keys[i]);
        cJSON_AddItemToObject(json, keys[i], cJSON_Duplicate(json_get(project, keys[i]), true));
    }
}

static bool refuse(const cJSON *found_with, Error *error)
{
    const Setting *solver = config_json_solver(found_with);
    Text word = {0};
    text_add_shell_word(&word, solver ? json_string_or(found_with, solver->key, "") : "");
    error_write(error,
                "the failure was found with a solver that no flag or config names here, so nothing "
                "was run; name yours with --subject or --subject-cmd or, if you trust the "
                "failure's own, give %s %s",
                solver ? solver->flag.name : "--subject", word.data);
    text_free(&word);
    return false;
}

static bool was_made_here(const Run *run, const Args *args)
{
    return origin_is_genuine(run) &&
           (path_is_within(".", run->folder) ||
            path_is_within(args_string(args, "--db", DEFAULT_DATABASE), run->folder));
}

static bool settle_solver(const Args *args, const Failure *failure, const Run *found_in,
                          cJSON *json, Error *error)
{
    const cJSON *found_with = failure->config;
    if (strpbrk(failure->property, "*?[\\") || !strchr(failure->property, '.'))
        return error_set(error, "'%s' is a pattern, but a failure names one property",
                         failure->property);
    if (!text_starts_with(failure->property, "arm.") && !property_is_of_reach(failure->property)) {
        take_solver(NULL, json);
        return true;
    }
    if (!config_json_solver(json))
        return !config_json_solver(found_with) || refuse(found_with, error);
    if (!config_json_starts_solver(json) || setup_names_solver(args) ||
        was_made_here(found_in, args))
        return true;
    /* `waive` may be about to make its config. */
    const char *path = setup_config_path(args);
    cJSON *project =
        path && file_exists(path) ? setup_read_config(args, error) : cJSON_CreateObject();
    bool ok = project && (names_same_code(json, project) || refuse(found_with, error));
    if (ok)
        take_solver(project, json);
    cJSON_Delete(project);
    return ok;
}

/* The other patterns stay, since a file of answers may have been written with them. */
static void stop_skipping(cJSON *json, const char *property)
{
    cJSON *skip = json_get(json, "skip");
    for (cJSON *pattern = skip ? skip->child : NULL, *next; pattern; pattern = next) {
        next = pattern->next;
        if (cJSON_IsString(pattern) && pattern_matches(pattern->valuestring, property))
            cJSON_Delete(cJSON_DetachItemViaPointer(skip, pattern));
    }
}

bool stored_failure_configure(const Args *args, StoredFailure *stored, Error *error)
{
    cJSON *json = stored->config.json;
    const char *property = stored->failure.property;
    config_json_set(json, "suites", cJSON_CreateStringArray(&property, 1));
    stop_skipping(json, property);
    return settle_solver(args, &stored->failure, &stored->found_in, json, error) &&
           setup_take(args, &stored->config, error);
}

void stored_failure_free(StoredFailure *stored)
{
    plan_free(&stored->plan);
    config_free(&stored->config);
    run_free(&stored->now);
    run_free(&stored->found_in);
    failure_free(&stored->failure);
}
