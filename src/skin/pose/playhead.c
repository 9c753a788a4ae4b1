#include "skin/pose/playhead.h"

#include "base/memory.h"

static void apply(const Playback *playback, const Character *character, double time_s, Posed *posed)
{
    motion_apply(playback->motion, character, time_s, posed->local);
    posed_morph(posed, &playback->motion->morphing, time_s);
    hand_pose_apply(playback->layer, posed->local);
}

void playback_pose(const Playback *playback, const Character *character, double time_s,
                   Posed *posed)
{
    posed_reset(posed, character);
    apply(playback, character, time_s, posed);
    posed_update(posed, character);
}

Playhead *playhead_new(const Playback *playback, const Character *character)
{
    Playhead *head = NEW(Playhead, 1);
    *head = (Playhead){*playback, character, posed_new(character)};
    return head;
}

void playhead_free(Playhead *head)
{
    posed_free(head->posed);
    free(head);
}

bool playhead_next(Playhead *head)
{
    const Motion *motion = head->playback.motion;
    if (head->moments == motion->sample_count)
        return false;
    playhead_seek(head, motion->samples_s[head->moments++]);
    return true;
}

void playhead_seek(Playhead *head, double time_s)
{
    head->time_s = time_s;
    apply(&head->playback, head->character, time_s, head->posed);
}
