/* From the faults that the checks find, the vertices to paint afresh. Each function gives a new
 * array of Blame bits. */
#pragma once

#include "skin/repair/repair_guide.h"

/* repair_asymmetry.c: all that is joined to a fault and differs from a sound mirror image. */
uint16_t *region_unlike_mirror(const Surface *surface, const Guide *skeleton, const Mirror *mirror,
                               const uint16_t *faults);
/* At each open seam, the copies that fit worst. */
uint16_t *region_of_seams(const Surface *surface, const Guide *guide, const uint16_t *faults);
/* The faults, and the skin within that distance of them at size 1. */
uint16_t *region_round_faults(const Surface *surface, const uint16_t *faults, double margin_cm);
/* The skin that is joined to a fault and not well placed. */
uint16_t *region_ill_placed(const Surface *surface, const uint16_t *faults);

typedef enum Extent { EXTENT_BLURRED, EXTENT_HAND, EXTENT_ARM } Extent;

/* Each hand or arm in which `seeds` marks a point. A hand is blurred if its fingers pull at each
 * other throughout, as they do when they are weighted by distance; its arm is then taken too, if
 * that is far from the guide. */
uint16_t *region_of_limbs(const Surface *surface, const Guide *skeleton, const uint16_t *faults,
                          const bool *seeds, Extent extent);
/* Marks where a hand tears between the skin of two fingers, as a new array. */
bool *points_torn_between_fingers(const Surface *surface, const Guide *skeleton,
                                  const uint16_t *faults, bool only_mittens);
/* All the fingers of the hands in which `seeds` marks a point, and which the guide has joined. */
uint16_t *region_of_joined(const Surface *surface, const Guide *guide, const uint16_t *faults,
                           const bool *seeds);
