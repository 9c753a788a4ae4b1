#include "skin/pose/playhead.h"

#include "base/memory.h"
#include "skin/pose/moments.h"

void playback_apply(const Playback *playback, const Character *character, double time_s,
                    Posed *posed)
{
    posed_reset(posed, character);
    motion_apply(playback->motion, character, time_s, posed->local);
    posed_morph(posed, &playback->motion->morphing, time_s);
    hand_pose_apply(playback->layer, posed->local);
}

void playback_pose(const Playback *playback, const Character *character, double time_s,
                   Posed *posed)
{
    playback_apply(playback, character, time_s, posed);
    posed_update(posed, character);
}

Playhead *playhead_new(const Playback *playback, const Character *character)
{
    const Motion *motion = playback->motion;
    const Body *source = motion->source->body;
    Playhead *head = NEW(Playhead, 1);
    *head =
        (Playhead){*playback,
                   character,
                   posed_new(character),
                   motion->clip.start_s,
                   .end_frame = motion->frame_count,
                   .played = memory_copy(source->rest_local, source->node_count, sizeof(Transform)),
                   .keys = NEW(size_t, motion->moving_count)};
    clip_apply(&motion->clip, head->time_s, head->played);
    playback_apply(playback, character, head->time_s, head->posed);
    return head;
}

void playhead_free(Playhead *head)
{
    posed_free(head->posed);
    free(head->played);
    free(head->keys);
    free(head);
}

void playhead_cue(Playhead *head, size_t first, size_t end)
{
    head->frame = first;
    head->end_frame = end;
    head->step = 0;
}

bool playhead_next(Playhead *head)
{
    const Motion *motion = head->playback.motion;
    if (head->frame == head->end_frame)
        return false;
    playhead_seek(head, moment_time_s(motion, head->frame, head->step));
    head->moments++;
    if (++head->step == motion->steps[head->frame])
        playhead_cue(head, head->frame + 1, head->end_frame);
    return true;
}

void playhead_seek(Playhead *head, double time_s)
{
    const Motion *motion = head->playback.motion;
    head->time_s = time_s;
    for (size_t i = 0; i < motion->moving_count; i++) {
        const Track *track = &motion->clip.tracks[motion->moving[i]];
        head->keys[i] = track_apply(track, time_s, head->keys[i], &head->played[track->node]);
    }
    for (size_t node = 0; node < head->character->skeleton.count; node++)
        if (motion->changes[node])
            motion_apply_node(motion, head->character, head->played, node, head->posed->local);
    posed_morph(head->posed, &motion->morphing, time_s);
    hand_pose_apply(head->playback.layer, head->posed->local);
}
