#include "run/inputs.h"

#include <string.h>

#include "base/memory.h"
#include "config/config.h"
#include "formats/formats.h"
#include "formats/pose_file.h"
#include "os/file.h"
#include "os/json_file.h"
#include "run/model_folder.h"
#include "run/origin.h"
#include "run/tracked.h"
#include "sample/sample.h"

/* A run, and the folder in which its files now lie. */
typedef struct Checkout {
    const Run *run;
    const char *folder;
} Checkout;

static char *locate(Checkout checkout, const char *path)
{
    return path_join(checkout.folder, run_relative_path(checkout.run, path));
}

static bool is_there(Checkout checkout, const char *path)
{
    char *place = locate(checkout, path);
    bool found = file_exists(place);
    free(place);
    return found;
}

static bool was_read(const Run *run, const char *path)
{
    path = run_relative_path(run, path);
    for (size_t i = 0; i < run->input_count; i++)
        if (text_equal(run_relative_path(run, run->inputs[i].path), path))
            return true;
    return false;
}

typedef bool Lister(const char *folder, const char *const *suffixes, PathList *list, Error *error);

/* Lists nothing if `folder` is none. The paths start as the config's do. */
static void list_with(Lister *lister, const char *const *suffixes, Checkout checkout,
                      const char *folder, PathList *list)
{
    char *place = locate(checkout, folder), *prefix = path_join(place, "");
    PathList files = {0};
    Error no_folder;
    lister(place, suffixes, &files, &no_folder);
    for (size_t i = 0; i < files.count; i++)
        *APPEND(list->paths, list->count) = path_join(folder, files.paths[i] + strlen(prefix));
    path_list_free(&files);
    free(prefix);
    free(place);
}

static void list_json(Checkout checkout, const char *folder, PathList *list)
{
    list_with(folder_list, (const char *const[]){".json", NULL}, checkout, folder, list);
}

static void list_models(Checkout checkout, PathList *list)
{
    const Run *run = checkout.run;
    bool checks_bodies = false;
    for (size_t i = 0; i < run->input_count; i++)
        checks_bodies |= text_equal(run->inputs[i].kind, "body");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(run->config, "bodies"))
        if (checks_bodies && !sample_is_name(config_body_path(entry)))
            list_with(model_folder_list_readable, model_suffixes(), checkout,
                      config_body_path(entry), list);
}

static void list_failures(Checkout checkout, PathList *list)
{
    const cJSON *path;
    if (checkout.run->kind != RUN_SWEEP)
        return;
    cJSON_ArrayForEach (path, json_get(checkout.run->config, "failures"))
        if (is_there(checkout, path->valuestring))
            path_list_add(list, path->valuestring);
        else
            list_json(checkout, path->valuestring, list);
}

/* A new string, or NULL. A command may also name files that it writes, such as a log, and those
 * must not count. */
static char *program_at(const char *path)
{
    static const char *const suffixes[] = {
        ".py",  ".js",  ".mjs", ".ts",  ".lua",  ".rb",     ".pl",  ".sh",  ".gd", ".cs",
        ".exe", ".dll", ".so",  ".jar", ".wasm", ".x86_64", ".bat", ".cmd", ".ps1"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (text_has_suffix(path, suffixes[i]) && file_exists(path))
            return text_copy(path);
    return strchr(path_name(path), '.') ? NULL : path_of_program(path);
}

/* Not those that are installed elsewhere, such as an interpreter, which differ between machines. */
static void list_programs(const Run *run, PathList *list)
{
    static const char separators[] = " \t\n;&|()<>='\"";
    if (!text_equal(run->subject_kind, "process"))
        return;
    char *command = text_copy(json_string_or(run->config, "subject_cmd", ""));
    for (char *word = strtok(command, separators); word; word = strtok(NULL, separators)) {
        char *typed = path_from_typed(word);
        const char *name = typed;
        while (text_starts_with(name, "./"))
            name += 2;
        char *path = path_join(json_string_or(run->config, "subject_folder", "."), name);
        bool is_installed = path_is_absolute(name) && run_relative_path(run, name) == name;
        char *program = is_installed ? NULL : program_at(path);
        if (program)
            *APPEND(list->paths, list->count) = program;
        free(path);
        free(typed);
    }
    free(command);
}

/* Empties the list. */
static bool add_unread(Run *run, const char *kind, PathList *files, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        uint64_t hash;
        if (!was_read(run, files->paths[i]) && (ok = file_hash(files->paths[i], &hash, error)))
            run_add_input(run, kind, files->paths[i], hash);
    }
    path_list_free(files);
    return ok;
}

bool inputs_complete(Run *run, Error *error)
{
    const Checkout here = {run, "."};
    PathList files = {0};
    list_models(here, &files);
    if (!add_unread(run, "model", &files, error))
        return false;
    list_failures(here, &files);
    if (!add_unread(run, "failure", &files, error))
        return false;
    list_programs(run, &files);
    return add_unread(run, "program", &files, error);
}

static bool is_config_in(Checkout checkout, const char *path)
{
    const char *read = origin_path(checkout.run);
    char *place = read ? locate(checkout, read) : NULL;
    bool same = place && file_same(place, path);
    free(place);
    return same;
}

bool inputs_have_config(const Run *run, const char *path)
{
    return is_config_in((Checkout){run, run->folder}, path) ||
           is_config_in((Checkout){run, "."}, path);
}

/* The database may have come from another checkout, or be judged from another folder. */
static Checkout find_checkout(const Run *run, const char *config_path)
{
    const Checkout here = {run, "."}, own = {run, run->folder};
    if (is_config_in(own, config_path))
        return own;
    bool is_here = origin_path(run) && is_there(here, origin_path(run));
    for (size_t i = 0; !origin_path(run) && i < run->input_count; i++)
        is_here |= !path_is_absolute(run_relative_path(run, run->inputs[i].path)) &&
                   is_there(here, run->inputs[i].path);
    return is_here || !folder_exists(run->folder) ? here : own;
}

/* The policy is read when the gate runs, and judged there. */
static const char *key_not_in(const cJSON *config, const cJSON *other)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, config)
        if (!text_equal(item->string, "policy") &&
            !cJSON_Compare(item, json_get(other, item->string), true))
            return item->string;
    return NULL;
}

static char *config_staleness(Checkout checkout)
{
    const char *read = origin_path(checkout.run), *path = read ? read : DEFAULT_CONFIG;
    if (!is_there(checkout, path))
        return read ? text_format("%s has gone", path) : NULL;
    char *place = locate(checkout, path);
    Error unreadable;
    cJSON *now = json_read_file(place, NULL, &unreadable);
    const cJSON *then = origin_config(checkout.run);
    const char *key = key_not_in(now, then);
    key = key ? key : key_not_in(then, now);
    char *reason = key ? text_format("'%s' in %s has changed", key, path) : NULL;
    cJSON_Delete(now);
    free(place);
    return reason;
}

/* Where a run's settings stand: the top of its config, and then each entry of its bodies. */
static const cJSON *next_scope(const Run *run, const cJSON *scope)
{
    return scope == run->config ? cJSON_GetArrayItem(json_get(scope, "bodies"), 0) : scope->next;
}

/* Whether that setting, at the top or for any body, names the file or its folder. */
static bool is_named_by(const Run *run, const char *key, const char *path)
{
    bool named = false;
    for (const cJSON *scope = run->config; scope && !named; scope = next_scope(run, scope)) {
        const char *value = json_string_or(scope, key, NULL);
        char *within = value ? path_join(value, path_name(path)) : NULL;
        named = text_equal(value, path) || text_equal(within, path);
        free(within);
    }
    return named;
}

/* Staged poses do not gate, and what a bench was paired with is of another build. */
static bool is_part_of_project(const Run *run, const RunInput *input)
{
    if (text_equal(input->kind, "pose"))
        return !is_named_by(run, "staged_poses", input->path) ||
               is_named_by(run, "poses", input->path) || is_named_by(run, "layer", input->path);
    return !text_starts_with(input->kind, "against") && !sample_is_name(input->path);
}

static bool is_as_read(const Run *run, const RunInput *input, const char *place)
{
    uint64_t hash, expected = strtoull(input->hash, NULL, 16);
    Error unreadable;
    bool same = file_hash(place, &hash, &unreadable) && hash == expected;
    if (same || !(text_equal(input->kind, "body") || text_equal(input->kind, "clips")))
        return same;
    /* A model's hash also covers the buffers that it keeps in other files. */
    bool allow_outside = false;
    for (const cJSON *scope = run->config; scope; scope = next_scope(run, scope))
        allow_outside |= cJSON_IsTrue(json_get(scope, "allow_outside"));
    Model *model = model_open(place, allow_outside, &unreadable);
    same = model && model->hash == expected;
    model_free(model);
    return same;
}

/* A clean commit stands for the solver, which the job that gates need not have built. */
static bool may_be_unbuilt(const Run *run, const char *commit)
{
    return commit && run->git_commit && !run->git_dirty && tracked_is_clean();
}

static char *input_staleness(Checkout checkout, const RunInput *input, const char *commit)
{
    bool is_built = text_equal(input->kind, "subject") || text_equal(input->kind, "program") ||
                    text_equal(input->kind, "answers");
    if (!is_there(checkout, input->path))
        return is_built && may_be_unbuilt(checkout.run, commit)
                   ? NULL
                   : text_format("%s has gone", input->path);
    char *place = locate(checkout, input->path);
    bool same = is_as_read(checkout.run, input, place);
    free(place);
    return same ? NULL : text_format("%s has changed", input->path);
}

/* What would now be read along with the poses that were: their folders, or a layer's rest file. */
static void list_poses(Checkout checkout, PathList *list)
{
    const Run *run = checkout.run;
    char *listed = NULL;
    FOR_EACH (const RunInput, input, run->inputs, run->input_count) {
        if (!text_equal(input->kind, "pose"))
            continue;
        char *folder = path_folder(input->path), *rest = path_join(folder, CANONICAL_REST_NAME);
        if (is_named_by(run, "layer", input->path) && is_there(checkout, rest))
            path_list_add(list, rest);
        if (!text_equal(folder, listed) && is_named_by(run, "poses", input->path)) {
            list_json(checkout, folder, list);
            free(listed);
            listed = text_copy(folder);
        }
        free(folder);
        free(rest);
    }
    free(listed);
}

static char *first_addition(Checkout checkout)
{
    PathList files = {0};
    list_models(checkout, &files);
    list_poses(checkout, &files);
    list_failures(checkout, &files);
    char *reason = NULL;
    for (size_t i = 0; !reason && i < files.count; i++)
        if (!was_read(checkout.run, files.paths[i]))
            reason = text_format("%s has been added", files.paths[i]);
    path_list_free(&files);
    return reason;
}

static bool is_at(Checkout checkout, const char *named, const char *path)
{
    char *place = named ? locate(checkout, named) : NULL;
    char *real = place ? path_resolve(place) : NULL;
    bool same = text_equal(real, path);
    free(real);
    free(place);
    return same;
}

/* The config and the run's inputs have a rule of their own, which spares the policy. */
static bool is_judged_apart(Checkout checkout, const char *path, const char *config_path)
{
    const Run *run = checkout.run;
    char *folder = path_folder(path);
    bool apart = file_same(path, config_path) || is_at(checkout, origin_path(run), path);
    for (const cJSON *scope = run->config; scope && !apart; scope = next_scope(run, scope))
        apart = text_has_suffix(path, ".json") &&
                is_at(checkout, json_string_or(scope, "staged_poses", NULL), folder);
    for (size_t i = 0; !apart && i < run->input_count; i++)
        apart = is_at(checkout, run->inputs[i].path, path);
    free(folder);
    return apart;
}

/* A database from elsewhere does not get to choose where git runs. */
static char *find_top(Checkout checkout, const char *config_path)
{
    const Run *run = checkout.run;
    if (!file_same(checkout.folder, run->folder) || !origin_is_genuine(run))
        return tracked_top(".", inputs_have_config(run, config_path) ? config_path : NULL);
    char *config = origin_path(run) ? path_join(run->folder, origin_path(run)) : NULL;
    char *top = tracked_top(run->folder, config);
    free(config);
    return top;
}

/* Either commit may be NULL, for none. */
static char *commit_staleness(const char *place, const char *now, const char *then)
{
    bool has_moved = now && then && !text_equal(now, then);
    return has_moved
               ? text_format("%s has moved to another commit (%.7s is checked out)", place, now)
               : NULL;
}

static char *first_tracked_change(Checkout checkout, const char *top, const char *config_path)
{
    const Run *run = checkout.run;
    PathList changed = {0};
    char *commit = tracked_commit(top), *reason = commit_staleness(top, commit, origin_commit(run));
    if (!reason && (!commit || !tracked_list_changed(origin_changes(run), top, &changed)))
        reason = text_format("git is missing, or refuses %s, so files may have changed", top);
    else if (!reason && run->git_dirty && !origin_changes(run))
        reason = text_copy("uncommitted files may have changed");
    for (size_t i = 0; !reason && i < changed.count; i++)
        if (!is_judged_apart(checkout, changed.paths[i], config_path))
            reason = text_format("%s has changed", run_relative_path(run, changed.paths[i]));
    path_list_free(&changed);
    free(commit);
    return reason;
}

static char *tracked_staleness(Checkout checkout, const char *config_path)
{
    char *top = origin_commit(checkout.run) ? find_top(checkout, config_path) : NULL;
    char *reason = top ? first_tracked_change(checkout, top, config_path) : NULL;
    free(top);
    return reason;
}

char *inputs_staleness(const Run *run, const char *config_path)
{
    char *commit = tracked_commit(".");
    Checkout checkout = find_checkout(run, config_path);
    char *reason = commit_staleness("the project", commit, run->git_commit);
    reason = reason ? reason : config_staleness(checkout);
    for (size_t i = 0; !reason && i < run->input_count; i++)
        if (is_part_of_project(run, &run->inputs[i]))
            reason = input_staleness(checkout, &run->inputs[i], commit);
    free(commit);
    reason = reason ? reason : first_addition(checkout);
    return reason ? reason : tracked_staleness(checkout, config_path);
}
