#include "cli/replay_solver.h"

#include <string.h>

#include "base/memory.h"
#include "cli/setup.h"
#include "os/file.h"
#include "run/origin.h"

static bool names_same_code(const cJSON *found_with, const cJSON *project)
{
    const char *library = json_string_or(found_with, "subject", NULL);
    const char *own = json_string_or(project, "subject", NULL);
    if (library)
        return own && (text_equal(library, own) || file_same(library, own));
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
    bool is_command = json_get(found_with, "subject_cmd");
    const char *key = is_command                        ? "subject_cmd"
                      : json_get(found_with, "subject") ? "subject"
                                                        : "answers";
    Text flag = {0};
    text_addf(&flag, "--%s ", is_command ? "subject-cmd" : key);
    text_add_shell_word(&flag, json_string_or(found_with, key, ""));
    error_write(error,
                "the failure was found with a solver that no flag or config names here, so nothing "
                "was run; name yours with --subject or --subject-cmd or, if you trust the "
                "failure's own, give %s",
                flag.data);
    text_free(&flag);
    return false;
}

static bool was_made_here(const Run *run, const Args *args)
{
    return origin_is_genuine(run) &&
           (path_is_within(".", run->folder) ||
            path_is_within(args_string(args, "--db", DEFAULT_DATABASE), run->folder));
}

bool replay_settle_solver(const Args *args, const Failure *failure, const Run *found_in,
                          cJSON *json, Error *error)
{
    const cJSON *found_with = failure->config;
    if (strpbrk(failure->property, "*?[\\") || !strchr(failure->property, '.'))
        return error_set(error, "'%s' is a pattern, but a failure names one property",
                         failure->property);
    if (!text_starts_with(failure->property, "arm.")) {
        take_solver(NULL, json);
        return true;
    }
    if (!config_json_starts_solver(json) && !json_get(json, "answers"))
        return !(config_json_starts_solver(found_with) || json_get(found_with, "answers")) ||
               refuse(found_with, error);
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
