/* The bodies and their checks. */
#include <string.h>

#include "base/memory.h"
#include "gltf/container.h"
#include "project/model_folder.h"
#include "project/unskinned.h"
#include "skin/character.h"
#include "skin/sample.h"
#include "suites/plan_parts.h"

static bool is_planned(const Plan *plan, const char *path)
{
    for (size_t i = 0; i < plan->checks.count; i++)
        if (text_equal(plan->checks.checks[i].body, path))
            return true;
    return false;
}

/* A folder of characters may also hold props and clips, which are listed as skipped. A body that
 * has lost its skin cannot be judged, and must not stop the others from being. */
static bool list_if_unskinned(const char *path, CharacterOptions options, Plan *plan)
{
    Error ignored;
    options.body.allow_no_skin = true;
    Body *body = body_load(path, &options.body, &ignored);
    bool unskinned = body && body->triangle_count == 0;
    bool is_body = unskinned && body_has_lost_its_skin(body, options.hand_map);
    body_free(body);
    if (!unskinned)
        return false;
    path_list_add(&plan->unskinned, path);
    size_t first = plan->checks.count;
    skin_add_checks(NULL, &plan->checks);
    for (size_t i = first; i < plan->checks.count; i++) {
        Check *check = &plan->checks.checks[i];
        check->body = plan->unskinned.paths[plan->unskinned.count - 1];
        check->skip = is_body ? NULL : "the file has no skinned mesh";
        check->cannot_tell = is_body ? "the file " LOST_SKIN_REASON : NULL;
    }
    return true;
}

static bool open_body(const Config *config, const char *path, bool in_folder, Plan *plan, Run *run,
                      Error *error)
{
    if (is_planned(plan, path))
        return true;
    BodySettings settings;
    config_body_settings(config, path, &settings);
    /* One such body must not stop a run of many: it fails skin.lint, and nothing else can tell. */
    settings.character.body.allow_broken_weights = true;
    SkinSetup setup = {
        path,           settings.poses,       &settings.character, settings.clip_from,
        settings.layer, settings.staged_poses};
    SkinFixture *skin = skin_fixture_open(&setup, error);
    if (!skin)
        return in_folder && list_if_unskinned(path, settings.character, plan);
    *APPEND(plan->skins, plan->skin_count) = skin;
    const SkinInput *input;
    for (size_t i = 0; (input = skin_fixture_input(skin, i)); i++)
        run_add_input(run, input->kind, input->path, input->hash);
    const char *warning;
    for (size_t i = 0; (warning = skin_fixture_warning(skin, i)); i++)
        path_list_add(&plan->warnings, warning);
    skin_add_checks(skin, &plan->checks);
    return true;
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
    bool ok =
        model_folder_list(folder, (const char *const[]){".fbx", ".blend", NULL}, &sources, error);
    for (size_t i = 0; ok && i < sources.count; i++) {
        const char *source = sources.paths[i];
        if (models->count == 0)
            ok = error_set(error, "%s: %s", source, gltf_advice_for_name(source));
        else if (!has_export(source, models))
            *APPEND(plan->warnings.paths, plan->warnings.count) =
                text_format("%s: not checked: it %s", source, gltf_advice_for_name(source));
    }
    path_list_free(&sources);
    return ok;
}

static bool open_path(const Config *config, const char *path, Plan *plan, Run *run, Error *error)
{
    /* A body's path is its name across runs, so "./a.glb" must be "a.glb". */
    while (text_starts_with(path, "./") && path[2] && path[2] != '/' && !sample_is_name(path + 2))
        path += 2;
    if (sample_is_name(path) || !folder_exists(path))
        return open_body(config, path, false, plan, run, error);
    PathList files = {0};
    bool ok = model_folder_list(path, model_suffixes, &files, error) &&
              mention_sources(path, &files, plan, error) &&
              (files.count > 0 ||
               error_set(error, "%s: the folder holds no .glb, .gltf or .vrm file", path));
    for (size_t i = 0; ok && i < files.count; i++)
        ok = open_body(config, files.paths[i], true, plan, run, error);
    path_list_free(&files);
    return ok;
}

bool plan_open_bodies(const Config *config, Plan *plan, Run *run, Error *error)
{
    const cJSON *body;
    cJSON_ArrayForEach (body, config->bodies)
        if (!open_path(config, config_body_path(body), plan, run, error))
            return false;
    return config->bodies || open_path(config, "sample", plan, run, error);
}
