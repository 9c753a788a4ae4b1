/* A clip may scale a body to pop it in or to change its units, and a limb to hide it or to
 * exaggerate it. None of that harms the skin, so it is taken out before the skin is judged. */
#pragma once

#include "skin/character/character.h"

typedef struct Unscaler Unscaler;

/* Linear in the vertices. It holds scratch space, and the character must outlive it. */
Unscaler *unscaler_new(const Character *character);
void unscaler_free(Unscaler *unscaler);

/* Gives each bone its scale at rest, unless that of a limb is mirrored or blown up. Linear in the
 * nodes. */
void unscale(Unscaler *unscaler, Transform *local);
