#include "run/model_folder.h"

#include "base/memory.h"
#include "config/config.h"
#include "formats/formats.h"

typedef struct Walk {
    const char *const *suffixes;
    PathList *files;
    PathList entered; /* real paths, each with a closing slash */
    PathList tops;    /* links come last, so that a file goes by its own name if it has one */
    Error *error;
    bool failed;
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

/* Lists the folder's files, and gives whether to go on below it. */
static bool enter(Walk *walk, const char *folder)
{
    if (walk->failed || !is_new(walk, folder))
        return false;
    walk->failed = !folder_list(folder, walk->suffixes, walk->files, walk->error);
    return !walk->failed;
}

static bool visit(void *context, const char *folder)
{
    Walk *walk = context;
    if (holds_our_reports(folder))
        return false;
    if (!path_is_link(folder))
        return enter(walk, folder);
    path_list_add(&walk->tops, folder);
    return false;
}

bool model_folder_list(const char *folder, const char *const *suffixes, PathList *list,
                       Error *error)
{
    Walk walk = {suffixes, list, .error = error};
    path_list_add(&walk.tops, folder);
    for (size_t i = 0; i < walk.tops.count; i++)
        if (enter(&walk, walk.tops.paths[i]) &&
            !folder_walk(walk.tops.paths[i], visit, &walk, error))
            walk.failed = true;
    path_list_free(&walk.entered);
    path_list_free(&walk.tops);
    return !walk.failed;
}

bool model_folder_list_readable(const char *folder, const char *const *suffixes, PathList *list,
                                Error *error)
{
    PathList all = {0};
    bool ok = model_folder_list(folder, suffixes, &all, error);
    Error advice;
    for (size_t i = 0; i < all.count; i++)
        if (!model_is_convertible(all.paths[i], &advice))
            path_list_add(list, all.paths[i]);
    path_list_free(&all);
    return ok;
}
