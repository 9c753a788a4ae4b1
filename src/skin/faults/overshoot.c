#include "skin/faults/overshoot.h"

#include "base/memory.h"

enum { SAMPLES = 12 };
/* Of the way from key to key: how far off it an arc may go. */
static const double arc_share = 0.35;
/* In a track's own numbers. Tangents that bend a span less than this move no skin to speak of. */
static const double least_bow = 0.01;

/* Whether the span leaves the straight, short way between its keys at all. */
static bool is_bowed(const Track *track, size_t key)
{
    size_t width = track->path == TRACK_ROTATION ? 4 : 3;
    const double *from = track_key(track, key), *to = track_key(track, key + 1);
    const double *leaving = from + width, *arriving = to - width;
    double span_s = track->times_s[key + 1] - track->times_s[key], bow = 0;
    for (size_t i = 0; i < width; i++)
        bow += fabs(span_s * leaving[i] - (to[i] - from[i])) +
               fabs(span_s * arriving[i] - (to[i] - from[i]));
    return span_s > 0 && !(4 * bow / 27 < least_bow);
}

typedef struct Span {
    int node;
    TrackPath path;
    double from_s, to_s;
} Span;

/* The node at that time, but at rest in what the track does not drive. */
static Transform part_at_time(Playhead *head, const Span *span, double time_s)
{
    playhead_seek(head, time_s);
    Transform part = head->character->skeleton.rest[span->node];
    const Transform *now = &head->posed->local[span->node];
    if (span->path == TRACK_ROTATION)
        part.rotation = now->rotation;
    else if (span->path == TRACK_TRANSLATION)
        part.translation = now->translation;
    else
        part.scale = now->scale;
    return part;
}

static double share_along(Vec3 step, Vec3 way)
{
    double squared = vec3_dot(way, way);
    return squared > 0 ? clamp(vec3_dot(step, way) / squared, 0, 1) : 0;
}

static Vec3 nearest_between(Vec3 from, Vec3 to, Vec3 point)
{
    return vec3_lerp(from, to, share_along(vec3_sub(point, from), vec3_sub(to, from)));
}

static Transform nearest_on_way(const Transform *from, const Transform *to, const Transform *now)
{
    Quat undo = quat_inverse(from->rotation);
    double turned = share_along(quat_to_rotation_vector(quat_mul(undo, now->rotation)),
                                quat_to_rotation_vector(quat_mul(undo, to->rotation)));
    return (Transform){nearest_between(from->translation, to->translation, now->translation),
                       quat_slerp(from->rotation, to->rotation, turned),
                       nearest_between(from->scale, to->scale, now->scale)};
}

static void judge_span(BoneFaults *faults, Playhead *head, const Span *span, const Rule *rule)
{
    const Limbs *limbs = inspector_limbs(faults->inspection->inspector);
    const Character *character = limbs->character;
    Transform from = part_at_time(head, span, span->from_s);
    Transform to = part_at_time(head, span, span->to_s);
    BoneFault fault = {rule, span->node};
    for (int i = 1; i < SAMPLES; i++) {
        double time_s = lerp(span->from_s, span->to_s, (double)i / SAMPLES);
        Transform now = part_at_time(head, span, time_s), due = nearest_on_way(&from, &to, &now);
        double cm = node_gap_cm(limbs, span->node, &now, &due);
        if (cm > fault.harm_cm &&
            node_is_shown(character, head->posed->local, character->skeleton.parent[span->node]))
            fault = (BoneFault){rule, span->node, cm, time_s, span->from_s - time_s};
    }
    bool is_finger = character->joints[character->joint_of_node[span->node]].digit != DIGIT_NONE;
    double limit_cm =
        character->thresholds.pop_cm / landmark_weight(is_finger ? MARK_TIPS_ALONE : MARK_HAND) +
        arc_share * node_gap_cm(limbs, span->node, &from, &to);
    if (!bone_faults_measure(faults, span->node, fault.harm_cm / limit_cm))
        return;
    text_put(fault.words, sizeof fault.words,
             "overshoots by %.3g cm between keys at %.4g and %.4g s", fault.harm_cm, span->from_s,
             span->to_s);
    bone_faults_add(faults, &fault);
}

void find_overshoot(BoneFaults *faults, const Limb *limb, Playhead *head, const Rule *rule)
{
    const Motion *motion = head->playback.motion;
    FOR_EACH (const Track, track, motion->clip.tracks, motion->clip.track_count) {
        if (track->interpolation != INTERPOLATE_CUBIC)
            continue;
        FOR_EACH (const int, node, limb->nodes, limb->node_count) {
            if (motion->source->driver[*node] != track->node)
                continue;
            for (size_t key = 0; key + 1 < track->key_count; key++) {
                Span span = {*node, track->path, track->times_s[key], track->times_s[key + 1]};
                if (is_bowed(track, key))
                    judge_span(faults, head, &span, rule);
            }
        }
    }
}
