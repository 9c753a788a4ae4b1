/* Plays a clip on a character, one moment after another:
 *
 *     Playhead *head = playhead_new(playback, character);
 *     while (playhead_next(head))
 *         posed_update_joints(head->posed, character);
 *
 * What the clip holds constant is set once, so change `local` only in a copy. */
#pragma once

#include "skin/pose/motion.h"
#include "skin/pose/pose.h"
#include "skin/pose/posed.h"

/* A clip, under the pose that is held over it. */
typedef struct Playback {
    const Motion *motion;
    const HandPose *layer; /* may hold no bones */
} Playback;

static inline Playback playback_of(const Motion *motion)
{
    static const HandPose no_layer = {0};
    return (Playback){motion, &no_layer};
}

/* Sets `local` and `morphs` to those at that time. */
void playback_apply(const Playback *playback, const Character *character, double time_s,
                    Posed *posed);
/* The same, and then skins the character. */
void playback_pose(const Playback *playback, const Character *character, double time_s,
                   Posed *posed);

typedef struct Playhead {
    Playback playback;
    const Character *character;
    Posed *posed; /* its `local` and `morphs` are at the moment; the caller updates the rest */
    double time_s;
    size_t moments; /* how many playhead_next has given */
    /* Its own. */
    size_t frame, end_frame; /* the next moment is `step` steps after `frame` */
    int step;
    Transform *played; /* for each of the source's nodes */
    size_t *keys;      /* the cursor of each moving track */
} Playhead;

/* It stands before the first moment. The playback's parts must outlive it. */
Playhead *playhead_new(const Playback *playback, const Character *character);
void playhead_free(Playhead *head);

/* Has playhead_next give only the moments from frame `first` up to frame `end`. */
void playhead_cue(Playhead *head, size_t first, size_t end);
/* Goes to the next frame, or to a time before it if much moves on the way. False after the last. */
bool playhead_next(Playhead *head);
/* Goes to any time, quickest to one nearby. It does not change what playhead_next gives. */
void playhead_seek(Playhead *head, double time_s);
