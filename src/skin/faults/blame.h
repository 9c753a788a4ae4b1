/* How repair treats a vertex: why it is mended, or what is wrong with it, as bit numbers. */
#pragma once

typedef enum Blame {
    BLAME_NONE,     /* new weights would not help */
    BLAME_BROKEN,   /* no weight, or one that is negative, not finite or on no joint */
    BLAME_SUM,      /* they do not sum to 1, or name a joint twice */
    BLAME_LEVER,    /* far from a hand joint that moves it */
    BLAME_PARKED,   /* left on the root, among neighbours that follow a hand */
    BLAME_ADRIFT,   /* in a loose piece of a finger that does not follow it */
    BLAME_SEAM,     /* parts from a copy of itself */
    BLAME_TEAR,     /* ends a torn edge */
    BLAME_SHRED,    /* in a shredded patch */
    BLAME_SLIPPED,  /* in skin that follows other bones than the one it is on */
    BLAME_DEAD,     /* in a hand whose fingers do not move */
    BLAME_CHOSEN,   /* by the caller */
    BLAME_MISBOUND, /* in the region round a fault, and not weighted as its place suggests */
    BLAME_FUSED,    /* in fingers that share one skin, and tear when they part */
    BLAME_COUNT,
} Blame;
