/* Plays a clip on a character, one moment after another:
 *
 *     Playhead *head = playhead_new(playback, character);
 *     while (playhead_next(head))
 *         posed_update_joints(head->posed, character);
 */
#pragma once

#include "skin/pose/motion.h"
#include "skin/pose/pose.h"
#include "skin/pose/posed.h"

/* A clip, under the pose that is held over it. */
typedef struct Playback {
    const Motion *motion;
    const HandPose *layer; /* may hold no bones */
} Playback;

/* Poses and skins the character at that time. */
void playback_pose(const Playback *playback, const Character *character, double time_s,
                   Posed *posed);

typedef struct Playhead {
    Playback playback;
    const Character *character;
    Posed *posed; /* its `local` and `morphs` are at the moment; the caller updates the rest */
    double time_s;
    size_t moments; /* how many playhead_next has given */
} Playhead;

/* It stands before the first moment. The playback's parts must outlive it. */
Playhead *playhead_new(const Playback *playback, const Character *character);
void playhead_free(Playhead *head);

/* Goes to the next frame, or to a time before it if much moves on the way. False after the last. */
bool playhead_next(Playhead *head);
/* Goes to any time, quickest to one nearby. It does not change what playhead_next gives. */
void playhead_seek(Playhead *head, double time_s);
