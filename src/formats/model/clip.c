#include <string.h>

#include "base/memory.h"
#include "formats/model/format.h"
#include "formats/model/keys.h"

static size_t width_of(const Track *track)
{
    return track->path == TRACK_ROTATION ? 4 : 3;
}

const double *track_key(const Track *track, size_t key)
{
    size_t element = track->interpolation == INTERPOLATE_CUBIC ? 3 * key + 1 : key;
    return track->values + element * width_of(track);
}

static void interpolate(const Track *track, size_t key, double time_s, double value[4])
{
    const double *from = track_key(track, key), *to = track_key(track, key + 1);
    double span_s = track->times_s[key + 1] - track->times_s[key];
    double t = (time_s - track->times_s[key]) / span_s;
    size_t width = width_of(track);
    if (track->interpolation == INTERPOLATE_CUBIC) {
        /* The tangents lie just after and before the two values. */
        const double *leaving = from + width, *arriving = to - width;
        for (size_t i = 0; i < width; i++)
            value[i] = spline_at(from[i], leaving[i], arriving[i], to[i], span_s, t);
    } else if (track->path == TRACK_ROTATION) {
        Quat q = quat_slerp(quat_normalise(quat_from(from)), quat_normalise(quat_from(to)), t);
        memcpy(value, (double[]){q.x, q.y, q.z, q.w}, 4 * sizeof(double));
    } else {
        for (size_t i = 0; i < width; i++)
            value[i] = lerp(from[i], to[i], t);
    }
}

static void track_apply(const Track *track, double time_s, Transform *local)
{
    double value[4] = {0};
    size_t key = key_before(track->times_s, track->key_count, time_s);
    if (track->interpolation == INTERPOLATE_STEP || key + 1 == track->key_count ||
        time_s <= track->times_s[key])
        memcpy(value, track_key(track, key), width_of(track) * sizeof(double));
    else
        interpolate(track, key, time_s, value);

    if (track->path == TRACK_TRANSLATION)
        local->translation = vec3_scale(vec3_from(value), CM_PER_M);
    else if (track->path == TRACK_ROTATION)
        local->rotation = quat_normalise(quat_from(value));
    else
        local->scale = vec3_from(value);
}

void clip_apply(const Clip *clip, double time_s, Transform *local)
{
    for (size_t i = 0; i < clip->track_count; i++)
        track_apply(&clip->tracks[i], time_s, &local[clip->tracks[i].node]);
}

bool clip_find(const Model *model, const char *name, size_t *index, Error *error)
{
    Suggestion suggestion = {name};
    for (*index = 0; *index < model->clip_count; ++*index) {
        if (text_equal(model->clip_names[*index], name))
            return true;
        suggestion_offer(&suggestion, model->clip_names[*index]);
    }
    error_write(error, "%s: has no clip named '%s' among its %zu", model->path, name,
                model->clip_count);
    return suggestion_explain(&suggestion, error);
}

static void add_times(Clip *clip, bool is_first, const double *times_s, size_t count)
{
    clip->start_s = is_first ? times_s[0] : fmin(clip->start_s, times_s[0]);
    clip->end_s = is_first ? times_s[count - 1] : fmax(clip->end_s, times_s[count - 1]);
}

bool clip_read(const Model *model, size_t index, Clip *clip, Error *error)
{
    *clip = (Clip){model->clip_names[index]};
    if (!model->format->read_clip(model, index, clip, error)) {
        clip_free(clip);
        return error_at(error, "%s", model->path);
    }
    size_t seen = 0;
    FOR_EACH (const Track, track, clip->tracks, clip->track_count)
        add_times(clip, seen++ == 0, track->times_s, track->key_count);
    FOR_EACH (const MorphTrack, track, clip->morph_tracks, clip->morph_track_count)
        add_times(clip, seen++ == 0, track->times_s, track->key_count);
    return true;
}

void clip_free(Clip *clip)
{
    for (size_t i = 0; i < clip->track_count; i++) {
        free(clip->tracks[i].times_s);
        free(clip->tracks[i].values);
    }
    FOR_EACH (MorphTrack, track, clip->morph_tracks, clip->morph_track_count) {
        free(track->times_s);
        free(track->weights);
    }
    free(clip->tracks);
    free(clip->morph_tracks);
    free(clip->morph_damage);
    *clip = (Clip){0};
}
