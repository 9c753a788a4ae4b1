#include "project/tracked.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/process.h"
#include "project/file_kind.h"

/* A new string, or NULL. */
static char *rev_parse(const char *folder, const char *what)
{
    Text line = {0};
    if (process_output((const char *[]){"git", "-C", folder, "rev-parse", what, NULL}, &line) &&
        line.length) {
        line.data[line.length - 1] = '\0';
        return text_take(&line);
    }
    text_free(&line);
    return NULL;
}

char *tracked_commit(const char *folder)
{
    return rev_parse(folder, "HEAD");
}

static bool add_changes(const char *top, const char *module, cJSON *changes);

static bool add_change(const char *top, const char *name, cJSON *changes)
{
    char *path = path_join(top, name), *marker = path_join(path, ".git"), *state = NULL;
    bool is_module = file_exists(marker) || folder_exists(marker);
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
    free(marker);
    free(path);
    return !is_module || add_changes(top, name, changes);
}

static bool add_changes(const char *top, const char *module, cJSON *changes)
{
    char *folder = path_join(top, module);
    Text status = {0};
    bool ok = process_output((const char *[]){"git", "-C", folder, "--no-optional-locks", "status",
                                              "--porcelain", "-z", "-uno", "--no-renames",
                                              "--ignore-submodules=untracked", NULL},
                             &status);
    for (size_t at = 0; ok && at < status.length; at += strlen(status.data + at) + 1) {
        char *name = path_join(module, status.data + at + strlen("XY "));
        ok = add_change(top, name, changes);
        free(name);
    }
    text_free(&status);
    free(folder);
    return ok;
}

cJSON *tracked_changes(const char *folder)
{
    char *top = rev_parse(folder, "--show-toplevel");
    cJSON *changes = cJSON_CreateObject(), *stored = NULL;
    if (top && add_changes(top, "", changes)) {
        /* As the store will give them back, where a name is not UTF-8. */
        char *text = json_print(changes, JSON_COMPACT);
        stored = cJSON_Parse(text);
        free(text);
    }
    cJSON_Delete(changes);
    free(top);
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

bool tracked_list_changed(const cJSON *then, const char *folder, PathList *changed)
{
    char *top = rev_parse(folder, "--show-toplevel");
    cJSON *now = top ? tracked_changes(folder) : NULL;
    bool known = now != NULL;
    if (known) {
        list_unlike(now, then, top, changed);
        list_unlike(then, now, top, changed);
    }
    cJSON_Delete(now);
    free(top);
    return known;
}
