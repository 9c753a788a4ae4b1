/* Whether a finger's vertex groups lie in the order of its bones. */
#pragma once

#include "skin/character/segments.h"

/* For each of the hand's joints: by how far the middle of its skin lies beyond that of the next
 * phalanx, if each is on the other's side of the joint between them; or else 0. Short or widely
 * blended phalanges do little harm a vertex when swapped, but the order shows it. Each mesh
 * has groups of its own. */
void finger_reversals_cm(const Segments *segments, const Primitive *primitive,
                         double reversals_cm[HAND_MAX_JOINTS]);

/* The weight on a phalanx, without that on the next. */
double phalanx_own_weight(const Hand *hand, const SkinPatch *skin, int joint);
