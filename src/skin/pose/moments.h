/* The moments at which a clip is judged: its frames, and even steps from each to the next. There
 * are enough steps that no track can move far within one, however near its keys lie. */
#pragma once

#include "skin/pose/motion.h"

/* Sets the motion's frames and steps from its moving tracks and its morphing. It refuses a clip
 * that would take far longer to play than its keys warrant. */
bool moments_find(Motion *motion, const Character *character, Error *error);

static inline double moment_time_s(const Motion *motion, size_t frame, int step)
{
    const double *at_s = &motion->frames_s[frame];
    return step == 0 ? *at_s : lerp(at_s[0], at_s[1], (double)step / motion->steps[frame]);
}
