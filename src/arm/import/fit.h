/* What the fits of the arm and of the fingers share.
 *
 * They work in hand space: the origin at the hand's pivot, X to the middle knuckle, Y away from the
 * thumb and Z out of the back of the hand. Either hand is a right one there, whatever the model's
 * axes. Each bone gets a frame along itself, and its box is measured in that frame, so laying the
 * frames end to end straightens the arm without disturbing a box. */
#pragma once

#include "arm/import/source.h"

typedef struct Fit {
    const SourceArm *arm;
    Affine to_hand; /* from the model's world */
    ArmRig rig;     /* starts as the built-in one at the model's lengths, which gives stand-ins */
    Text *notes;
    Text hollow; /* the names of the bones that have no solid geometry */
} Fit;

typedef struct Extent {
    Vec3 low, high;
} Extent;

/* X along the bone, and Y as near `y` as can be; but the node's own axis if it has one along the
 * bone and another within `snap_deg` of `y`, since that is how its maker rolled it. */
Affine fit_frame(const Fit *fit, int part, Vec3 y, double snap_deg);
/* The bone's points from `from_cm` to `to_cm` along the frame. False if they have no thickness. */
bool fit_extent(const Fit *fit, int part, const Affine *frame, double from_cm, double to_cm,
                Extent *extent);
/* The box of that stretch of a bone, from the stretch's start; `stand_in` gives the thickness if no
 * geometry does. A whole rigid part keeps its own ends; skin is cut at the joints. */
ArmBox fit_box(Fit *fit, int part, const Affine *frame, ArmRange stretch_cm, bool is_whole,
               ArmBox stand_in);
ArmBox extent_box(Extent extent);

void fit_fingers(Fit *fit, int donor[ARM_FINGER_COUNT]);
