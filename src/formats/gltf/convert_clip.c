#include "base/memory.h"
#include "formats/gltf/convert.h"

typedef struct Animation {
    GltfWriter *writer;
    cJSON *samplers, *channels;
    int count;
    const double *times_s; /* the last written, which the next track may share */
    int times;
} Animation;

static int add_floats(GltfWriter *writer, const double *numbers, WriteArray array)
{
    float *floats = NEW(float, array.count *array.width);
    for (size_t i = 0; i < array.count * array.width; i++)
        floats[i] = gltf_float(numbers[i]);
    array.data = floats;
    array.component = GLTF_F32;
    int accessor = gltf_writer_add_accessor(writer, &array);
    free(floats);
    return accessor;
}

/* `track` gives the node and the keys. */
static void add_channel(Animation *animation, const Track *track, const char *path,
                        WriteArray values)
{
    static const char *const interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    if (animation->times_s != track->times_s)
        animation->times = add_floats(animation->writer, animation->times_s = track->times_s,
                                      (WriteArray){.count = track->key_count, 1, .bounded = true});
    cJSON *sampler = json_append_object(animation->samplers);
    cJSON_AddNumberToObject(sampler, "input", animation->times);
    json_add_string(sampler, "interpolation", interpolations[track->interpolation]);
    cJSON_AddNumberToObject(sampler, "output",
                            add_floats(animation->writer, track->values, values));
    cJSON *channel = json_append_object(animation->channels);
    cJSON_AddNumberToObject(channel, "sampler", animation->count++);
    cJSON *target = cJSON_AddObjectToObject(channel, "target");
    cJSON_AddNumberToObject(target, "node", track->node);
    json_add_string(target, "path", path);
}

/* glTF has one track for all of a mesh's targets, so they are sampled at the densest one's keys. */
static bool add_weights(Converter *converter, Animation *animation, const MorphTrack *tracks,
                        size_t track_count)
{
    const Model *model = converter->edit->model;
    const MorphTrack *densest = tracks;
    FOR_EACH (const MorphTrack, track, tracks, track_count)
        densest = track->key_count > densest->key_count ? track : densest;
    size_t width = converter->target_counts[tracks->node], count = width * densest->key_count;
    if (width == 0)
        return true;
    if (!model_within_limit(count, MODEL_MAX_CLIP_KEYS, "keys", converter->error))
        return false;
    MorphTarget *targets = model->format->list_morphs(model, (size_t)tracks->node, &width);
    double *weights = NEW(double, count);
    for (size_t key = 0; key < densest->key_count; key++) {
        double *row = weights + key * width;
        for (size_t i = 0; i < width; i++)
            row[i] = targets[i].default_weight;
        FOR_EACH (const MorphTrack, track, tracks, track_count)
            for (size_t i = 0; i < track->target_count && track->first_target + i < width; i++)
                row[track->first_target + i] = morph_track_weight(track, i, densest->times_s[key]);
    }
    bool is_stepped = densest->interpolation == INTERPOLATE_STEP;
    Track keys = {tracks->node, .interpolation = is_stepped ? INTERPOLATE_STEP : INTERPOLATE_LINEAR,
                  densest->key_count, densest->times_s, weights};
    add_channel(animation, &keys, "weights", (WriteArray){.count = count, 1});
    free(targets);
    free(weights);
    return true;
}

bool gltf_convert_clip(Converter *converter, size_t index)
{
    static const char *const paths[] = {"translation", "rotation", "scale"};
    const Model *model = converter->edit->model;
    Clip clip = {model->clip_names[index]};
    bool ok = model->format->read_clip(model, index, &clip, converter->error);
    Animation animation = {&converter->writer, cJSON_CreateArray(), cJSON_CreateArray()};
    FOR_EACH (const Track, track, clip.tracks, clip.track_count) {
        converter->key_count += track->key_count;
        size_t rows = track->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
        add_channel(&animation, track, paths[track->path],
                    (WriteArray){.count = rows * track->key_count, (int)track_width(track)});
    }
    for (size_t first = 0, end = 0; ok && first < clip.morph_track_count; first = end) {
        while (end < clip.morph_track_count &&
               clip.morph_tracks[end].node == clip.morph_tracks[first].node)
            end++;
        ok = add_weights(converter, &animation, clip.morph_tracks + first, end - first);
    }
    /* glTF has no clip without tracks. */
    cJSON *object = animation.count
                        ? gltf_writer_add_named(animation.writer, "animations", clip.name)
                        : cJSON_CreateObject();
    cJSON_AddItemToObject(object, "samplers", animation.samplers);
    cJSON_AddItemToObject(object, "channels", animation.channels);
    if (!animation.count)
        cJSON_Delete(object);
    clip_free(&clip);
    return ok && model_within_expansion(converter->key_count, model->stored_bytes, "keys",
                                        converter->error);
}
