/* The fingers that a body lacks by design. */
#pragma once

#include "skin/character/character.h"

/* The value of its "lacks", or NULL for none. That setting turns checks off, so a finger in doubt
 * is not listed. */
cJSON *survey_lacked_fingers(const Character *character);
