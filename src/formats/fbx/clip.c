/* A take as a clip that starts at 0: its samples become tracks of the model's transforms. */
#include <string.h>

#include "base/memory.h"
#include "formats/fbx/take.h"

/* Pivots and inherited scales leave rounding in what does not move. */
static const double same_share = 1e-12;

typedef struct Sampler {
    const Fbx *fbx;
    FbxTake take;
    size_t sample_count; /* held to the limits before the work is done */
    Clip *clip;
    Error *error;
} Sampler;

/* One path of one node. Until it moves, it keeps only its first value. */
typedef struct Samples {
    double first[4];
    double *values;
} Samples;

/* A node that the take may move. */
typedef struct Moved {
    int node;
    FbxDrives drives;
    Samples paths[FBX_PATH_COUNT];
} Moved;

static bool count_samples(Sampler *sampler, size_t per_frame)
{
    sampler->sample_count += per_frame * sampler->take.frame_count;
    return model_within_limit(sampler->sample_count, MODEL_MAX_CLIP_KEYS, "keys", sampler->error) &&
           model_within_expansion(sampler->sample_count, sampler->fbx->model->stored_bytes, "keys",
                                  sampler->error);
}

static size_t numbers_of(const Transform *transform, TrackPath path, double numbers[4])
{
    Quat q = transform->rotation;
    Vec3 v = path == TRACK_ROTATION ? quat_vector(q)
             : path == TRACK_SCALE  ? transform->scale
                                    : transform->translation;
    memcpy(numbers, (double[]){v.x, v.y, v.z, path == TRACK_ROTATION ? q.w : 0}, sizeof(double[4]));
    return track_width(&(Track){.path = path});
}

static bool are_same(const double a[4], const double b[4])
{
    double gap = 0, size = 0;
    for (size_t i = 0; i < 4; i++) {
        gap += fabs(a[i] - b[i]);
        size += fabs(a[i]);
    }
    return gap <= same_share * size;
}

static void record(Moved *moved, const Transform *local_m, size_t frame, size_t frame_count)
{
    for (TrackPath path = 0; path < (TrackPath)FBX_PATH_COUNT; path++) {
        Samples *samples = &moved->paths[path];
        double now[4];
        size_t width = numbers_of(local_m, path, now);
        if (frame == 0)
            memcpy(samples->first, now, sizeof now);
        if (!samples->values && !are_same(samples->first, now)) {
            samples->values = memory_new(frame_count, width * sizeof(double));
            for (size_t past = 0; past < frame; past++)
                memcpy(samples->values + width * past, samples->first, width * sizeof(double));
        }
        if (samples->values)
            memcpy(samples->values + width * frame, now, width * sizeof(double));
    }
}

/* Parents first, and a compensator just after the node that sets it. A new array. */
static Moved *list_moved(const Sampler *sampler, size_t *count)
{
    const Fbx *fbx = sampler->fbx;
    bool *is_rescaled = NEW(bool, fbx->node_count);
    Moved *moved = NULL;
    FOR_EACH (const int, index, fbx->order, fbx->node_count) {
        const FbxNode *node = &fbx->nodes[*index];
        FbxDrives drives = fbx_take_drives(&sampler->take, node->object);
        is_rescaled[*index] = node->inherit != INHERIT_AS_MATRIX && is_rescaled[node->parent];
        FOR_EACH (const FbxDrive, drive, drives.items, drives.count)
            is_rescaled[*index] |= drive->path == TRACK_SCALE;
        if (drives.count == 0 && !is_rescaled[*index])
            continue;
        *APPEND(moved, *count) = (Moved){*index, drives};
        if (node->compensator != NO_NODE)
            *APPEND(moved, *count) = (Moved){node->compensator};
    }
    free(is_rescaled);
    return moved;
}

static bool sample_nodes(Sampler *sampler, Moved *moved, size_t count)
{
    const Fbx *fbx = sampler->fbx;
    const FbxTake *take = &sampler->take;
    Transform *local_m = NEW(Transform, fbx->model->node_count);
    Vec3 *scales = memory_copy(fbx->scales, fbx->node_count, sizeof(Vec3));
    bool ok = true;
    for (size_t frame = 0; ok && frame < take->frame_count; frame++) {
        FOR_EACH (Moved, it, moved, count) {
            if (it->node < (int)fbx->node_count) {
                Transform own = fbx_take_pose(take, it->drives, &fbx->nodes[it->node].placement,
                                              take->frames_s[frame]);
                fbx_place_node(fbx, it->node, &own, scales, local_m);
            }
            record(it, &local_m[it->node], frame, take->frame_count);
            ok = ok &&
                 (transform_is_finite(&local_m[it->node]) ||
                  error_set(sampler->error, "%.80s: its transform is not finite; mend its keys",
                            fbx->model->nodes[it->node].name));
        }
    }
    free(local_m);
    free(scales);
    return ok;
}

/* Of every frame, or else of the two ends. A new array. */
static double *key_times_s(const FbxTake *take, bool is_moving, size_t *count)
{
    *count = is_moving || take->frame_count == 1 ? take->frame_count : 2;
    double *times_s = NEW(double, *count);
    for (size_t key = 1; key < *count; key++)
        times_s[key] = take->frames_s[is_moving ? key : take->frame_count - 1] - take->frames_s[0];
    return times_s;
}

static Interpolation interpolation_of(const FbxTake *take)
{
    return take->is_stepped ? INTERPOLATE_STEP : INTERPOLATE_LINEAR;
}

/* Takes the samples. A path with no curve gets a track only if another path's moves it. */
static void add_track(Sampler *sampler, const Moved *moved, TrackPath path)
{
    const Samples *samples = &moved->paths[path];
    double rest[4];
    size_t width = numbers_of(&sampler->fbx->model->local_m[moved->node], path, rest);
    bool is_driven = samples->values || !are_same(rest, samples->first);
    FOR_EACH (const FbxDrive, drive, moved->drives.items, moved->drives.count)
        is_driven |= drive->path == path;
    if (!is_driven)
        return;
    Track track = {moved->node, path, interpolation_of(&sampler->take), .values = samples->values};
    track.times_s = key_times_s(&sampler->take, samples->values, &track.key_count);
    if (!samples->values) {
        track.values = memory_new(track.key_count, width * sizeof(double));
        for (size_t key = 0; key < track.key_count; key++)
            memcpy(track.values + width * key, samples->first, width * sizeof(double));
    }
    clip_add_track(sampler->clip, track);
}

static bool add_node_tracks(Sampler *sampler)
{
    size_t count = 0, work = 0;
    Moved *moved = list_moved(sampler, &count);
    FOR_EACH (const Moved, it, moved, count)
        work += it->drives.count ? it->drives.count : 1;
    bool is_allowed = count_samples(sampler, work);
    bool ok = is_allowed && sample_nodes(sampler, moved, count);
    for (size_t i = 0; is_allowed && i < count; i++)
        for (TrackPath path = 0; path < (TrackPath)FBX_PATH_COUNT; path++)
            add_track(sampler, &moved[i], path);
    free(moved);
    return ok;
}

static bool add_morph_track(Sampler *sampler, const FbxMesh *mesh, const FbxTarget *target)
{
    const FbxTake *take = &sampler->take;
    FbxDrives drives = fbx_take_drives(take, target->channel);
    if (drives.count == 0)
        return true;
    bool is_moving = drives.count > 1 || !drives.items->node.curves->is_constant ||
                     !take->layers[drives.items->layer].percent.curves->is_constant;
    if (is_moving && !count_samples(sampler, drives.count))
        return false;
    MorphTrack *track = APPEND(sampler->clip->morph_tracks, sampler->clip->morph_track_count);
    *track = (MorphTrack){mesh->node, (size_t)(target - mesh->targets), 1, interpolation_of(take)};
    track->times_s = key_times_s(take, is_moving, &track->key_count);
    track->weights = NEW(double, track->key_count);
    double own = fbx_channel_percent(target->channel), sum = 0;
    for (size_t key = 0; key < track->key_count; key++)
        sum += track->weights[key] =
            fbx_target_weight(target, fbx_take_percent(take, drives, own, take->frames_s[key]));
    return isfinite(sum) ||
           error_set(sampler->error, "%.80s: its weight is not finite; mend its keys",
                     target->name);
}

bool fbx_read_clip(const Model *model, size_t index, Clip *clip, Error *error)
{
    const Fbx *fbx = model->document;
    Sampler sampler = {fbx, .clip = clip, .error = error};
    bool ok =
        fbx_take_read(fbx, fbx->takes[index], &sampler.take, error) && add_node_tracks(&sampler);
    FOR_EACH (const FbxMesh, mesh, fbx->meshes, model->mesh_count)
        FOR_EACH (const FbxTarget, target, mesh->targets, mesh->target_count)
            ok = ok && add_morph_track(&sampler, mesh, target);
    fbx_take_free(&sampler.take);
    return ok || fbx_object_error(fbx->takes[index], error);
}
