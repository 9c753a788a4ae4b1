/* Where a vertex lies at rest, whatever it follows. */
#pragma once

#include "skin/character/character.h"

/* The joint whose bone runs nearest to it, or NO_NODE. O(nodes). */
int place_nearest_bone(const Character *character, uint32_t vertex);
/* Adds words such as "the right index finger". */
void place_add_name(const Character *character, uint32_t vertex, Text *text);
