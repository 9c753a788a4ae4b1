/* A trunk as a stack of outlines from the hips to the shoulders, each carried by one bone of the
 * spine. An outline is the skin nearest to its middle in the bind pose, so a coat or a pack adds
 * nothing to it. Linear in the triangles. */
#pragma once

#include "skin/character/character.h"

enum { TRUNK_SLICES = 10, TRUNK_SIDES = 16 };

/* Its space has its origin in its middle, and z up the trunk. */
typedef struct TrunkSlice {
    int node;
    Affine to_slice;              /* from that node's space */
    double radii_cm[TRUNK_SIDES]; /* infinite where there is no skin */
} TrunkSlice;

typedef struct Trunk {
    TrunkSlice slices[TRUNK_SLICES];
    double spacing_cm;
} Trunk;

typedef struct Trunks {
    Trunk *items;
    const Trunk **of_hand; /* NULL for a hand that hangs from none */
} Trunks;

Trunks trunks_of(const Character *character);
void trunks_free(Trunks *trunks);

/* How far inside the posed trunk the point is; 0 outside. */
double trunk_depth_cm(const Trunk *trunk, const Affine *world, Vec3 at_cm);
