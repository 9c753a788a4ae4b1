#include <errno.h>

#include "base/memory.h"
#include "os/platform.h"

bool folder_exists(const char *path)
{
    return path_type(path) == PATH_FOLDER;
}

bool folder_make(const char *path, Error *error)
{
    if (folder_exists(path))
        return true;
    char *parent = path_folder(path);
    bool ok = text_equal(parent, path) || folder_make(parent, error);
    free(parent);
    if (!ok || platform_make_folder(path))
        return ok;
    int code = errno;
    return folder_exists(path) ||
           (code == EEXIST
                ? error_set(error, "%s: cannot make the folder: a file has that name", path)
                : error_system(error, code, "%s: cannot make the folder", path));
}

/* Fills an empty list with the sorted paths of all that is not hidden. */
static bool list_entries(const char *folder, PathList *entries, Error *error)
{
    PathList names = {0};
    if (!platform_list_names(folder, &names))
        return error_system(error, errno, "%s: cannot open the folder", folder);
    for (size_t i = 0; i < names.count; i++)
        if (names.paths[i][0] != '.')
            *APPEND(entries->paths, entries->count) = path_join(folder, names.paths[i]);
    path_list_free(&names);
    path_list_sort(entries);
    return true;
}

bool folder_list(const char *folder, const char *const *suffixes, PathList *list, Error *error)
{
    PathList entries = {0};
    bool ok = list_entries(folder, &entries, error);
    for (size_t i = 0; i < entries.count; i++) {
        bool wanted = false;
        for (const char *const *suffix = suffixes; *suffix; suffix++)
            wanted = wanted || text_has_suffix(entries.paths[i], *suffix);
        if (wanted && !folder_exists(entries.paths[i]))
            path_list_add(list, entries.paths[i]);
    }
    path_list_free(&entries);
    return ok;
}

bool folder_walk(const char *folder, bool (*visit)(void *context, const char *folder),
                 void *context, Error *error)
{
    PathList entries = {0};
    bool ok = list_entries(folder, &entries, error);
    for (size_t i = 0; ok && i < entries.count; i++)
        if (folder_exists(entries.paths[i]) && visit(context, entries.paths[i]))
            ok = folder_walk(entries.paths[i], visit, context, error);
    path_list_free(&entries);
    return ok;
}
