/* The bodies and their checks. */
#include <string.h>

#include "base/memory.h"
#include "formats/formats.h"
#include "run/model_folder.h"
#include "run/plan_parts.h"
#include "run/unskinned.h"
#include "sample/sample.h"

/* A folder of characters may also hold props and clips, which are listed as skipped. A body that
 * has lost its skin cannot be judged, and must not stop the others from being. */
static bool add_if_unskinned(Plan *plan, const char *path)
{
    BodySettings settings;
    config_body_settings(plan->config, path, &settings);
    settings.character.body.allow_no_skin = true;
    Error ignored;
    Body *body = body_load(path, &settings.character.body, &ignored);
    bool unskinned = body && body->triangle_count == 0;
    if (unskinned && body_has_lost_its_skin(body, settings.character.hand_map))
        plan_add_unjudged(plan, path, NULL, "the file " LOST_SKIN_REASON);
    else if (unskinned)
        plan_add_unjudged(plan, path, "the file has no skinned mesh", NULL);
    body_free(body);
    return unskinned;
}

static bool has_export(const char *source, const PathList *models)
{
    size_t stem = (size_t)(strrchr(source, '.') - source) + 1;
    for (size_t i = 0; i < models->count; i++)
        if (strncmp(source, models->paths[i], stem) == 0 && !strpbrk(models->paths[i] + stem, "./"))
            return true;
    return false;
}

/* A character that was never exported would be passed over in silence. */
static bool mention_sources(const char *folder, const PathList *models, Plan *plan, Error *error)
{
    PathList sources = {0};
    bool ok = model_folder_list(folder, model_source_suffixes, &sources, error) &&
              model_folder_list(folder, model_suffixes(), &sources, error);
    for (size_t i = 0; ok && i < sources.count; i++) {
        const char *source = sources.paths[i];
        Error advice;
        if (has_export(source, models) || !model_is_convertible(source, &advice))
            continue;
        if (models->count == 0)
            ok = error_set(error, "%s: %s", source, advice.message);
        else
            *APPEND(plan->warnings.paths, plan->warnings.count) =
                text_format("%s: not checked: it %s", source, advice.message);
    }
    path_list_free(&sources);
    return ok;
}

static bool open_path(const char *path, Plan *plan, Run *run, Error *error)
{
    /* A body's path is its name across runs, so "./a.glb" must be "a.glb". */
    while (text_starts_with(path, "./") && path[2] && path[2] != '/' && !sample_is_name(path + 2))
        path += 2;
    if (sample_is_name(path) || !folder_exists(path))
        return plan_add_body(plan, path, run, error);
    PathList files = {0};
    bool ok = model_folder_list_readable(path, model_suffixes(), &files, error) &&
              mention_sources(path, &files, plan, error) &&
              (files.count > 0 ||
               error_set(error, "%s: the folder holds no %s file", path, model_suffix_words()));
    for (size_t i = 0; ok && i < files.count; i++)
        ok = plan_add_body(plan, files.paths[i], run, error) ||
             add_if_unskinned(plan, files.paths[i]);
    path_list_free(&files);
    return ok;
}

bool plan_open_bodies(const Config *config, Plan *plan, Run *run, Error *error)
{
    const cJSON *body;
    cJSON_ArrayForEach (body, config->bodies)
        if (!open_path(config_body_path(body), plan, run, error))
            return false;
    return config->bodies || open_path("sample", plan, run, error);
}
