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
/* Where the vertices would be with the character's joints at rest, as a new array. Travel from
 * there is the joints' doing, whatever the nodes above them do. */
Vec3 *posed_without_joints(const Posed *posed, const Character *character);
