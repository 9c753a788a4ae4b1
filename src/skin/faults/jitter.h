/* Jitter is skin that turns back at about every other frame, for half a second or more. A wave or a
 * shaken fist turns back less often, and an impact does not last. */
#pragma once

#include "skin/faults/trail.h"

/* How far each landmark went out and back at each of the last frames. */
typedef struct Tremor {
    struct Turn {
        double cm;
        size_t from, frame, back;
    } turns[MARK_COUNT][TRAIL_FRAMES];
} Tremor;

/* Call it for each frame in turn. */
void find_jitter(const Trail *trail, size_t frame, Tremor *tremor, const Rule *rule);
