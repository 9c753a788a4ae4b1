/* Tears, seams and patches at a moment of a clip that the weights are not to blame for: they go
 * when its morphs, or else its slides and scales, are put back to rest. */
#pragma once

#include "skin/faults/check.h"

/* Gives those of the check's findings that are such another cause and fix, under the same code.
 * It poses and inspects again, up to twice. */
void blame_played_faults(const SkinCheck *check, const Inspection *inspection, Findings *findings);
