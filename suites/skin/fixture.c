#include "suites/skin/fixture.h"

#include "base/memory.h"
#include "os/file.h"
#include "os/machine.h"
#include "skin/pose/pose_file.h"
#include "suites/skin/clips.h"

void skin_fixture_add_input(SkinFixture *skin, const char *kind, const char *path, uint64_t hash)
{
    *APPEND(skin->inputs, skin->input_count) = (SkinInput){kind, text_copy(path), hash};
}

void skin_fixture_add_warning(SkinFixture *skin, char *text)
{
    if (text)
        *APPEND(skin->warnings, skin->warning_count) = text;
}

static bool add_pose_file(SkinFixture *skin, PoseSet *set, const char *path,
                          const PoseFile *canonical, Error *error)
{
    PoseFile file;
    if (!pose_file_read(path, &file, error))
        return false;
    HandPose *pose = APPEND(set->poses, set->count);
    pose_file_fit(&file, canonical, skin->character, pose);
    skin_fixture_add_input(skin, "pose", path, file.hash);
    skin_fixture_add_warning(skin, pose_file_warning(&file, canonical, pose));
    if (pose->skipped_count > 0 && pose->bone_count > 0)
        skin_fixture_add_warning(
            skin, text_format("%s: skipped %zu of its %zu bones, which %s lacks", path,
                              pose->skipped_count, file.bone_count, skin->name));
    pose_file_free(&file);
    return true;
}

static bool add_pose_files(SkinFixture *skin, PoseSet *set, const char *folder, Error *error)
{
    PathList files = {0};
    PoseFile canonical = {0};
    char *canonical_path = path_join(folder, CANONICAL_REST_NAME);
    bool ok = folder_list(folder, (const char *const[]){".json", NULL}, &files, error) &&
              (!file_exists(canonical_path) || pose_file_read(canonical_path, &canonical, error));
    if (canonical.path)
        skin_fixture_add_input(skin, "pose", canonical.path, canonical.hash);
    for (size_t i = 0; ok && i < files.count; i++)
        if (!text_equal(path_name(files.paths[i]), CANONICAL_REST_NAME))
            ok =
                add_pose_file(skin, set, files.paths[i], canonical.path ? &canonical : NULL, error);
    if (ok && set->count == 0)
        ok = error_set(error, "%s: no pose files; name a folder of .json poses", folder);
    free(canonical_path);
    pose_file_free(&canonical);
    path_list_free(&files);
    return ok;
}

static void name_poses(PoseSet *set)
{
    set->names = NEW(const char *, set->count);
    for (size_t i = 0; i < set->count; i++)
        set->names[i] = set->poses[i].name;
}

static void review_poses(SkinFixture *skin, bool are_built_in)
{
    PoseSet *set = &skin->shipped;
    name_poses(set);
    /* Hands without fingers are the same in each, and are left to the random poses. */
    if (are_built_in && skin->character->hands.count > 0)
        return;
    for (size_t i = 0; i < set->count && !set->problem; i++) {
        const char *why = hand_pose_cannot_tell(&set->poses[i], skin->character);
        if (why)
            set->problem = text_format("the pose '%s' %s", set->names[i], why);
    }
}

/* Work in progress must not stop a run, even when it cannot be read. */
static void add_staged_poses(SkinFixture *skin, const char *folder)
{
    Error error;
    if (!add_pose_files(skin, &skin->staged, folder, &error)) {
        skin->staged.problem = text_copy(error.message);
        skin_fixture_add_warning(skin, text_format("staged poses: %s", error.message));
    }
    name_poses(&skin->staged);
}

static void pose_set_free(PoseSet *set)
{
    for (size_t i = 0; i < set->count; i++)
        hand_pose_free(&set->poses[i]);
    free(set->poses);
    free((void *)set->names);
    free(set->problem);
}

static void review_body(SkinFixture *skin)
{
    const Body *body = skin->character->body;
    Text stray = {0};
    if (character_add_stray_bones(skin->character, &stray) > 0)
        skin_fixture_add_warning(
            skin, text_format("%s: random poses do not turn these bones, which are in a "
                              "hand but in no finger: %s",
                              skin->name, text_string(&stray)));
    text_free(&stray);
    if (body->unweighted_count > 0)
        skin_fixture_add_warning(skin,
                                 text_format("%s: %zu vertices have no weight, and are not checked",
                                             skin->name, body->unweighted_count));
}

SkinFixture *skin_fixture_open(const char *body, const Text *bytes, const BodySettings *settings,
                               Error *error)
{
    LaneKernel kernel;
    if (!lane_kernel_choose(&kernel, error))
        return NULL;
    CharacterOptions options = settings->character;
    /* One such body must not stop a run of many: it fails skin.lint, and nothing else can tell. */
    options.body.allow_broken_weights = true;
    Character *character = bytes ? character_of_glb(body, bytes, &options, error)
                                 : character_open(body, &options, error);
    if (!character)
        return NULL;
    SkinFixture *skin = NEW(SkinFixture, 1);
    *skin = (SkinFixture){text_copy(body), character, .named = posed_new(character),
                          .random = posed_new(character), .batch = NEW(SkinBatch, 1)};
    skin->batch->kernel = kernel;
    skin_fixture_add_input(skin, "body", body, character->body->hash);
    review_body(skin);
    for (const char *const *name = built_in_pose_names; *name && !settings->poses; name++)
        hand_pose_built_in(character, *name, APPEND(skin->shipped.poses, skin->shipped.count));
    if ((settings->poses && !add_pose_files(skin, &skin->shipped, settings->poses, error)) ||
        !skin_clips_open(skin, settings, error)) {
        skin_fixture_free(skin);
        return NULL;
    }
    review_poses(skin, !settings->poses);
    if (settings->staged_poses)
        add_staged_poses(skin, settings->staged_poses);
    skin->inspector = inspector_new(character);
    skin->sweep = inspector_sweep(skin->inspector);
    machine_trim_memory();
    return skin;
}

void skin_fixture_drop_lanes(const SkinFixture *skin)
{
    if (!skin->batch->lanes)
        return;
    lanes_free(skin->batch->lanes);
    skin->batch->lanes = NULL;
    machine_trim_memory();
}

void skin_fixture_free(SkinFixture *skin)
{
    if (!skin)
        return;
    pose_set_free(&skin->shipped);
    pose_set_free(&skin->staged);
    for (size_t i = 0; i < skin->input_count; i++)
        free(skin->inputs[i].path);
    for (size_t i = 0; i < skin->warning_count; i++)
        free(skin->warnings[i]);
    skin_clips_free(skin->clips);
    free(skin->inputs);
    free(skin->warnings);
    posed_free(skin->named);
    posed_free(skin->random);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        free(skin->batch->palettes[lane]);
    skin_fixture_drop_lanes(skin);
    free(skin->batch);
    inspector_free(skin->inspector);
    character_free(skin->character);
    free(skin->name);
    free(skin);
}
