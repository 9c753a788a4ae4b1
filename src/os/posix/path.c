#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "os/file.h"

PathType path_type(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return PATH_MISSING;
    return S_ISREG(status.st_mode)   ? PATH_FILE
           : S_ISDIR(status.st_mode) ? PATH_FOLDER
                                     : PATH_DEVICE;
}

bool path_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return text_copy(".");
    return text_format("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || text_equal(folder, ".") || !*folder)
        return text_copy(name);
    return text_format("%s%s%s", folder, text_has_suffix(folder, "/") ? "" : "/", name);
}

char *path_explicit(const char *path)
{
    return text_format("%s%s", strchr(path, '/') ? "" : "./", path);
}

char *path_resolve(const char *path)
{
    char *real = realpath(path, NULL), *folder = path_folder(path);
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
    real = realpath(joined, NULL);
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

void path_list_free(PathList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (PathList){0};
}

static void add_steps(PathList *steps, const char *path)
{
    char *copy = text_copy(path), *rest;
    for (char *step = strtok_r(copy, "/", &rest); step; step = strtok_r(NULL, "/", &rest)) {
        if (!text_equal(step, "..") && !text_equal(step, "."))
            path_list_add(steps, step);
        else if (text_equal(step, "..") && steps->count)
            free(steps->paths[--steps->count]);
    }
    free(copy);
}

char *path_rebase(const char *path, const char *from_folder, const char *to_folder)
{
    char *from = realpath(from_folder, NULL), *to = path_resolve(to_folder);
    PathList target = {0}, base = {0};
    Text result = {0};
    if (path[0] == '/' || !from) {
        text_add(&result, path);
    } else {
        add_steps(&target, from);
        add_steps(&target, path);
        add_steps(&base, to);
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
