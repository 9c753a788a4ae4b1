/* Keeps a closed thumb outside the fingers. It reads the skeleton alone, so weights never change a
 * pose. */
#pragma once

#include "skin/character/character.h"

/* The least spread of the thumb's base that takes the thumb clear of the other fingers, or failing
 * that the clearest in range. `local` holds the closed hand, and `flex_deg` is its base's flex. */
double thumb_clearing_spread_deg(const Character *character, const Hand *hand, const Joint *base,
                                 double flex_deg, const Transform *local);
