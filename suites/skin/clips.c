#include "suites/skin/clips.h"

#include <stdatomic.h>

#include "base/memory.h"
#include "os/file.h"
#include "os/shared_memory.h"
#include "skin/checks/clip_scan.h"
#include "skin/pose/clip_audit.h"
#include "skin/pose/pose_file.h"
#include "suites/skin/judge.h"
#include "suites/skin/view.h"

/* A part takes some milliseconds, which repays handing it to a worker. */
enum { PART_FRAMES = 512 };

/* In memory that the workers share, so that no explanation or picture scans a clip again. */
typedef struct ScannedPart {
    atomic_bool is_done;
    ClipScan scan;
} ScannedPart;

typedef struct SweptClip {
    Motion motion;
    size_t frozen_count; /* finger tracks that never move, tips and the layer's bones aside */
    size_t first_part;
} SweptClip;

struct SkinClips {
    ClipSource *sources; /* the body's own file first */
    size_t source_count;
    SweptClip *items;
    char **labels;
    size_t count;
    SharedMemory parts; /* the ScannedParts of each clip in turn */
    size_t part_count;
    HandPose layer;    /* holds no bones when none was asked for */
    char *cannot_tell; /* why the clips decide nothing, or NULL */
    Cause doubt_cause;
};

/* Takes the text. The first reason is kept. */
static void cannot_tell(SkinClips *clips, Cause cause, char *why)
{
    if (clips->cannot_tell) {
        free(why);
        return;
    }
    clips->cannot_tell = why;
    clips->doubt_cause = cause;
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
        cannot_tell(skin->clips, CAUSE_POSE, text_format("the layered pose '%s' %s", name, why));
    return true;
}

static size_t count_frozen(const SkinFixture *skin, const Motion *motion)
{
    const HandPose *layer = &skin->clips->layer;
    ClipAudit audit = clip_audit_frozen(motion, skin->character);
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

/* Findings, waivers and the table know a clip by its label, which this takes. */
static char *tell_apart(const SkinClips *clips, char *label)
{
    for (size_t i = 0; i < clips->count; i++) {
        if (!text_equal(clips->labels[i], label))
            continue;
        char *numbered = text_format("%s (clip %zu)", label, clips->count + 1);
        free(label);
        return tell_apart(clips, numbered);
    }
    return label;
}

static int parts_of(const Motion *motion)
{
    return (int)((motion->frame_count + PART_FRAMES - 1) / PART_FRAMES);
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
    label = tell_apart(clips, label);
    const char *why = motion_misfit(&motion, skin->character);
    if (why)
        cannot_tell(clips, CAUSE_CLIP, text_format("the clip '%s' %s", label, why));
    size_t label_count = clips->count;
    *APPEND(clips->labels, label_count) = label;
    *APPEND(clips->items, clips->count) =
        (SweptClip){motion, count_frozen(skin, &motion), clips->part_count};
    clips->part_count += (size_t)parts_of(&motion);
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
    warn_of_frozen_tracks(skin);
    if (skin->clips->part_count > 0)
        skin->clips->parts = shared_memory_new(skin->clips->part_count * sizeof(ScannedPart));
    return true;
}

uint64_t skin_clips_scans_key(const SkinClips *clips)
{
    return clips->parts.key;
}

void skin_clips_share_scans(SkinClips *clips, uint64_t key)
{
    if (clips->part_count == 0)
        return;
    shared_memory_free(&clips->parts);
    clips->parts = shared_memory_open(key);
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
    shared_memory_free(&clips->parts);
    hand_pose_free(&clips->layer);
    free(clips->sources);
    free(clips->items);
    free(clips->labels);
    free(clips->cannot_tell);
    free(clips);
}

static Playback playback_at(const SkinClips *clips, int clip)
{
    return (Playback){&clips->items[clip].motion, &clips->layer};
}

static Inspection at_moment(const SkinFixture *skin, int clip, double time_s)
{
    Moment moment = {NULL, skin->clips->labels[clip], time_s};
    Inspector *inspector = skin_inspector_at(skin, moment);
    Playback playback = playback_at(skin->clips, clip);
    clip_scan_pose(inspector, &playback, time_s, skin->named);
    return (Inspection){inspector, IN_CLIP, skin->named, .measure_only = true, .moment = moment};
}

/* A view judges other skin, and notes must be taken afresh. */
static bool shares_scans(const SkinFixture *skin)
{
    return !skin->character->focus && !skin->notes;
}

static ClipScan scan_part(const SkinFixture *skin, int clip, int part)
{
    const SkinClips *clips = skin->clips;
    ScannedPart *parts = clips->parts.data, *shared = &parts[clips->items[clip].first_part + part];
    if (shares_scans(skin) && shared->is_done)
        return shared->scan;
    size_t first = (size_t)part * PART_FRAMES, count = clips->items[clip].motion.frame_count;
    ClipScan scan = clip_scan(&(ScanRequest){
        skin_inspector_at(skin, (Moment){NULL, clips->labels[clip]}), playback_at(clips, clip),
        first, first + PART_FRAMES < count ? first + PART_FRAMES : count, .notes = skin->notes});
    if (shares_scans(skin)) {
        shared->scan = scan;
        shared->is_done = true;
    }
    return scan;
}

static int count_parts(const Check *check, int clip)
{
    const SkinFixture *skin = check->fixture;
    return shares_scans(skin) ? parts_of(&skin->clips->items[clip].motion) : 1;
}

static void run_part(const Check *check, int clip, int part)
{
    scan_part(check->fixture, clip, part);
}

static ClipScan scan_clip(const SkinFixture *skin, int clip)
{
    ClipScan scan = scan_part(skin, clip, 0);
    for (int part = 1; part < parts_of(&skin->clips->items[clip].motion); part++)
        scan = clip_scan_join(scan, scan_part(skin, clip, part));
    return scan;
}

static void add_warning(const SkinFixture *skin, int clip, double time_s, Text *warning)
{
    Findings findings = skin_inspect_all(NULL, at_moment(skin, clip, time_s));
    Text own = {0};
    findings_add_warnings(&findings, &own);
    text_addf(warning, "at %.4g s, %s", time_s, text_string(&own));
    text_free(&own);
    findings_free(&findings);
}

static void run(const Check *check, Trial *trial)
{
    const SkinFixture *skin = check->fixture;
    const SkinClips *clips = skin->clips;
    int index =
        trial_fixed_case(trial, "clip", (const char *const *)clips->labels, (int)clips->count);
    const SweptClip *clip = &clips->items[index];
    Text warning = {0};
    ClipScan scan = scan_clip(skin, index);
    double time_s = scan.worst_s;
    if (!isnan(scan.warned_s))
        add_warning(skin, index, scan.warned_s, &warning);
    bool has_symptoms = warning.length > 0;
    if (clip->frozen_count > 0)
        text_addf(&warning, "%s%zu finger tracks are frozen", warning.length ? "; " : "",
                  clip->frozen_count);
    if (warning.length)
        (has_symptoms ? trial_warn : trial_remark)(trial, "%s: %s", clips->labels[index],
                                                   warning.data);
    text_free(&warning);
    const char *layer = clips->layer.name;
    trial_explain(trial, "the worst of its %zu moments is at %.6g s%s%s", clip->motion.moment_count,
                  time_s, layer ? ", under the pose " : "", layer ? layer : "");
    judge_case(trial, skin, NULL, at_moment(skin, index, time_s));
    if (!isnan(scan.warned_s) && scan.warned_s != time_s &&
        (trial_explaining(trial) || skin->observe))
        judge_for_warnings(trial, skin, at_moment(skin, index, scan.warned_s));
}

Playback skin_draw_clip(Trial *trial, const SkinFixture *skin, const char **name)
{
    const SkinClips *clips = skin->clips;
    int index =
        trial_fixed_case(trial, "clip", (const char *const *)clips->labels, (int)clips->count);
    *name = clips->labels[index];
    return playback_at(clips, index);
}

Playback skin_clip_named(const SkinFixture *skin, const char *name)
{
    for (size_t i = 0; i < skin->clips->count; i++)
        if (text_equal(skin->clips->labels[i], name))
            return playback_at(skin->clips, (int)i);
    return (Playback){0};
}

static const char *const *clip_names(const Check *check)
{
    return (const char *const *)((const SkinFixture *)check->fixture)->clips->labels;
}

void fit_to_clips(const SkinFixture *skin, Check *check)
{
    const SkinClips *clips = skin->clips;
    const char *unclear = skin->inspector->cannot_tell;
    bool moves = clips->layer.name || clips->cannot_tell;
    for (size_t i = 0; i < clips->count; i++)
        moves |= motion_drives_joint(&clips->items[i].motion, skin->character);
    check->fixed_cases = (int)clips->count;
    check->case_names = clip_names;
    check->case_kind = KIND_CLIP;
    if (clips->count == 0)
        check->skip = "the body has no clips; name a file of them with --clip-from";
    else if (!moves && !unclear)
        check->skip = "no clip drives an arm or a hand; hold a pose over them with --layer";
    else
        check->cannot_tell = unclear ? unclear : clips->cannot_tell;
    check->doubt_cause = unclear ? 0 : (int)clips->doubt_cause;
}

Check clips_check(const SkinFixture *skin)
{
    Check check = {
        {CLIPS_PROPERTY,
         "No moment of any clip tears an arm or a hand, opens a seam in it or shreds it.",
         SHARE_UNIT, 1},
        .run = run,
        .count_parts = count_parts,
        .run_part = run_part};
    if (skin)
        fit_to_clips(skin, &check);
    return check;
}
