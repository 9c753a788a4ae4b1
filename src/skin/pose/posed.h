/* The scratch space for posing a character: change `local`, then skin. One for each thread. */
#pragma once

#include "skin/character/character.h"

typedef struct Posed {
    Transform *local; /* in the character's skeleton */
    Affine *world;
    Affine *palette;
    Vec3 *vertices_cm;
} Posed;

/* Starts at rest. */
Posed *posed_new(const Character *character);
void posed_free(Posed *posed);

/* Sets `local` back to rest. */
void posed_reset(Posed *posed, const Character *character);
/* From `local` to `world` and `palette`. Linear in the nodes. */
void posed_update_joints(Posed *posed, const Character *character);
/* The same, and then every vertex. */
void posed_update(Posed *posed, const Character *character);
/* Updates the joints, and skins two vertices alone to give their distance. */
double posed_distance_cm(Posed *posed, const Character *character, Edge ends);
/* Whether every joint but the wrists and fingers has its rest rotation. */
bool posed_turns_only_hands(const Posed *posed, const Character *character);
/* The palette that it would have with the wrists and fingers at rest, as a new array. Travel from
 * there is the hands' doing, whatever the arms and the trunk do. */
Affine *posed_palette_without_hands(const Posed *posed, const Character *character);
