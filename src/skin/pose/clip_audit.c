#include "skin/pose/clip_audit.h"

#include "base/memory.h"
#include "skin/pose/playhead.h"

/* Above the rounding of rotations stored in 16 bits. */
static const double STILL_DEG = 0.02;

static void list_tracks(ClipAudit *audit, const Motion *motion, const HandList *hands)
{
    for (size_t i = 0; i < hands->count; i++)
        for (int j = 1; j < hands->items[i].joint_count; j++) {
            const Joint *joint = &hands->items[i].joints[j];
            if (motion_turns(motion, joint->node))
                *APPEND(audit->tracks, audit->track_count) =
                    (FingerTrack){joint->node, joint->role == ROLE_TIP, .frozen = true};
        }
}

static void find_frozen(ClipAudit *audit, const Motion *motion, Playhead *head)
{
    const Transform *now = head->posed->local;
    Transform *first = memory_copy(now, head->character->skeleton.count, sizeof(Transform));
    double least_dot = cos(radians(STILL_DEG / 2));
    for (bool in_doubt = true; in_doubt && playhead_next(head);) {
        in_doubt = false;
        FOR_EACH (FingerTrack, track, audit->tracks, audit->track_count) {
            if (!track->frozen || !motion->changes[track->node])
                continue;
            track->frozen = fabs(quat_dot(quat_normalise(first[track->node].rotation),
                                          quat_normalise(now[track->node].rotation))) > least_dot;
            in_doubt |= track->frozen;
        }
    }
    free(first);
}

ClipAudit clip_audit_frozen(const Motion *motion, const Character *character)
{
    ClipAudit audit = {.max_node = NO_NODE};
    list_tracks(&audit, motion, &character->hands);
    Playback playback = playback_of(motion);
    Playhead *head = playhead_new(&playback, character);
    find_frozen(&audit, motion, head);
    playhead_free(head);
    FOR_EACH (const FingerTrack, track, audit.tracks, audit.track_count)
        audit.frozen_count += track->frozen;
    return audit;
}

/* The time until the next moment. The last lasts as long as the one before. */
static double moment_length_s(const Motion *motion, size_t frame)
{
    const double *frames_s = motion->frames_s;
    if (frame + 1 < motion->frame_count)
        return (frames_s[frame + 1] - frames_s[frame]) / motion->steps[frame];
    return frame == 0 ? 1 : (frames_s[frame] - frames_s[frame - 1]) / motion->steps[frame - 1];
}

/* Moments crowd where the motion is fast, so the mean is over time. */
static void measure_tracks(ClipAudit *audit, const Motion *motion, const Character *character)
{
    const Transform *rest = character->skeleton.rest;
    Playback playback = playback_of(motion);
    Playhead *head = playhead_new(&playback, character);
    double total_s = 0;
    for (size_t frame = 0; playhead_next(head); frame = head->frame) {
        double length_s = moment_length_s(motion, frame);
        total_s += length_s;
        FOR_EACH (FingerTrack, track, audit->tracks, audit->track_count) {
            double off_deg = degrees(quat_distance_rad(rest[track->node].rotation,
                                                       head->posed->local[track->node].rotation));
            track->mean_deg = lerp(track->mean_deg, off_deg, length_s / total_s);
            track->max_deg = worse(track->max_deg, off_deg);
        }
    }
    playhead_free(head);
}

ClipAudit clip_audit(const Motion *motion, const Character *character)
{
    ClipAudit audit = clip_audit_frozen(motion, character);
    measure_tracks(&audit, motion, character);
    for (size_t i = 0; i < audit.track_count; i++) {
        const FingerTrack *track = &audit.tracks[i];
        audit.mean_deg += track->mean_deg / (double)audit.track_count;
        if (i == 0 || track->max_deg > audit.max_deg)
            audit.max_node = track->node;
        audit.max_deg = worse(audit.max_deg, track->max_deg);
    }
    return audit;
}
