/* A hand as solids, measured from sections of its skin in the bind pose: a capsule for each
 * phalanx, and a slab for the palm. Linear in the triangles. */
#pragma once

#include "skin/body/facet.h"
#include "skin/character/character.h"

typedef struct Capsule {
    int node;
    Span axis; /* in the node's space, through the middle of the skin, which a bone may miss */
    double radius_cm;
    bool is_at_knuckle;
} Capsule;

/* A finger has no capsule in a mitten, or where its bone moves no skin. */
typedef struct FingerSolid {
    Capsule capsules[FINGER_MAX_JOINTS]; /* outward */
    int count;
    int base;       /* the node of the palm that it hangs from */
    Affine to_palm; /* from that node's space */
    bool is_fused;  /* it shares its skin with a neighbour */
} FingerSolid;

enum { PALM_CELLS = 16 };

/* The heights of the skin on each side. Where there is none, the front is not above the back. */
typedef struct PalmCell {
    double front_cm, back_cm;
} PalmCell;

/* The palm's space has its origin at the wrist, x thumbward, y forward and z palmward. */
typedef struct HandSolid {
    const Hand *hand;
    FingerSolid fingers[DIGIT_COUNT];
    Affine to_palm;       /* from the wrist's space */
    Vec3 middle_cm;       /* of the hand, in that space */
    Vec3 low_cm, high_cm; /* the cells reach from the wrist to the knuckles, in x and y */
    PalmCell cells[PALM_CELLS][PALM_CELLS]; /* by y, then x */
    double thickness_cm;                    /* the mean of the cells that have skin */
} HandSolid;

/* One for each hand, as a new array. */
HandSolid *hand_solids_of(const Character *character);

/* The cell over or under a point in the palm's space; NULL beside the palm, or at its thin rim. */
const PalmCell *palm_cell_at(const HandSolid *solid, Vec3 at_cm);
