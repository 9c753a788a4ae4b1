/* Narrows the moments of a clip, LANE_COUNT at a time, to the skin that the checks of skin.clips
 * must see: what may be torn, open, shredded or collapsed, and what may be the worst so far. They
 * then find just what they would in the whole mesh. */
#pragma once

#include "skin/checks/table.h"

typedef struct Suspects Suspects;

/* The inspector's own. */
Suspects *inspector_suspects(Inspector *inspector);
/* A measure up to this is too slight to be looked for, and so is never a clip's worst. */
double suspects_least_measure(const Character *character);

/* Starts on a clip. */
void suspects_begin(Suspects *suspects, const Morphing *morphing);
/* Sifts its next moments, whose palettes must last until they have been skinned. */
void suspects_find(Suspects *suspects, Affine *const *palettes, int count, bool with_collapse);
/* Whether nothing is in doubt at one of them. */
bool suspects_clear(const Suspects *suspects, int lane);
/* Skins what is, with the palette and the morphs of `posed`, and gives it until the next call. */
const Scope *suspects_skin(Suspects *suspects, int lane, Posed *posed);
