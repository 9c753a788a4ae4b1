/* Animation clips: the translation, rotation, scale and morph weight tracks of a model's nodes. */
#pragma once

#include "formats/model/model.h"

typedef enum TrackPath { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE } TrackPath;
typedef enum Interpolation {
    INTERPOLATE_STEP,
    INTERPOLATE_LINEAR,
    INTERPOLATE_CUBIC
} Interpolation;

typedef struct Track {
    int node;
    TrackPath path;
    Interpolation interpolation;
    size_t key_count;   /* at least 1 */
    double *times_s;    /* never falling */
    double *values;     /* 3 or 4 a key; a spline has in-tangent, value and out-tangent */
    bool borrows_times; /* from an earlier track of its clip */
} Track;

/* The weights of a run of the morph targets of a node's mesh, which may have fewer. */
typedef struct MorphTrack {
    int node;
    size_t first_target, target_count; /* column c is the weight of target first_target + c */
    Interpolation interpolation;
    size_t key_count; /* at least 1 */
    double *times_s;  /* never falling */
    double *weights;  /* a row a key; a spline has rows of in-tangents, values and out-tangents */
} MorphTrack;

typedef struct Clip {
    const char *name;      /* the model's */
    double start_s, end_s; /* its first and last key */
    Track *tracks;
    size_t track_count;
    MorphTrack *morph_tracks;
    size_t morph_track_count;
    char *morph_damage; /* why a morph track of the file is left out, or NULL */
} Clip;

/* The first clip with that name. The error suggests the nearest. */
bool clip_find(const Model *model, const char *name, size_t *index, Error *error);
/* Linear in its keys. On failure there is nothing to free. */
bool clip_read(const Model *model, size_t index, Clip *clip, Error *error);
void clip_free(Clip *clip);
/* For readers. Takes the track's arrays, and keeps one copy of times that neighbours share. */
void clip_add_track(Clip *clip, Track track);
/* Overwrites what the clip drives in `local`, which has a transform for each of the model's nodes.
 * Before a track's first key and after its last, those hold. O(tracks × log keys). */
void clip_apply(const Clip *clip, double time_s, Transform *local);

/* The same for one track and its node's transform. It gives the key that it used: passed as
 * `near_key` for the next frame, that spares the search. */
size_t track_apply(const Track *track, double time_s, size_t near_key, Transform *local);
/* Whether it has one value throughout, to the bit. Linear in the keys. */
bool track_is_constant(const Track *track);

static inline size_t track_width(const Track *track)
{
    return track->path == TRACK_ROTATION ? 4 : 3;
}

/* The 3 or 4 numbers of a key, as stored: a translation is in metres. */
const double *track_key(const Track *track, size_t key);

typedef struct WeightRange {
    double least, most;
    double least_s, most_s; /* the first times at which it has them */
} WeightRange;

const double *morph_track_key(const MorphTrack *track, size_t column, size_t key);
/* O(log keys). */
double morph_track_weight(const MorphTrack *track, size_t column, double time_s);
/* The times at which a spline's weight turns back, between that key and the next. Gives how many.
 */
size_t morph_track_peaks(const MorphTrack *track, size_t column, size_t key, double peaks_s[2]);
/* Over its keys and between them. Linear in the keys. */
WeightRange morph_track_range(const MorphTrack *track, size_t column);
