/* Which joints are wrists. */
#pragma once

#include "skin/character/hand_fan.h"

/* A fan for each hand, as a new array. Near-linear in the body. */
Fan *hand_wrists_find(const HandSurvey *survey, size_t *count);

/* Finds the two arms of an upright body by their proportions, and where each ends in a hand,
 * however plain. False if it has none. */
bool hand_limbs_find(const HandSurvey *survey, Fan pair[2]);
