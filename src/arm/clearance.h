/* Clearance: how deep the arm's parts are in one another. Boxes are as in boxes.h. */
#pragma once

#include "arm/boxes.h"

/* The overlap that passes for contact. */
#define ARM_CLEARANCE_CM 0.2
/* How far the thumb must be able to curl beside closed fingers. */
#define ARM_THUMB_FREE_CURL 0.48
/* The thumb in a fist: beside the fingers, with room to spare. */
#define ARM_FIST_THUMB_CURL 0.3
/* Why clearance is not judged on a rig that is marked `soft`. */
#define ARM_SOFT_REASON                                                                            \
    "the rig is marked \"soft\": its boxes bound skin, which gives way; skin.* judges the model"

/* The shortest move that would part two boxes: 0 when they are apart or touch, and NaN when one
 * is not finite or has no volume. Exact. */
double box_overlap_cm(const Affine *a, const Affine *b);

/* The deepest overlap, and between which parts. With a depth of 0 both are the root. */
typedef struct ArmOverlap {
    double depth_cm;
    ArmPartId first, second;
} ArmOverlap;

/* Over every pair of parts that are not parent and child, and the thumb against the palm. */
ArmOverlap arm_overlap(const ArmRig *rig, const Affine boxes[ARM_PART_COUNT]);

/* The thumb against the pieces of the rig's palm shape. That has a socket for the thumb, so the
 * first phalanx counts too, though it is joined to the hand. A rig with no shape has the hand's
 * box in its place, against the other two. */
ArmOverlap arm_thumb_overlap(const ArmRig *rig, const Affine boxes[ARM_PART_COUNT]);

/* The thumb against the four fingers. It comes to rest on them at a slant, corner first, so each
 * phalanx counts as the capsule in its box. The depth is scaled down from a hand that is larger
 * than the default, or size alone would turn that contact into an overlap. */
ArmOverlap arm_thumb_finger_overlap(const ArmRig *rig, const Affine boxes[ARM_PART_COUNT]);
