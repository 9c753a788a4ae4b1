/* A region of the skin: the vertices that lie at one hand and mainly follow some bones. The hand
 * goes by place, so a vertex that is bound to the other hand by mistake stays with its own. */
#pragma once

#include "skin/character/character.h"

typedef struct Region {
    HandSide side;      /* HAND_SIDE_UNKNOWN for both */
    const cJSON *bones; /* names or patterns; NULL for all */
} Region;

/* The side of the nearest of its joints at rest; HAND_SIDE_UNKNOWN if it has none. */
HandSide region_side_at(const Character *character, Vec3 at_cm);
/* The node with the vertex's largest weight; for one with no weight, the nearest joint. */
int region_bone_of(const Character *character, uint32_t vertex);
/* The first of its bones that matches no joint, or NULL. */
const char *region_unknown_bone(const Character *character, Region region);

/* A focus on what lies in `only`, unless that is NULL, and in none of `except`, which must number
 * fewer than FOCUS_MAX_REGIONS. Linear in the vertices times the character's joints. */
Focus *focus_new(const Character *character, const Region *only, const Region *except,
                 size_t count);
void focus_free(Focus *focus);
