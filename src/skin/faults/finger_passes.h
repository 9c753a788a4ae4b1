/* How far a posed finger goes through the palm, or through another finger. Constant time. */
#pragma once

#include "skin/character/hand_solid.h"

typedef struct Pass {
    double share;    /* over 1 it has gone through; 0 if it has not gone in */
    double depth_cm; /* how far it must move to come clear */
    int node, other; /* the bone that goes in, and the one whose flesh it is in */
} Pass;

/* The first of two digits goes through the second; or, if they are the same, through the palm. */
typedef struct Passes {
    Pass of[DIGIT_COUNT][DIGIT_COUNT];
} Passes;

Passes finger_passes(const HandSolid *solid, const Affine *world);
