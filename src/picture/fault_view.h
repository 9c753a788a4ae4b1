/* A fault of a body as a turntable: framed on it, from the side that shows it best. */
#pragma once

#include "picture/excerpt.h"
#include "skin/faults/finding.h"
#include "skin/pose/playhead.h"

typedef struct FaultView {
    const Character *character;
    const Character *repaired; /* the same with mended weights, or NULL */
    const Posed *posed;        /* that shows it; only `local` and `morphs` are read */
    const char *pose_label;
    const Playback *playback; /* or NULL; then the frames are the clip's, and not from rest */
    double time_s, beside_s;  /* of the fault, and of the moment against which it shows */
    const bool *marked;       /* the skin at fault */
    int bone;                 /* the node to blame, or NO_NODE */
    Cause cause;
    const Vec3 *target_cm; /* a reach's, or NULL */
} FaultView;

/* False if no skin is marked. Near linear in the body. */
bool fault_turntable(const FaultView *view, Turntable *table);
