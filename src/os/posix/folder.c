#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "os/file.h"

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
    if (!ok || mkdir(path, 0777) == 0)
        return ok;
    int code = errno;
    return folder_exists(path) ||
           (code == EEXIST
                ? error_set(error, "%s: cannot make the folder: a file has that name", path)
                : error_system(error, code, "%s: cannot make the folder", path));
}

/* Its inode and its time of birth. */
char *folder_identity(const char *path)
{
    struct statx folder;
    if (statx(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME, &folder) != 0)
        return NULL;
    struct statx_timestamp born = {0};
    if (folder.stx_mask & STATX_BTIME)
        born = folder.stx_btime;
    return text_format("%llu %lld %u", folder.stx_ino, born.tv_sec, born.tv_nsec);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Fills an empty list with the sorted paths of all that is not hidden. */
static bool list_entries(const char *folder, PathList *entries, Error *error)
{
    DIR *directory = opendir(folder);
    if (!directory)
        return error_system(error, errno, "%s: cannot open the folder", folder);
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            *APPEND(entries->paths, entries->count) = path_join(folder, entry->d_name);
    closedir(directory);
    if (entries->count)
        qsort(entries->paths, entries->count, sizeof(char *), compare_paths);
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
