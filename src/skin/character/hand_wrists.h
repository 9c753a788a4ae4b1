/* Which joints are wrists. */
#pragma once

#include "skin/character/hand_fan.h"

/* A fan for each hand, as a new array. Near-linear in the body. */
Fan *hand_wrists_find(HandSurvey *survey, size_t *count);

/* Finds the two arms of each figure by their proportions, and where they end in hands, however
 * plain. Gives pair after pair, as a new array. */
Fan *hand_limbs_find(const HandSurvey *survey, size_t *count);

/* Gives each finger that has the wrong parent to the hand in which it lies, and moves it
 * there in the survey's pose. */
void hand_orphans_adopt(HandSurvey *survey, Fan *fans, size_t count);
