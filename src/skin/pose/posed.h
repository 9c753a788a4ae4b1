/* The scratch space for posing a character: change `local`, then skin. One for each thread. */
#pragma once

#include "skin/character/character.h"
#include "skin/pose/morphing.h"

typedef struct Posed {
    Transform *local; /* in the character's skeleton */
    Affine *world;
    Affine *palette;
    Vec3 *vertices_cm;
    MorphWeight *morphs; /* the targets that are off their default weight; none outside a clip */
    size_t morph_count;
} Posed;

/* Starts at rest. */
Posed *posed_new(const Character *character);
void posed_free(Posed *posed);

/* Sets `local` and `morphs` back to rest. */
void posed_reset(Posed *posed, const Character *character);
/* Sets `local` and `morphs` to those of another. */
void posed_copy(Posed *posed, const Posed *from, const Character *character);
/* Sets `morphs` to a clip's at that time. The clip's source must outlive their use. */
void posed_morph(Posed *posed, const Morphing *morphing, double time_s);
/* From `local` to `world` and `palette`. Linear in the nodes. */
void posed_update_joints(Posed *posed, const Character *character);
/* The same, and then every vertex, morphed and skinned. */
void posed_update(Posed *posed, const Character *character);
/* A vertex's bind position under `morphs`, for skin_morphed_vertex. O(morphs × log offsets). */
Vec3 posed_bind_cm(const Posed *posed, const Body *body, size_t vertex);
/* Updates the joints, and skins two vertices alone to give their distance. */
double posed_distance_cm(Posed *posed, const Character *character, Edge ends);
/* Whether every joint but the wrists and fingers has its rest rotation. */
bool posed_turns_only_hands(const Posed *posed, const Character *character);
/* The palette that it would have with the wrists and fingers at rest, as a new array. Travel from
 * there is the hands' doing, whatever the arms and the trunk do. */
Affine *posed_palette_without_hands(const Posed *posed, const Character *character);
