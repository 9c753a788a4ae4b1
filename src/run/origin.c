#include "run/origin.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "config/config.h"
#include "harness/pattern.h"
#include "os/clock.h"
#include "os/environment.h"
#include "os/json_file.h"
#include "os/machine.h"
#include "run/tracked.h"
#include "skin/checks/edition.h"

static const cJSON *origin_get(const Run *run, const char *key)
{
    return json_get(json_get(run->config, RUN_ORIGIN_KEY), key);
}

/* Ties a run's settings to the very folder that it was made in. A new string, or NULL when that
 * has gone. */
static char *home_mark(const Run *run)
{
    char *folder = folder_identity(run->folder);
    if (!folder)
        return NULL;
    char *secret = text_format(
        "%s\n%s\n%s\n%s\n%s", folder, origin_path(run) ? origin_path(run) : "",
        json_string_or(run->config, "subject", ""), json_string_or(run->config, "subject_cmd", ""),
        json_string_or(run->config, "subject_folder", ""));
    char *mark = text_format("%016" PRIx64, content_hash(secret, strlen(secret)));
    free(secret);
    free(folder);
    return mark;
}

/* A large checkout takes seconds over its status, so a clean one is asked only once. */
static void record_checkout(Run *run, const char *config_path, cJSON *origin)
{
    char *here = tracked_top(".", NULL), *top = tracked_top(".", config_path);
    char *commit = top ? tracked_commit(top) : NULL;
    bool is_here = top && text_equal(top, here), any = false;
    cJSON *changes = commit ? tracked_changes(top, &any) : NULL;
    if (commit)
        json_add_string(origin, "commit", commit);
    cJSON_AddItemToObject(origin, "changes", changes);
    run->git_commit = tracked_commit(".");
    run->git_dirty = run->git_commit && !(is_here && changes && !any) && !tracked_is_clean();
    free(commit);
    free(top);
    free(here);
}

bool origin_record(Run *run, const char *path, bool by_suite, bool by_operands, Error *error)
{
    Timestamp now = clock_timestamp();
    run->started_at = text_copy(now.utc);
    run->folder = path_resolve(".");
    run->tool_version = text_copy(RIGPROOF_VERSION);
    run->skin_edition = SKIN_EDITION;
    char *machine = environment_value("RIGPROOF_MACHINE");
    run->machine = machine ? machine : machine_describe();
    cJSON *config = path ? json_read_file(path, NULL, error) : NULL;
    if (path && !config)
        return false;
    cJSON *origin = cJSON_AddObjectToObject(run->config, RUN_ORIGIN_KEY);
    json_add_string(origin, "path", path);
    if (config)
        cJSON_AddItemToObject(origin, "config", config);
    cJSON_AddBoolToObject(origin, "by_suite", by_suite);
    cJSON_AddBoolToObject(origin, "by_operands", by_operands);
    record_checkout(run, path, origin);
    /* Only where something may later be started on the run's word: git, or its solver. */
    bool may_start = json_get(origin, "commit") || config_json_starts_solver(run->config);
    char *mark = may_start ? home_mark(run) : NULL;
    if (mark)
        json_add_string(origin, "home", mark);
    free(mark);
    return true;
}

bool origin_is_genuine(const Run *run)
{
    char *mark = run->folder ? home_mark(run) : NULL;
    bool same = mark && text_equal(mark, cJSON_GetStringValue(origin_get(run, "home")));
    free(mark);
    return same;
}

const char *origin_commit(const Run *run)
{
    const char *commit = cJSON_GetStringValue(origin_get(run, "commit"));
    return commit ? commit : run->git_commit;
}

const cJSON *origin_changes(const Run *run)
{
    return origin_get(run, "changes");
}

const char *origin_path(const Run *run)
{
    return cJSON_GetStringValue(origin_get(run, "path"));
}

const cJSON *origin_config(const Run *run)
{
    return origin_get(run, "config");
}

bool origin_flag_skips(const Run *run, const char *property)
{
    return pattern_any_matches(json_get(run->config, "skip"), property) &&
           !pattern_any_matches(json_get(origin_config(run), "skip"), property);
}

bool origin_is_narrowed(const Run *run)
{
    return cJSON_GetArraySize(json_get(run->config, "skip")) >
               cJSON_GetArraySize(json_get(origin_config(run), "skip")) ||
           cJSON_IsTrue(origin_get(run, "by_suite")) ||
           cJSON_IsTrue(origin_get(run, "by_operands"));
}

const char *origin_filter(const Run *run, const Run *other)
{
    if (cJSON_IsTrue(origin_get(run, "by_suite")) &&
        !cJSON_Compare(json_get(run->config, "suites"), json_get(other->config, "suites"), true))
        return "--suite";
    /* Where both name their bodies on the command line, one more is simply new. */
    if (cJSON_IsTrue(origin_get(run, "by_operands")) &&
        !cJSON_IsTrue(origin_get(other, "by_operands")))
        return "its operands";
    return NULL;
}
