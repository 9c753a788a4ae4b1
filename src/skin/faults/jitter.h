/* Jitter is skin that turns back at about every other frame, for half a second. A wave or a shaken
 * fist turns back less often, and an impact does not last. */
#pragma once

#include "skin/faults/trail.h"

/* How far the skin went out and back at each of the last frames. Starts as {0}. */
typedef struct Tremor {
    double shares[TRAIL_FRAMES]; /* of the limit */
    double cm[TRAIL_FRAMES];
    Detour detours[TRAIL_FRAMES];
} Tremor;

/* Call it for each frame in turn. */
void find_jitter(const Trail *trail, size_t frame, Tremor *tremor, const Rule *rule);
