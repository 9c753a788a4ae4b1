#include "run/model_folder.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "config/config.h"

typedef struct Walk {
    const char *const *suffixes;
    PathList *files;
    PathList entered; /* real paths, each with a closing slash */
    PathList links;   /* wait until the end, so that a file goes by its own name if it has one */
} Walk;

static bool holds_our_reports(const char *folder)
{
    char *parent = path_folder(folder), *database = path_join(parent, DEFAULT_DATABASE);
    char *reports = path_folder(database);
    bool holds = file_same(reports, folder) && file_exists(database);
    free(reports);
    free(database);
    free(parent);
    return holds;
}

/* Notes the folder, unless it was entered before or lies above the first. */
static bool is_new(Walk *walk, const char *folder)
{
    char *real = path_resolve(folder), *key = path_join(real, "");
    bool fresh = !walk->entered.count || !text_starts_with(walk->entered.paths[0], key);
    for (size_t i = 0; fresh && i < walk->entered.count; i++)
        fresh = !text_equal(walk->entered.paths[i], key);
    if (fresh)
        path_list_add(&walk->entered, key);
    free(key);
    free(real);
    return fresh;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool enter(Walk *walk, const char *folder, Error *error)
{
    if (!is_new(walk, folder))
        return true;
    if (!folder_list(folder, walk->suffixes, walk->files, error))
        return false;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, by_name);
    bool ok =
        count >= 0 || error_set(error, "%s: cannot open the folder: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        char *path = path_join(folder, entries[i]->d_name);
        struct stat status;
        if (ok && entries[i]->d_name[0] != '.' && folder_exists(path) && !holds_our_reports(path)) {
            if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
                path_list_add(&walk->links, path);
            else
                ok = enter(walk, path, error);
        }
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

bool model_folder_list(const char *folder, const char *const *suffixes, PathList *list,
                       Error *error)
{
    Walk walk = {suffixes, list};
    bool ok = enter(&walk, folder, error);
    for (size_t i = 0; ok && i < walk.links.count; i++)
        ok = enter(&walk, walk.links.paths[i], error);
    path_list_free(&walk.entered);
    path_list_free(&walk.links);
    return ok;
}
