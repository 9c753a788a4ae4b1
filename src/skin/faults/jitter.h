/* Jitter is skin that turns back, or leaves any smooth curve, at about every other frame for half a
 * second or more. A wave or a shaken fist turns back less often, and an impact does not last. */
#pragma once

#include "skin/faults/trail.h"

typedef enum ShakeKind { SHAKE_TURN, SHAKE_NOISE, SHAKE_KINDS } ShakeKind;

typedef struct Shake {
    double cm;
    size_t from, frame, back;
} Shake;

/* How far each landmark shook at each of the last frames. */
typedef struct Tremor {
    Shake of[SHAKE_KINDS][MARK_COUNT][TRAIL_FRAMES];
    double worst_share; /* of the limit, so far: finding the bones of less is not worth its cost */
} Tremor;

/* Call it for each frame in turn. */
void find_jitter(const Trail *trail, size_t frame, Tremor *tremor, const Rule *rule);
