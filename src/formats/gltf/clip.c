/* Animations. A channel that drives no node's transform, such as morph weights, is left out. */
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/accessor.h"

static const char *const path_names[] = {"translation", "rotation", "scale", NULL};
static const char *const interpolation_names[] = {"STEP", "LINEAR", "CUBICSPLINE", NULL};

/* A track that is checked against the data, and not yet read. */
typedef struct Channel {
    size_t index;
    Track track;
    GltfAccessor times, values;
} Channel;

/* KHR_animation_pointer may spell a node's track as "/nodes/N/PATH". */
static bool read_pointer(const Gltf *gltf, const cJSON *target, size_t *node, const char **path,
                         Error *error)
{
    static const char prefix[] = "/nodes/";
    const char *pointer =
        json_string_or(gltf_extension(target, "KHR_animation_pointer"), "pointer", "");
    if (!text_starts_with(pointer, prefix))
        return true;
    char *end;
    *node = strtoul(pointer + strlen(prefix), &end, 10);
    if (*node >= gltf->model->node_count || end == pointer + strlen(prefix) || *end != '/')
        return error_set(error, "pointer: '%.80s' names no node", pointer);
    *path = end + 1;
    return true;
}

/* Leaves NO_NODE in a track that drives no node's transform. */
static bool read_target(const Gltf *gltf, const cJSON *target, Track *track, Error *error)
{
    size_t node;
    const char *path = NULL;
    track->node = NO_NODE;
    if (!gltf_read_index(target, "node", JSON_OPTIONAL, gltf->model->node_count, "nodes", &node,
                         error) ||
        !json_read_string(target, "path", JSON_REQUIRED, &path, error) ||
        !read_pointer(gltf, target, &node, &path, error))
        return error_at(error, "target");
    int place = gltf_find_word(path, path_names);
    if (node != GLTF_ABSENT && place >= 0)
        *track = (Track){(int)node, (TrackPath)place};
    return true;
}

static bool open_sampler(const Gltf *gltf, const cJSON *sampler, Channel *channel, Error *error)
{
    Track *track = &channel->track;
    int interpolation = INTERPOLATE_LINEAR;
    if (!gltf_read_choice(sampler, "interpolation", JSON_OPTIONAL, interpolation_names,
                          &interpolation, error) ||
        !gltf_accessor_open(gltf, sampler, "input", GLTF_SCALAR, &channel->times, error) ||
        !gltf_accessor_open(gltf, sampler, "output",
                            track->path == TRACK_ROTATION ? GLTF_VEC4 : GLTF_VEC3, &channel->values,
                            error))
        return false;
    track->interpolation = (Interpolation)interpolation;
    track->key_count = channel->times.count;
    if (track->key_count == 0)
        return error_set(error, "input: has no keys");
    size_t needed = track->key_count * (interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    return channel->values.count == needed ||
           error_set(error, "output: has %zu elements, but %zu %s keys need %zu",
                     channel->values.count, track->key_count, interpolation_names[interpolation],
                     needed);
}

static bool open_channel(const Gltf *gltf, const cJSON *object, const GltfList *samplers,
                         Channel *channel, Error *error)
{
    if (!read_target(gltf, json_get(object, "target"), &channel->track, error))
        return false;
    if (channel->track.node == NO_NODE)
        return true;
    size_t sampler;
    if (!gltf_read_index(object, "sampler", JSON_REQUIRED, samplers->count, "samplers", &sampler,
                         error))
        return false;
    return open_sampler(gltf, samplers->items[sampler], channel, error) ||
           error_at(error, "samplers[%zu]", sampler);
}

static bool read_keys(const Gltf *gltf, const Channel *channel, Track *track, Error *error)
{
    *track = channel->track;
    track->times_s = gltf_accessor_numbers(gltf, &channel->times, error);
    if (!track->times_s)
        return error_at(error, "input");
    track->values = gltf_accessor_numbers(gltf, &channel->values, error);
    if (!track->values)
        return error_at(error, "output");
    for (size_t key = 0; key < track->key_count; key++) {
        if (key > 0 && track->times_s[key] < track->times_s[key - 1])
            return error_set(error, "input: key %zu is earlier than the one before", key);
        if (track->path == TRACK_ROTATION && !quat_is_usable(quat_from(track_key(track, key))))
            return error_set(error, "output: key %zu must be a quaternion of length 1", key);
    }
    return true;
}

static bool read_tracks(const Gltf *gltf, const GltfList *objects, const GltfList *samplers,
                        Clip *clip, Error *error)
{
    Channel *channels = NULL;
    size_t count = 0, key_count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < objects->count; i++) {
        Channel channel = {i};
        ok = (open_channel(gltf, objects->items[i], samplers, &channel, error) ||
              error_at(error, "channels[%zu]", i)) &&
             model_within_limit(key_count += channel.track.key_count, MODEL_MAX_CLIP_KEYS, "keys",
                                error);
        if (channel.track.node != NO_NODE)
            *APPEND(channels, count) = channel;
    }
    ok = ok && model_within_expansion(key_count, gltf->model->stored_bytes, "keys", error);
    clip->tracks = NEW(Track, clip->track_count = count);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_keys(gltf, &channels[i], &clip->tracks[i], error) ||
             error_at(error, "channels[%zu]", channels[i].index);
    free(channels);
    return ok;
}

bool gltf_read_clip(const Model *model, size_t index, Clip *clip, Error *error)
{
    const Gltf *gltf = model->document;
    const cJSON *object = gltf->animations.items[index];
    GltfList channels, samplers = {0};
    bool ok = gltf_read_list(object, "channels", &channels, error) &&
              gltf_read_list(object, "samplers", &samplers, error) &&
              read_tracks(gltf, &channels, &samplers, clip, error);
    free(channels.items);
    free(samplers.items);
    return ok || error_at(error, "animations[%zu]", index);
}
