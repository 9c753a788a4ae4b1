/* A pose in which an outside solver has put an arm. */
#pragma once

#include "skin/pose/posed.h"

typedef struct Reaching {
    const Hand *hand;
    char target[96];      /* in words, as the solver was asked for it */
    Vec3 target_cm;       /* in the character's world */
    const Posed *natural; /* with the elbow down, and the wrist where the solver put it */
    bool natural_passes;  /* the check in hand, so that the solver is to blame for a fault */
} Reaching;

#define REACH_PROPERTIES "skin.reach_" /* how their names start */

/* Whether it judges a body in such poses, and so depends on the solver too. It may be NULL. */
static inline bool property_is_of_reach(const char *name)
{
    return name && text_starts_with(name, REACH_PROPERTIES);
}
