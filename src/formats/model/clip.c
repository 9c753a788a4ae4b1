#include <string.h>

#include "base/memory.h"
#include "formats/model/format.h"
#include "formats/model/keys.h"

const double *track_key(const Track *track, size_t key)
{
    size_t element = track->interpolation == INTERPOLATE_CUBIC ? 3 * key + 1 : key;
    return track->values + element * track_width(track);
}

static bool is_same_value(const double *a, const double *b, size_t width)
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[width - 1] == b[width - 1];
}

static void interpolate(const Track *track, size_t key, double time_s, double value[4])
{
    const double *from = track_key(track, key), *to = track_key(track, key + 1);
    double span_s = track->times_s[key + 1] - track->times_s[key];
    double t = (time_s - track->times_s[key]) / span_s;
    size_t width = track_width(track);
    if (track->interpolation == INTERPOLATE_CUBIC) {
        /* The tangents lie just after and before the two values. */
        const double *leaving = from + width, *arriving = to - width;
        for (size_t i = 0; i < width; i++)
            value[i] = spline_at(from[i], leaving[i], arriving[i], to[i], span_s, t);
        /* From a key to its negation it passes through zero, which is no rotation. */
        if (track->path == TRACK_ROTATION && quat_dot(quat_from(value), quat_from(value)) == 0)
            memcpy(value, from, width * sizeof(double));
    } else if (is_same_value(from, to, width)) {
        memcpy(value, from, width * sizeof(double));
    } else if (track->path == TRACK_ROTATION) {
        Quat q = quat_slerp(quat_normalise(quat_from(from)), quat_normalise(quat_from(to)), t);
        memcpy(value, (double[]){q.x, q.y, q.z, q.w}, 4 * sizeof(double));
    } else {
        for (size_t i = 0; i < width; i++)
            value[i] = lerp(from[i], to[i], t);
    }
}

static size_t key_from(const Track *track, double time_s, size_t near_key)
{
    const double *times_s = track->times_s;
    for (size_t key = near_key; key < near_key + 2 && times_s[key] <= time_s; key++)
        if (key + 1 == track->key_count || time_s < times_s[key + 1])
            return key;
    return key_before(times_s, track->key_count, time_s);
}

size_t track_apply(const Track *track, double time_s, size_t near_key, Transform *local)
{
    size_t key = key_from(track, time_s, near_key);
    const double *value = track_key(track, key);
    double between[4] = {0};
    if (track->interpolation != INTERPOLATE_STEP && key + 1 < track->key_count &&
        time_s > track->times_s[key]) {
        interpolate(track, key, time_s, between);
        value = between;
    }
    if (track->path == TRACK_TRANSLATION)
        local->translation = vec3_scale(vec3_from(value), CM_PER_M);
    else if (track->path == TRACK_ROTATION)
        local->rotation = quat_normalise(quat_from(value));
    else
        local->scale = vec3_from(value);
    return key;
}

void clip_apply(const Clip *clip, double time_s, Transform *local)
{
    FOR_EACH (const Track, track, clip->tracks, clip->track_count)
        track_apply(track, time_s, 0, &local[track->node]);
}

bool track_is_constant(const Track *track)
{
    static const double flat[4] = {0};
    size_t width = track_width(track);
    for (size_t key = 1; key < track->key_count; key++) {
        const double *from = track_key(track, key - 1), *to = track_key(track, key);
        if (!is_same_value(from, to, width) ||
            (track->interpolation == INTERPOLATE_CUBIC &&
             !(is_same_value(from + width, flat, width) && is_same_value(to - width, flat, width))))
            return false;
    }
    return true;
}

void clip_add_track(Clip *clip, Track track)
{
    /* Enough to reach the same path of the two nodes before. */
    enum { NEIGHBOURS = 8 };
    for (size_t back = 1; back <= NEIGHBOURS && back <= clip->track_count; back++) {
        const Track *other = &clip->tracks[clip->track_count - back];
        if (other->key_count != track.key_count ||
            memcmp(other->times_s, track.times_s, track.key_count * sizeof(double)) != 0)
            continue;
        free(track.times_s);
        track.times_s = other->times_s;
        track.borrows_times = true;
        break;
    }
    *APPEND(clip->tracks, clip->track_count) = track;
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
        if (!clip->tracks[i].borrows_times)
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
