/* Animation clips: the translation, rotation and scale tracks of a document's nodes. */
#pragma once

#include "formats/gltf/gltf.h"

typedef enum GltfPath { GLTF_TRANSLATION, GLTF_ROTATION, GLTF_SCALE } GltfPath;
typedef enum GltfInterpolation { GLTF_STEP, GLTF_LINEAR, GLTF_CUBICSPLINE } GltfInterpolation;

typedef struct GltfTrack {
    int node;
    GltfPath path;
    GltfInterpolation interpolation;
    size_t key_count; /* at least 1 */
    double *times_s;  /* never falling */
    double *values;   /* 3 or 4 a key; a spline has in-tangent, value and out-tangent */
} GltfTrack;

typedef struct GltfClip {
    char *name;
    double start_s, end_s; /* its first and last key */
    GltfTrack *tracks;
    size_t track_count;
    size_t ignored_count; /* channels that drive something else, such as morph weights */
} GltfClip;

/* A new string: the name of clip `index` of gltf->animations, or "clip_INDEX". */
char *gltf_clip_name(const Gltf *gltf, size_t index);
/* The first clip with that name. The error suggests the nearest. */
bool gltf_clip_find(const Gltf *gltf, const char *name, size_t *index, Error *error);
/* Linear in its keys. On failure there is nothing to free. */
bool gltf_clip_read(const Gltf *gltf, size_t index, GltfClip *clip, Error *error);
void gltf_clip_free(GltfClip *clip);

/* The 3 or 4 numbers of a key, as stored. */
const double *gltf_track_key(const GltfTrack *track, size_t key);
/* Sets the part of `local` that the track drives, with translations in metres × `length_factor`.
 * Before the first key and after the last, those hold. O(log keys). */
void gltf_track_apply(const GltfTrack *track, double time_s, double length_factor,
                      Transform *local);
