#include <string.h>

#include "base/memory.h"
#include "os/platform.h"

PathType path_type(const char *path)
{
    FileStatus status;
    return platform_path_status(path, &status) ? status.type : PATH_MISSING;
}

bool path_is_absolute(const char *path)
{
    return platform_root_length(path) > 0;
}

const char *path_name(const char *path)
{
    path += platform_root_length(path);
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    size_t root = platform_root_length(path);
    const char *slash = strrchr(path + root, '/');
    size_t length = slash ? (size_t)(slash - path) : root;
    return length ? text_format("%.*s", (int)length, path) : text_copy(".");
}

char *path_join(const char *folder, const char *name)
{
    if (path_is_absolute(name) || text_equal(folder, ".") || !*folder)
        return text_copy(name);
    return text_format("%s%s%s", folder, text_has_suffix(folder, "/") ? "" : "/", name);
}

char *path_explicit(const char *path)
{
    return text_format("%s%s", strchr(path, '/') ? "" : "./", path);
}

char *path_resolve(const char *path)
{
    char *real = platform_real_path(path), *folder = path_folder(path);
    if (real || text_equal(folder, path)) {
        free(folder);
        return real ? real : text_copy(path);
    }
    char *above = path_resolve(folder);
    const char *name = path_name(path);
    char *joined = text_equal(name, "..")            ? path_folder(above)
                   : !*name || text_equal(name, ".") ? text_copy(above)
                                                     : path_join(above, name);
    /* "new/../link" leads somewhere once "new" is made. */
    real = platform_real_path(joined);
    free(folder);
    free(above);
    if (!real)
        return joined;
    free(joined);
    return real;
}

bool path_is_within(const char *path, const char *folder)
{
    char *place = path_resolve(path), *inside = path_join(place, ""), *top = path_join(folder, "");
    bool within = text_starts_with(inside, top);
    free(top);
    free(inside);
    free(place);
    return within;
}

void path_list_add(PathList *list, const char *path)
{
    *APPEND(list->paths, list->count) = text_copy(path);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void path_list_sort(PathList *list)
{
    if (list->count)
        qsort(list->paths, list->count, sizeof(char *), compare_paths);
}

void path_list_free(PathList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (PathList){0};
}

static void add_steps(PathList *steps, const char *path)
{
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        char *step = text_format("%.*s", (int)length, path);
        if (!text_equal(step, "..") && !text_equal(step, "."))
            path_list_add(steps, step);
        else if (text_equal(step, "..") && steps->count)
            free(steps->paths[--steps->count]);
        free(step);
    }
}

char *path_rebase(const char *path, const char *from_folder, const char *to_folder)
{
    char *from = platform_real_path(from_folder), *to = path_resolve(to_folder);
    PathList target = {0}, base = {0};
    Text result = {0};
    if (path_is_absolute(path) || !from) {
        text_add(&result, path);
    } else {
        size_t root = platform_root_length(from);
        add_steps(&target, from + root);
        add_steps(&target, path);
        /* No relative path leads to another drive. */
        if (root == platform_root_length(to) && strncmp(from, to, root) == 0)
            add_steps(&base, to + root);
        else
            text_add_bytes(&result, from, root - (from[root - 1] == '/' && target.count));
    }
    size_t shared = 0;
    while (shared < base.count && shared < target.count &&
           text_equal(base.paths[shared], target.paths[shared]))
        shared++;
    for (size_t i = shared; i < base.count; i++)
        text_add(&result, result.length ? "/.." : "..");
    for (size_t i = shared; i < target.count; i++)
        text_addf(&result, "%s%s", result.length ? "/" : "", target.paths[i]);
    if (!result.length)
        text_add(&result, ".");
    path_list_free(&target);
    path_list_free(&base);
    free(from);
    free(to);
    return text_take(&result);
}
