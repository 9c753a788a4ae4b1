#include "skin/pose/clip_audit.h"

#include "base/memory.h"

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

static void measure_tracks(ClipAudit *audit, const Motion *motion, const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    Transform *first = memory_copy(skeleton->rest, skeleton->count, sizeof(Transform));
    Transform *now = memory_copy(skeleton->rest, skeleton->count, sizeof(Transform));
    motion_apply(motion, character, motion->samples_s[0], first);
    for (size_t sample = 0; sample < motion->sample_count; sample++) {
        motion_apply(motion, character, motion->samples_s[sample], now);
        for (size_t i = 0; i < audit->track_count; i++) {
            FingerTrack *track = &audit->tracks[i];
            Quat turn = now[track->node].rotation;
            double off_deg = degrees(quat_distance_rad(skeleton->rest[track->node].rotation, turn));
            track->mean_deg += off_deg / (double)motion->sample_count;
            track->max_deg = worse(track->max_deg, off_deg);
            track->frozen &=
                degrees(quat_distance_rad(first[track->node].rotation, turn)) < STILL_DEG;
        }
    }
    free(first);
    free(now);
}

ClipAudit clip_audit(const Motion *motion, const Character *character)
{
    ClipAudit audit = {.max_node = NO_NODE};
    list_tracks(&audit, motion, &character->hands);
    measure_tracks(&audit, motion, character);
    for (size_t i = 0; i < audit.track_count; i++) {
        const FingerTrack *track = &audit.tracks[i];
        audit.frozen_count += track->frozen;
        audit.mean_deg += track->mean_deg / (double)audit.track_count;
        if (i == 0 || track->max_deg > audit.max_deg)
            audit.max_node = track->node;
        audit.max_deg = worse(audit.max_deg, track->max_deg);
    }
    return audit;
}
