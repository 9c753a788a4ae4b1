#include "skin/pose/moments.h"

#include <string.h>

#include "base/memory.h"
#include "formats/model/keys.h"

/* Key times are floats, which exporters round differently from track to track. */
static const double SAME_TIME_S = 1e-5;
/* The most that a track moves in one step. A turn then comes within 5° of its worst, where skin is
 * within 0.1% of its farthest. Lengths are at size 1; the trunk's allows for a run. */
static const double STEP_DEG = 10, ARM_STEP_CM = 4, TRUNK_STEP_CM = 25;
static const double STEP_OF_SCALE = 0.2, STEP_OF_WEIGHT = 0.25;
/* More than a whole turn takes. A tangent that asks for more is wild at most of these. */
enum { MOST_STEPS = 64 };
/* Each moving track is sampled at every frame, even if the frames are other tracks' keys. */
enum { FREE_SAMPLES = 50000000, MOST_SAMPLES_PER_KEY = 64 };

typedef struct Times {
    const double *items_s; /* never falling */
    size_t count;
} Times;

/* The distinct times of the lists, as a new array. Halving keeps that quick for many. */
static double *merge_times(const Times *lists, size_t list_count, size_t *count)
{
    if (list_count == 1) {
        *count = lists->count;
        return memory_copy(lists->items_s, lists->count, sizeof(double));
    }
    size_t half = list_count / 2, a_count, b_count;
    double *a_s = merge_times(lists, half, &a_count);
    double *b_s = merge_times(lists + half, list_count - half, &b_count);
    double *all_s = NEW(double, a_count + b_count);
    *count = 0;
    for (size_t a = 0, b = 0; a < a_count || b < b_count;) {
        double next_s = b == b_count || (a < a_count && a_s[a] < b_s[b]) ? a_s[a++] : b_s[b++];
        if (*count == 0 || next_s != all_s[*count - 1])
            all_s[(*count)++] = next_s;
    }
    free(a_s);
    free(b_s);
    return all_s;
}

/* Gives how many keys they come from. */
static size_t find_frames(Motion *motion)
{
    const Morphing *morphing = &motion->morphing;
    Times *lists = NULL;
    size_t list_count = 0, key_count = 0, count, kept = 0;
    *APPEND(lists, list_count) = (Times){&motion->clip.start_s, 1};
    FOR_EACH (const Track, track, motion->clip.tracks, motion->clip.track_count) {
        key_count += track->key_count;
        if (!track->borrows_times)
            *APPEND(lists, list_count) = (Times){track->times_s, track->key_count};
    }
    FOR_EACH (const PlayedMorph, it, morphing->items, morphing->count) {
        key_count += it->track->key_count;
        if (it == morphing->items || it[-1].track != it->track)
            *APPEND(lists, list_count) = (Times){it->track->times_s, it->track->key_count};
    }
    double *times_s = merge_times(lists, list_count, &count), first_s = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (times_s[i] - first_s > SAME_TIME_S) {
            first_s = times_s[i];
            kept++;
        }
        times_s[kept - 1] = times_s[i]; /* by the latest, every step of the frame has been taken */
    }
    motion->frames_s = memory_resize(times_s, kept, sizeof(double));
    motion->frame_count = kept;
    free(lists);
    return key_count;
}

/* One track from a key to the next. A spline is a Bézier curve: it lies within the hull of these
 * four points, and covers no more in its span than three times their longest leg. */
typedef struct Curve {
    double points[4][4];
    size_t width;
    bool is_spline; /* or else only the two ends are set */
} Curve;

/* A spline's tangents lie `stride` after the first value and before the second. */
static Curve curve_between(const double *from, const double *to, size_t width, size_t stride,
                           Interpolation interpolation, double span_s)
{
    Curve curve = {.width = width, interpolation == INTERPOLATE_CUBIC};
    for (size_t i = 0; i < width; i++) {
        curve.points[0][i] = from[i];
        curve.points[3][i] = to[i];
        if (curve.is_spline) {
            curve.points[1][i] = from[i] + (from + stride)[i] * span_s / 3;
            curve.points[2][i] = to[i] - (to - stride)[i] * span_s / 3;
        }
    }
    return curve;
}

static double leg_length(const Curve *curve, int from, int to)
{
    double sum = 0;
    for (size_t i = 0; i < curve->width; i++) {
        double step = curve->points[to][i] - curve->points[from][i];
        sum += step * step;
    }
    return sqrt(sum);
}

/* How far it would go at its greatest speed. */
static double curve_travel(const Curve *curve)
{
    if (!curve->is_spline)
        return leg_length(curve, 0, 3);
    return 3 *
           worse(leg_length(curve, 0, 1), worse(leg_length(curve, 1, 2), leg_length(curve, 2, 3)));
}

/* A spline is normalised as it plays, so it turns faster the nearer it passes to zero. */
static double spline_turn_rad(const Curve *curve)
{
    Quat a = quat_from(curve->points[0]), b = quat_from(curve->points[3]);
    Quat middle = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    double nearest = INFINITY;
    for (int i = 0; i < 4; i++) {
        double along = quat_dot(quat_from(curve->points[i]), middle);
        nearest = along < nearest ? along : nearest;
    }
    return nearest > 0 ? 2 * curve_travel(curve) * sqrt(quat_dot(middle, middle)) / nearest
                       : INFINITY;
}

/* 0 for a turn within one step, as most are. */
static double slerp_turn_rad(Quat a, Quat b)
{
    double dot = quat_dot(a, b), least = cos(radians(STEP_DEG / 2));
    return dot * dot > least * least * quat_dot(a, a) * quat_dot(b, b) ? 0
                                                                       : quat_distance_rad(a, b);
}

/* `steps` is what the time between the two keys needs. It may hold other tracks' frames. */
static void ask_for_steps(Motion *motion, const double keys_s[2], double steps)
{
    if (steps <= 1 || keys_s[1] == keys_s[0])
        return;
    const double *frames_s = motion->frames_s;
    for (size_t frame = key_before(frames_s, motion->frame_count, keys_s[0]);
         frame + 1 < motion->frame_count && frames_s[frame] < keys_s[1]; frame++) {
        double shared_s = fmin(frames_s[frame + 1], keys_s[1]) - fmax(frames_s[frame], keys_s[0]);
        if (shared_s <= SAME_TIME_S)
            continue;
        double needed = fmin(ceil(steps * shared_s / (keys_s[1] - keys_s[0])), MOST_STEPS);
        if (needed > motion->steps[frame])
            motion->steps[frame] = (uint8_t)needed;
    }
}

/* `step_m` is a translation's step, in the track's own space. */
static double steps_after_key(const Track *track, size_t key, double step_m)
{
    const double *from = track_key(track, key), *to = track_key(track, key + 1);
    if (track->path == TRACK_ROTATION && track->interpolation == INTERPOLATE_LINEAR)
        return slerp_turn_rad(quat_from(from), quat_from(to)) / radians(STEP_DEG);
    size_t width = track_width(track);
    Curve curve = curve_between(from, to, width, width, track->interpolation,
                                track->times_s[key + 1] - track->times_s[key]);
    if (track->path == TRACK_ROTATION)
        return spline_turn_rad(&curve) / radians(STEP_DEG);
    double travel = curve_travel(&curve);
    if (travel == 0)
        return 0;
    return track->path == TRACK_TRANSLATION
               ? travel / step_m
               : travel / (STEP_OF_SCALE *
                           worse(vec3_length(vec3_from(from)), vec3_length(vec3_from(to))));
}

static double translation_step_m(const Body *source, int node, double step_cm)
{
    int parent = source->nodes[node].parent;
    Affine space = parent == NO_NODE ? affine_identity() : source->rest_world[parent];
    double scale = worse(vec3_length(space.x), worse(vec3_length(space.y), vec3_length(space.z)));
    return step_cm / CM_PER_M / scale;
}

static void step_tracks(Motion *motion, const Character *character)
{
    const ClipSource *source = motion->source;
    bool *in_arm = NEW(bool, source->body->node_count);
    for (size_t node = 0; node < character->skeleton.count; node++)
        if (source->driver[node] >= 0)
            in_arm[source->driver[node]] |= character_moves_node(character, (int)node);
    FOR_EACH (const size_t, index, motion->moving, motion->moving_count) {
        const Track *track = &motion->clip.tracks[*index];
        if (track->interpolation == INTERPOLATE_STEP)
            continue;
        double step_cm = character->size * (in_arm[track->node] ? ARM_STEP_CM : TRUNK_STEP_CM);
        double step_m = translation_step_m(source->body, track->node, step_cm);
        for (size_t key = 0; key + 1 < track->key_count; key++)
            ask_for_steps(motion, &track->times_s[key], steps_after_key(track, key, step_m));
    }
    free(in_arm);
}

static void step_morph(Motion *motion, const PlayedMorph *played)
{
    const MorphTrack *track = played->track;
    for (size_t key = 0; key + 1 < track->key_count; key++) {
        Curve curve =
            curve_between(morph_track_key(track, played->column, key),
                          morph_track_key(track, played->column, key + 1), 1, track->target_count,
                          track->interpolation, track->times_s[key + 1] - track->times_s[key]);
        ask_for_steps(motion, &track->times_s[key], curve_travel(&curve) / STEP_OF_WEIGHT);
    }
}

bool moments_find(Motion *motion, const Character *character, Error *error)
{
    size_t key_count = find_frames(motion);
    size_t track_count = motion->moving_count + motion->morphing.count;
    if (motion->frame_count * track_count > FREE_SAMPLES + MOST_SAMPLES_PER_KEY * key_count)
        return error_set(error,
                         "%s: the clip '%s' has %zu tracks with keys at %zu different times; "
                         "resample it at one rate",
                         motion->source->body->path, motion->clip.name, track_count,
                         motion->frame_count);
    motion->steps = memset(NEW(uint8_t, motion->frame_count), 1, motion->frame_count);
    step_tracks(motion, character);
    FOR_EACH (const PlayedMorph, played, motion->morphing.items, motion->morphing.count)
        if (played->track->interpolation != INTERPOLATE_STEP)
            step_morph(motion, played);
    for (size_t frame = 0; frame < motion->frame_count; frame++)
        motion->moment_count += motion->steps[frame];
    return true;
}
