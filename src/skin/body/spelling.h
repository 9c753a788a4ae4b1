/* Engines rename bones on import, and people copy those names into their files. Godot turns ':'
 * and '/' into '_', and calls a second bone of one name NAME_2. three.js drops "[].:/", turns
 * white space into '_', and calls the second bearer that it meets NAME_1. */
#pragma once

#include "skin/body/body.h"

/* For each node, the index of the name that means it, or -1, as a new array. Exact names win,
 * unless three.js's explain more, and a name means one node of each skeleton. O(n log n). */
int *spelling_match(const Body *body, const char *const *names, size_t count);

/* Marks the joints that share a name in any of these spellings, as a new array. O(n log n). */
bool *spelling_clashes(const Body *body);
