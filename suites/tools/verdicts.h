/* Whether two bodies get the same verdicts. */
#pragma once

#include "suites/tools/bodies.h"

/* Counts and explains the findings that only one of them has, at rest or in the pose. */
int count_changed_verdicts(Trial *trial, const Character *before, const Character *after,
                           PoseRecipe recipe);
