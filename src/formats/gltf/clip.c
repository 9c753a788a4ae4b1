/* Animations. A channel that moves no vertex, such as a material's, is left out. */
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/accessor.h"

static const char *const path_names[] = {"translation", "rotation", "scale", NULL};
static const char *const interpolation_names[] = {"STEP", "LINEAR", "CUBICSPLINE", NULL};

/* A track that is checked against the data, and not yet read. */
typedef struct Channel {
    size_t index;
    Track track; /* a morph's has no path */
    bool is_morph;
    size_t first_target, width; /* the width is how many elements make one value */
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

/* "weights" is all of a mesh's morph targets, and a pointer's "weights/N" is one. */
static bool read_morph_path(const char *path, Channel *channel)
{
    static const char prefix[] = "weights/";
    if (!text_starts_with(path, prefix))
        return text_equal(path, "weights");
    const char *number = path + strlen(prefix);
    size_t digits = strspn(number, "0123456789");
    channel->first_target = strtoul(number, NULL, 10);
    channel->width = 1;
    return digits > 0 && digits < 10 && number[digits] == '\0';
}

/* Leaves NO_NODE in a channel that drives neither a node's transform nor its morph weights. */
static bool read_target(const Gltf *gltf, const cJSON *target, Channel *channel, Error *error)
{
    size_t node;
    const char *path = NULL;
    channel->track.node = NO_NODE;
    if (!gltf_read_index(target, "node", JSON_OPTIONAL, gltf->model->node_count, "nodes", &node,
                         error) ||
        !json_read_string(target, "path", JSON_REQUIRED, &path, error) ||
        !read_pointer(gltf, target, &node, &path, error))
        return error_at(error, "target");
    if (node == GLTF_ABSENT)
        return true;
    int place = gltf_find_word(path, path_names);
    channel->is_morph = place < 0 && read_morph_path(path, channel);
    if (channel->is_morph)
        channel->track.node = (int)node;
    if (place >= 0) {
        channel->track = (Track){(int)node, (TrackPath)place};
        channel->width = 1;
    }
    return true;
}

static bool open_sampler(const Gltf *gltf, const cJSON *sampler, Channel *channel, Error *error)
{
    Track *track = &channel->track;
    int interpolation = INTERPOLATE_LINEAR;
    GltfShape shape = channel->is_morph               ? GLTF_SCALAR
                      : track->path == TRACK_ROTATION ? GLTF_VEC4
                                                      : GLTF_VEC3;
    if (!gltf_read_choice(sampler, "interpolation", JSON_OPTIONAL, interpolation_names,
                          &interpolation, error) ||
        !gltf_accessor_open(gltf, sampler, "input", GLTF_SCALAR, &channel->times, error) ||
        !gltf_accessor_open(gltf, sampler, "output", shape, &channel->values, error))
        return false;
    track->interpolation = (Interpolation)interpolation;
    track->key_count = channel->times.count;
    if (track->key_count == 0)
        return error_set(error, "input: has no keys");
    size_t rows = track->key_count * (interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    /* As in three.js, the data say how many targets there are, whatever the mesh has. */
    if (channel->width == 0)
        channel->width = channel->values.count < rows ? 1 : channel->values.count / rows;
    return channel->values.count == rows * channel->width ||
           error_set(error, "output: has %zu elements, but %zu %s keys need %zu",
                     channel->values.count, track->key_count, interpolation_names[interpolation],
                     rows * channel->width);
}

static bool open_channel(const Gltf *gltf, const cJSON *object, const GltfList *samplers,
                         Channel *channel, Error *error)
{
    if (!read_target(gltf, json_get(object, "target"), channel, error))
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

static bool add_track(const Gltf *gltf, const Channel *channel, Clip *clip, Error *error)
{
    Track track;
    if (!read_keys(gltf, channel, &track, error)) {
        free(track.times_s);
        free(track.values);
        return false;
    }
    if (channel->is_morph)
        *APPEND(clip->morph_tracks, clip->morph_track_count) = (MorphTrack){
            track.node,      channel->first_target, channel->width, track.interpolation,
            track.key_count, track.times_s,         track.values};
    else
        clip_add_track(clip, track);
    return true;
}

/* Engines play the rest of a clip whose morph weights are damaged, so those are no error. */
static bool forgive(const Channel *channel, Clip *clip, Error *error)
{
    error_prepend(error, "channels[%zu]", channel->index);
    if (channel->is_morph && !clip->morph_damage)
        clip->morph_damage = text_copy(error->message);
    return channel->is_morph;
}

static bool read_tracks(const Gltf *gltf, const GltfList *objects, const GltfList *samplers,
                        Clip *clip, Error *error)
{
    Channel *channels = NULL;
    size_t count = 0, key_count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < objects->count; i++) {
        Channel channel = {i};
        if (!open_channel(gltf, objects->items[i], samplers, &channel, error)) {
            ok = forgive(&channel, clip, error);
        } else if (channel.track.node != NO_NODE) {
            *APPEND(channels, count) = channel;
            ok = model_within_limit(key_count += channel.track.key_count * channel.width,
                                    MODEL_MAX_CLIP_KEYS, "keys", error);
        }
    }
    ok = ok && model_within_expansion(key_count, gltf->model->stored_bytes, "keys", error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_track(gltf, &channels[i], clip, error) || forgive(&channels[i], clip, error);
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
