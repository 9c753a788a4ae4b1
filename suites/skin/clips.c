#include "suites/skin/clips.h"

#include "base/memory.h"
#include "os/file.h"
#include "skin/pose/clip_audit.h"
#include "skin/pose/pose_file.h"

/* Takes the text. The first reason is kept. */
static void cannot_tell(SkinClips *clips, char *why)
{
    if (clips->cannot_tell)
        free(why);
    else
        clips->cannot_tell = why;
}

static bool fit_layer_file(SkinFixture *skin, const char *path, Error *error)
{
    PoseFile file = {0}, rest = {0};
    bool ok = pose_file_read(path, &file, error) && pose_file_read_beside(path, &rest, error);
    if (ok) {
        const PoseFile *canonical = rest.path ? &rest : NULL;
        pose_file_fit(&file, canonical, skin->character, &skin->clips->layer);
        skin_fixture_add_warning(skin, pose_file_warning(&file, canonical, &skin->clips->layer));
        skin_fixture_add_input(skin, "pose", path, file.hash);
        if (canonical)
            skin_fixture_add_input(skin, "pose", rest.path, rest.hash);
    }
    pose_file_free(&file);
    pose_file_free(&rest);
    return ok || error_at(error, "the layer is flat, relaxed, grip, fist or a pose file");
}

static bool open_layer(SkinFixture *skin, const char *name, Error *error)
{
    HandPose *layer = &skin->clips->layer;
    if (!hand_pose_built_in(skin->character, name, layer) && !fit_layer_file(skin, name, error))
        return false;
    const char *why = hand_pose_cannot_tell(layer, skin->character);
    if (why)
        cannot_tell(skin->clips, text_format("the layered pose '%s' %s", name, why));
    return true;
}

static size_t count_frozen(const SkinFixture *skin, const Motion *motion)
{
    const HandPose *layer = &skin->clips->layer;
    ClipAudit audit = clip_audit(motion, skin->character);
    size_t count = 0;
    for (size_t i = 0; i < audit.track_count; i++) {
        bool counts = audit.tracks[i].frozen && !audit.tracks[i].is_tip;
        for (size_t j = 0; counts && j < layer->bone_count; j++)
            counts = layer->bones[j].node != audit.tracks[i].node;
        count += counts;
    }
    free(audit.tracks);
    return count;
}

static bool add_clip(SkinFixture *skin, const ClipSource *source, size_t index, Error *error)
{
    SkinClips *clips = skin->clips;
    Motion motion;
    if (!motion_open(skin->character, source, index, &motion, error))
        return false;
    char *label = source->loaded
                      ? text_format("%s: %s", path_name(source->body->path), motion.clip.name)
                      : text_copy(motion.clip.name);
    const char *why = motion_misfit(&motion, skin->character);
    if (why)
        cannot_tell(clips, text_format("the clip '%s' %s", label, why));
    size_t label_count = clips->count;
    *APPEND(clips->labels, label_count) = label;
    *APPEND(clips->items, clips->count) = (SweptClip){motion, count_frozen(skin, &motion)};
    return true;
}

/* A NULL path is the body's own file. */
static bool add_source(SkinFixture *skin, const char *path, bool allow_outside, Error *error)
{
    ClipSource *source = &skin->clips->sources[skin->clips->source_count++];
    if (!clip_source_open(skin->character, path, allow_outside, source, error))
        return false;
    size_t count = source->body->model->clip_count;
    if (path && count == 0)
        return error_set(error, "%s: has no clips; name a file with animations", path);
    if (path)
        skin_fixture_add_input(skin, "clips", path, source->body->hash);
    skin_fixture_add_warning(skin, clip_source_warning(source, skin->character));
    for (size_t i = 0; i < count; i++)
        if (!add_clip(skin, source, i, error))
            return false;
    return true;
}

static void warn_of_frozen_tracks(SkinFixture *skin)
{
    size_t count = 0;
    for (size_t i = 0; i < skin->clips->count; i++)
        count += skin->clips->items[i].frozen_count > 0;
    if (count > 0)
        skin_fixture_add_warning(
            skin, text_format("%s: %zu of %zu clips have frozen finger tracks; see 'rigproof skin "
                              "clips'",
                              skin->name, count, skin->clips->count));
}

bool skin_clips_open(SkinFixture *skin, const BodySettings *settings, Error *error)
{
    bool allow_outside = settings->character.body.allow_outside;
    skin->clips = NEW(SkinClips, 1);
    skin->clips->sources = NEW(ClipSource, 1 + (size_t)cJSON_GetArraySize(settings->clip_from));
    if ((settings->layer && !open_layer(skin, settings->layer, error)) ||
        !add_source(skin, NULL, allow_outside, error))
        return false;
    const cJSON *path;
    cJSON_ArrayForEach (path, settings->clip_from)
        if (!add_source(skin, path->valuestring, allow_outside, error))
            return false;
    if (skin->clips->count > 0)
        skin->clips->posed = posed_new(skin->character);
    warn_of_frozen_tracks(skin);
    return true;
}

void skin_clips_free(SkinClips *clips)
{
    if (!clips)
        return;
    for (size_t i = 0; i < clips->count; i++) {
        motion_free(&clips->items[i].motion);
        free(clips->labels[i]);
    }
    for (size_t i = 0; i < clips->source_count; i++)
        clip_source_free(&clips->sources[i]);
    hand_pose_free(&clips->layer);
    posed_free(clips->posed);
    free(clips->sources);
    free(clips->items);
    free(clips->labels);
    free(clips->cannot_tell);
    free(clips);
}

const Posed *skin_clips_pose(const SkinFixture *skin, const Motion *motion, double time_s)
{
    Posed *posed = skin->clips->posed;
    posed_reset(posed, skin->character);
    motion_apply(motion, skin->character, time_s, posed->local);
    hand_pose_apply(&skin->clips->layer, posed->local);
    posed_update(posed, skin->character);
    return posed;
}
