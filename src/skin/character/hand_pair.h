/* Which two hands make a pair, in a file that may hold several skeletons. */
#pragma once

#include "skin/character/hand.h"

#define NO_HAND SIZE_MAX

/* The hand of the other side that is nearest in the hierarchy, or NO_HAND. `ignored` is NULL or
 * has a flag for each hand. O(nodes + hands × depth). */
size_t hand_opposite(const HandList *hands, const Skeleton *skeleton, size_t hand,
                     const bool *ignored);
