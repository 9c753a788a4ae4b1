/* Where a limb's landmarks have been and will be, round one frame of a clip. It holds a fixed
 * number of frames, however long the clip is. */
#pragma once

#include "skin/faults/bone_faults.h"

/* Frames this far to either side of the one that is judged are at hand. */
enum { TRAIL_REACH = 120, TRAIL_FRAMES = 256 };

typedef struct TrailFrame {
    Landmarks marks;
    bool is_shown;
} TrailFrame;

typedef struct Trail {
    const Limb *limb;
    const double *times_s; /* of every frame */
    size_t count;
    TrailFrame frames[TRAIL_FRAMES];
    /* Where faults go, and what finds their bones. */
    BoneFaults *faults;
    Playhead *head;
} Trail;

static inline const TrailFrame *trail_at(const Trail *trail, size_t frame)
{
    return &trail->frames[frame % TRAIL_FRAMES];
}

static inline Vec3 trail_step_cm(const Trail *trail, Landmark mark, size_t from, size_t to)
{
    return vec3_sub(trail_at(trail, to)->marks.cm[mark], trail_at(trail, from)->marks.cm[mark]);
}

/* Keys that are closer than this are read in strides too, as a clip that was resampled at a higher
 * rate has spread each fault over several. */
#define TRAIL_STRIDE_S 0.045

/* The farthest frame within a stride of that one, on the side of `way`, which is 1 or -1; but at
 * least the next. It is `frame` itself at the clip's end. */
static inline size_t trail_stride(const Trail *trail, size_t frame, int way)
{
    size_t room = way < 0 ? frame : trail->count - 1 - frame, steps = room > 0;
    while (steps < room && steps < TRAIL_REACH / 4 &&
           fabs(trail->times_s[way < 0 ? frame - steps - 1 : frame + steps + 1] -
                trail->times_s[frame]) < TRAIL_STRIDE_S)
        steps++;
    return way < 0 ? frame - steps : frame + steps;
}
