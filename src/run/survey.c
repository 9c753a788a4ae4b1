#include "run/survey.h"

#include "arm/rig.h"
#include "base/memory.h"
#include "base/trouble.h"
#include "config/config.h"
#include "formats/formats.h"
#include "os/glob.h"
#include "os/json_file.h"
#include "run/survey_clips.h"
#include "run/survey_fingers.h"
#include "run/unskinned.h"
#include "skin/pose/rest_deviation.h"

/* What build tools, Unity and Unreal fill, and our own reports. */
static const char *const output_folders[] = {
    "build",    "builds", "build[-_]*",       "cmake-build-*", "dist",         "out",
    "target",   "bin",    "reports",          "temp",          "node_modules", "intermediate",
    "binaries", "saved",  "deriveddatacache", "packagecache"};
static const char *const output_markers[] = {"CMakeCache.txt", "CACHEDIR.TAG", "ArtifactDB"};
static const char *const staging_words[] = {"*staged*", "*staging*", "*draft*", "*wip", "*wip/*"};

typedef struct PoseFolder {
    char *path;
    PoseFile *files;
    size_t count;
    bool is_staged, is_used;
} PoseFolder;

typedef struct Survey {
    PathList models, bodies, rigs, *left_out;
    ClipFile *clip_files;
    size_t clip_file_count;
    PoseFolder *folders;
    size_t folder_count;
} Survey;

static void leave_out(Survey *survey, const char *path, const char *why)
{
    /* Errors start with the path. */
    *APPEND(survey->left_out->paths, survey->left_out->count) =
        text_starts_with(why, path) ? text_copy(why) : text_format("%s: %s", path, why);
}

static void leave_out_for(Survey *survey, const char *path, const Error *error)
{
    if (error->kind == ERROR_TROUBLE)
        trouble_end("%s", error->message);
    leave_out(survey, path, error->message);
}

static bool matches_any(const char *name, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (glob_matches_any_case(patterns[i], name))
            return true;
    return false;
}

/* Elsewhere than beside Unity's Assets, a Library may well be one of models. */
static bool is_unity_cache(const char *folder)
{
    char *parent = path_folder(folder), *assets = path_join(parent, "Assets");
    bool found = text_equal(path_name(folder), "Library") && folder_exists(assets);
    free(assets);
    free(parent);
    return found;
}

static bool is_output(const char *folder)
{
    bool found = matches_any(path_name(folder), output_folders, COUNT_OF(output_folders)) ||
                 is_unity_cache(folder);
    for (size_t i = 0; !found && i < COUNT_OF(output_markers); i++) {
        char *marker = path_join(folder, output_markers[i]);
        found = file_exists(marker);
        free(marker);
    }
    return found;
}

static void note_rig(Survey *survey, const char *path)
{
    Error error;
    ArmRig rig;
    cJSON *json = json_read_file(path, NULL, &error);
    if (text_equal(json_string_or(json, "format", NULL), ARM_RIG_FORMAT)) {
        if (arm_rig_from_json(json, &rig, &error))
            path_list_add(&survey->rigs, path);
        else
            leave_out_for(survey, path, &error);
    }
    cJSON_Delete(json);
}

static void pose_folder_free(PoseFolder *folder)
{
    for (size_t i = 0; i < folder->count; i++)
        pose_file_free(&folder->files[i]);
    free(folder->files);
    free(folder->path);
}

/* A run reads every .json file of a folder as a pose, so a folder with others will not do. */
static void note_json_files(Survey *survey, const char *path, const PathList *files)
{
    PoseFolder folder = {text_copy(path),
                         .is_staged = matches_any(path, staging_words, COUNT_OF(staging_words))};
    bool has_others = false;
    for (size_t i = 0; i < files->count; i++) {
        PoseFile file;
        Error ignored;
        if (!pose_file_read(files->paths[i], &file, &ignored)) {
            has_others = true;
            note_rig(survey, files->paths[i]);
        } else if (text_equal(path_name(file.path), CANONICAL_REST_NAME)) {
            pose_file_free(&file);
        } else {
            *APPEND(folder.files, folder.count) = file;
        }
    }
    /* The config itself will lie in the top folder. */
    has_others |= text_equal(path, ".");
    if (folder.count && has_others)
        leave_out(survey, path, "its poses lie among other JSON files; give them a folder");
    if (folder.count && !has_others)
        *APPEND(survey->folders, survey->folder_count) = folder;
    else
        pose_folder_free(&folder);
}

static bool note_files(Survey *survey, const char *folder)
{
    PathList json_files = {0};
    Error error;
    bool ok = folder_list(folder, model_suffixes(), &survey->models, &error) &&
              folder_list(folder, (const char *const[]){".json", NULL}, &json_files, &error);
    if (!ok)
        leave_out_for(survey, folder, &error);
    note_json_files(survey, folder, &json_files);
    path_list_free(&json_files);
    return ok;
}

/* Links to folders are not followed, since they may loop or lead out of the project. */
static bool visit(void *survey, const char *folder)
{
    if (path_is_link(folder))
        leave_out(survey, folder, "is a link to a folder");
    else if (is_output(folder))
        leave_out(survey, folder, "looks like build output");
    else
        return note_files(survey, folder);
    return false;
}

/* Bones of the same names may have other axes, and then no pose carries over. Skeletons that were
 * built alike rest up to 40° apart, in a thumb. */
static bool rests_alike(const PoseFile *canonical, const Character *character)
{
    static const double most_deg = 45;
    RestDeviation deviation =
        rest_deviation(&(Rests){.file = *canonical}, &(Rests){(Character *)character});
    bool alike = deviation.bone_count == 0 ||
                 deviation.bones[deviation.bone_count / 4].angle_deg <= most_deg;
    free(deviation.bones);
    return alike;
}

static bool poses_fit(const PoseFolder *folder, const Character *character)
{
    PoseFile canonical = {0};
    Error ignored;
    bool fits = pose_file_read_beside(folder->files[0].path, &canonical, &ignored) &&
                (!canonical.path || rests_alike(&canonical, character));
    for (size_t i = 0; fits && i < folder->count; i++) {
        HandPose pose = {0};
        pose_file_fit(&folder->files[i], canonical.path ? &canonical : NULL, character, &pose);
        fits = !hand_pose_cannot_tell(&pose, character);
        hand_pose_free(&pose);
    }
    pose_file_free(&canonical);
    return fits;
}

static int shared_folders(const char *a, const char *b)
{
    int count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count + (!*a && *b == '/');
}

/* The nearest folder whose poses all fit. */
static void choose_poses(Survey *survey, const Character *character, bool staged, cJSON *entry)
{
    const char *model = json_string_or(entry, "path", "");
    PoseFolder *best = NULL;
    for (size_t i = 0; i < survey->folder_count; i++) {
        PoseFolder *folder = &survey->folders[i];
        if (folder->is_staged == staged &&
            (!best || shared_folders(folder->path, model) > shared_folders(best->path, model)) &&
            poses_fit(folder, character))
            best = folder;
    }
    if (!best)
        return;
    best->is_used = true;
    json_add_string(entry, staged ? "staged_poses" : "poses", best->path);
}

static const BodyOptions any_model = {.allow_no_skin = true, .allow_broken_weights = true};

/* A mesh among clips may be a sword, or a body that has lost its skin, so it is told of anyway. */
static void sort_unskinned(Survey *survey, const char *path, const Body *body)
{
    bool has_clips = body->model->clip_count > 0;
    if (has_clips)
        APPEND(survey->clip_files, survey->clip_file_count)->path = path;
    if (body_has_lost_its_skin(body, NULL))
        leave_out(survey, path,
                  has_clips ? LOST_SKIN_REASON "; only its clips can be checked"
                            : LOST_SKIN_REASON);
    else if (!has_clips)
        leave_out(survey, path, PROP_REASON);
}

static void sort_model(Survey *survey, const char *path)
{
    Error error;
    Body *body = body_load(path, &any_model, &error);
    if (!body)
        leave_out_for(survey, path, &error);
    else if (body->triangle_count > 0)
        path_list_add(&survey->bodies, path);
    else
        sort_unskinned(survey, path, body);
    body_free(body);
}

static void add_entry(Survey *survey, const char *path, const Character *character, cJSON *bodies)
{
    cJSON *entry = json_append_object(bodies), *lacks = survey_lacked_fingers(character);
    json_add_string(entry, "path", path);
    if (lacks)
        cJSON_AddItemToObject(entry, "lacks", lacks);
    choose_poses(survey, character, false, entry);
    choose_poses(survey, character, true, entry);
    FOR_EACH (ClipFile, file, survey->clip_files, survey->clip_file_count)
        clip_file_offer(file, character, shared_folders(file->path, path), entry);
}

static void add_body(Survey *survey, const char *path, cJSON *bodies)
{
    Error error;
    Body *body = body_load(path, &any_model, &error);
    Character *character = body ? character_of_body(body, NULL, &error) : NULL;
    if (!character)
        leave_out_for(survey, path, &error);
    else if (character->hands.count == 0)
        leave_out(survey, path, "no hands were found; add it with \"hands\" or \"bones\"");
    else
        add_entry(survey, path, character, bodies);
    character_free(character);
}

/* Moves a setting that all bodies share to the top. */
static void hoist(cJSON *json, cJSON *bodies, const char *key)
{
    const cJSON *first = json_get(bodies->child, key);
    cJSON *entry;
    cJSON_ArrayForEach (entry, bodies)
        if (!cJSON_Compare(json_get(entry, key), first, true))
            return;
    cJSON_AddItemToObject(json, key, cJSON_Duplicate(first, true));
    cJSON_ArrayForEach (entry, bodies)
        cJSON_DeleteItemFromObjectCaseSensitive(entry, key);
}

static void add_bodies(Survey *survey, cJSON *json)
{
    cJSON *bodies = cJSON_CreateArray();
    for (size_t i = 0; i < survey->models.count; i++)
        sort_model(survey, survey->models.paths[i]);
    for (size_t i = 0; i < survey->bodies.count; i++)
        add_body(survey, survey->bodies.paths[i], bodies);
    FOR_EACH (ClipFile, file, survey->clip_files, survey->clip_file_count) {
        const char *why_not = clip_file_assign(file);
        if (why_not)
            leave_out(survey, file->path, why_not);
        clip_file_free(file);
    }
    if (!bodies->child) {
        cJSON_Delete(bodies);
        return;
    }
    cJSON_AddItemToObject(json, "bodies", bodies);
    hoist(json, bodies, "poses");
    hoist(json, bodies, "staged_poses");
    hoist(json, bodies, "clip_from");
    for (cJSON *entry = bodies->child, *next; entry; entry = next) {
        next = entry->next;
        if (cJSON_GetArraySize(entry) == 1)
            cJSON_ReplaceItemViaPointer(bodies, entry,
                                        cJSON_CreateString(entry->child->valuestring));
    }
}

cJSON *survey_project(PathList *left_out)
{
    Survey survey = {.left_out = left_out};
    Error error;
    if (note_files(&survey, ".") && !folder_walk(".", visit, &survey, &error))
        leave_out_for(&survey, ".", &error);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "version", CONFIG_VERSION);
    add_bodies(&survey, json);
    for (size_t i = 0; i < survey.rigs.count; i++) {
        if (i == 0)
            json_add_string(json, "rig", survey.rigs.paths[i]);
        else
            leave_out(&survey, survey.rigs.paths[i],
                      "a config names one rig; use --rig for others");
    }
    for (size_t i = 0; i < survey.folder_count; i++) {
        if (!survey.folders[i].is_used)
            leave_out(&survey, survey.folders[i].path,
                      "its poses fit no body, or others lie nearer");
        pose_folder_free(&survey.folders[i]);
    }
    free(survey.folders);
    free(survey.clip_files);
    path_list_free(&survey.models);
    path_list_free(&survey.bodies);
    path_list_free(&survey.rigs);
    if (json_get(json, "bodies") || json_get(json, "rig"))
        return json;
    cJSON_Delete(json);
    return NULL;
}
