/* Which bones own the skin of the fingers, and hands that are dead because none do. Nothing tears
 * where nothing moves, so the other checks are blind to this. Linear in the body. */
#pragma once

#include "skin/character/character.h"

/* A bone that is in no finger counts toward the hand joint above it. */
typedef struct BoneShare {
    size_t owned;    /* vertices on which it has the largest weight */
    size_t touched;  /* vertices on which it has any */
    double area_cm2; /* a third of each triangle at a vertex that it owns */
} BoneShare;

typedef enum DeadCause {
    DEAD_STILL = 1,    /* no finger owns a vertex */
    DEAD_GAP = 2,      /* a phalanx between weighted ones has no weight */
    DEAD_LOPSIDED = 4, /* its fingers own too little beside the other hand's */
} DeadCause;

typedef struct HandOwnership {
    const Hand *hand;
    BoneShare bones[HAND_MAX_JOINTS]; /* as the hand's joints */
    bool is_gap[HAND_MAX_JOINTS];
    bool is_idle[DIGIT_COUNT]; /* owns nothing, or has no bones, and is not lacked on purpose */
    double finger_cm2, opposite_cm2; /* without metacarpals or lacked fingers */
    unsigned dead;                   /* DeadCause bits */
} HandOwnership;

typedef struct Ownership {
    HandOwnership *hands; /* without the skinless spares of a hand that has skin */
    size_t count, dead_count, idle_count;
    const char *cannot_tell; /* why it cannot pass, or NULL */
} Ownership;

/* Of one side's hands, or with HAND_SIDE_UNKNOWN of all. */
Ownership ownership_audit(const Character *character, HandSide side);
void ownership_free(Ownership *ownership);

/* These add whole lines: why each dead hand is dead and what mends it; and each idle finger. */
void ownership_add_faults(const Character *character, const Ownership *ownership, Text *text);
void ownership_add_warnings(const Ownership *ownership, Text *text);
