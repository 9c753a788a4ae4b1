#include <string.h>

#include "formats/gltf/clip.h"

static size_t width_of(const GltfTrack *track)
{
    return track->path == GLTF_ROTATION ? 4 : 3;
}

const double *gltf_track_key(const GltfTrack *track, size_t key)
{
    size_t element = track->interpolation == GLTF_CUBICSPLINE ? 3 * key + 1 : key;
    return track->values + element * width_of(track);
}

/* The last key that is not after the time, or else the first. */
static size_t key_before(const GltfTrack *track, double time_s)
{
    size_t low = 0, high = track->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (track->times_s[middle] <= time_s)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void interpolate(const GltfTrack *track, size_t key, double time_s, double value[4])
{
    const double *from = gltf_track_key(track, key), *to = gltf_track_key(track, key + 1);
    double span_s = track->times_s[key + 1] - track->times_s[key];
    double t = (time_s - track->times_s[key]) / span_s;
    size_t width = width_of(track);
    if (track->interpolation == GLTF_CUBICSPLINE) {
        /* A Hermite curve. The tangents, per second, lie just after and before the two values. */
        const double *leaving = from + width, *arriving = to - width;
        for (size_t i = 0; i < width; i++)
            value[i] = lerp(from[i], to[i], smoothstep(t)) +
                       span_s * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    } else if (track->path == GLTF_ROTATION) {
        Quat q = quat_slerp(quat_normalise(quat_from(from)), quat_normalise(quat_from(to)), t);
        memcpy(value, (double[]){q.x, q.y, q.z, q.w}, 4 * sizeof(double));
    } else {
        for (size_t i = 0; i < width; i++)
            value[i] = lerp(from[i], to[i], t);
    }
}

void gltf_track_apply(const GltfTrack *track, double time_s, double length_factor, Transform *local)
{
    double value[4] = {0};
    size_t key = key_before(track, time_s);
    if (track->interpolation == GLTF_STEP || key + 1 == track->key_count ||
        time_s <= track->times_s[key])
        memcpy(value, gltf_track_key(track, key), width_of(track) * sizeof(double));
    else
        interpolate(track, key, time_s, value);

    if (track->path == GLTF_TRANSLATION)
        local->translation = vec3_scale(vec3_from(value), length_factor);
    else if (track->path == GLTF_ROTATION)
        local->rotation = quat_normalise(quat_from(value));
    else
        local->scale = vec3_from(value);
}
