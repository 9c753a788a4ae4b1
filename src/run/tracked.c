#include "run/tracked.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "os/process.h"
#include "run/file_kind.h"

char *tracked_commit(const char *folder)
{
    Text line = {0};
    bool known = process_output(
        (const char *[]){"git", "-C", folder, "rev-parse", "--verify", "-q", "HEAD", NULL}, &line);
    const char *text = text_string(&line);
    char *commit = known ? text_format("%.*s", (int)strcspn(text, "\n"), text) : NULL;
    text_free(&line);
    return commit;
}

bool tracked_is_clean(void)
{
    Text status = {0};
    bool clean = process_output((const char *[]){"git", "--no-optional-locks", "status",
                                                 "--porcelain", "-uno", NULL},
                                &status) &&
                 status.length == 0;
    text_free(&status);
    return clean;
}

static bool is_top(const char *folder)
{
    char *marker = path_join(folder, ".git"), *head = path_join(marker, "HEAD");
    bool found = file_exists(marker) || file_exists(head);
    free(head);
    free(marker);
    return found;
}

/* Found without git, so that a git that is missing or refuses does not read as "no checkout". */
static char *top_above(const char *path)
{
    char *folder = path_resolve(path);
    while (folder && !is_top(folder)) {
        char *parent = *path_name(folder) ? path_folder(folder) : NULL;
        free(folder);
        folder = parent;
    }
    return folder;
}

char *tracked_top(const char *working_folder, const char *config_path)
{
    char *top = top_above(working_folder);
    bool is_elsewhere = config_path && !(top && path_is_within(config_path, top));
    char *other = is_elsewhere ? top_above(config_path) : NULL;
    if (other)
        free(top);
    return other ? other : top;
}

static bool add_changes(const char *top, const char *module, cJSON *changes, bool *any);

static bool add_change(const char *top, const char *name, cJSON *changes, bool *any)
{
    char *path = path_join(top, name), *state = NULL;
    bool is_module = is_top(path);
    uint64_t hash;
    Error unreadable;
    if (is_module)
        state = tracked_commit(path);
    else if (!file_identify(path).is_ours)
        state = file_hash(path, &hash, &unreadable) ? text_format("%016" PRIx64, hash)
                                                    : text_copy("gone");
    if (state)
        json_add_string(changes, name, state);
    free(state);
    free(path);
    return !is_module || add_changes(top, name, changes, any);
}

static bool add_changes(const char *top, const char *module, cJSON *changes, bool *any)
{
    char *folder = path_join(top, module);
    Text status = {0};
    bool ok = process_output((const char *[]){"git", "-C", folder, "--no-optional-locks", "status",
                                              "--porcelain", "-z", "-uno", "--no-renames",
                                              "--ignore-submodules=untracked", NULL},
                             &status);
    for (size_t at = 0; ok && at < status.length; at += strlen(status.data + at) + 1) {
        char *name = path_join(module, status.data + at + strlen("XY "));
        *any = true;
        ok = add_change(top, name, changes, any);
        free(name);
    }
    text_free(&status);
    free(folder);
    return ok;
}

cJSON *tracked_changes(const char *top, bool *any)
{
    cJSON *changes = cJSON_CreateObject(), *stored = NULL;
    if (add_changes(top, "", changes, any)) {
        /* As the store will give them back, where a name is not UTF-8. */
        char *text = json_print(changes, JSON_COMPACT);
        stored = cJSON_Parse(text);
        free(text);
    }
    cJSON_Delete(changes);
    return stored;
}

static void list_unlike(const cJSON *some, const cJSON *others, const char *top, PathList *changed)
{
    const cJSON *file;
    cJSON_ArrayForEach (file, some) {
        char *path = path_join(top, file->string);
        if (!cJSON_Compare(file, json_get(others, file->string), true) &&
            !file_identify(path).is_ours)
            path_list_add(changed, path);
        free(path);
    }
}

bool tracked_list_changed(const cJSON *then, const char *top, PathList *changed)
{
    cJSON *now = tracked_changes(top, &(bool){false});
    if (!now)
        return false;
    list_unlike(now, then, top, changed);
    list_unlike(then, now, top, changed);
    cJSON_Delete(now);
    return true;
}
