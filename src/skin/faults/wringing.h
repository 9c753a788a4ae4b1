/* Skin that two bones share is wrung shut when they twist half a turn apart: halfway between them
 * it keeps cos²(twist / 2) of its volume. That is so even where no vertex lies halfway. A bend
 * pinches skin too, but every elbow does that. */
#pragma once

#include "skin/faults/joint_excess.h"

/* For each joint of an arm, the bone before it with which it shares most skin, such as a twist
 * bone; NO_NODE if the skin is cut there, and for other joints. Linear in the body, the first time.
 */
const int *inspector_twist_partners(Inspector *inspector);

/* The twist from the bind pose, against the twist that wrings skin shut. */
Excess wringing_excess(const Limbs *limbs, const Joint *joint, int partner, const Posed *posed,
                       Poser poser);
