/* A cubic track whose tangents carry the skin far off the way from one key to the next. Easing only
 * changes when it passes along that way, and a smooth arc stays near it. */
#pragma once

#include "skin/faults/bone_faults.h"

/* Linear in the keys of the cubic tracks that move the limb. It moves the playhead. */
void find_overshoot(BoneFaults *faults, const Limb *limb, Playhead *head, const Rule *rule);
