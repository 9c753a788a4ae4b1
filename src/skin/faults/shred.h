/* Shredded patches. A dense mesh rips into sheets through edges that are each too short to count
 * as torn, so the area is what shows it. A triangle is stretched when one of its edges passes the
 * tear ratio, and a patch is stretched triangles that meet at corners, also across seams. Measuring
 * is linear in the triangles that it is given. */
#pragma once

#include "skin/faults/seams.h"

typedef struct Patch {
    size_t triangle_count;
    double gain_cm2; /* posed area less rest area */
    bool in_hand;    /* a corner has hand weight, so it fails rather than warns */
    uint32_t vertex; /* a corner of the triangle that gains most */
} Patch;

enum { SHRED_WORST_KEPT = 10 };

typedef struct Shred {
    size_t shredded_count, shredded_in_hand_count; /* NaN is shredded */
    double max_gain_cm2, max_hand_gain_cm2;
    Patch worst[SHRED_WORST_KEPT]; /* of the shredded ones: in hands first, then by gain */
    size_t worst_count;
} Shred;

/* Scratch space, one for each thread. The character and the seams must outlive it. */
typedef struct Shredder Shredder;

Shredder *shredder_new(const Character *character, const Seams *seams);
void shredder_free(Shredder *shredder);

/* Of these triangles, which are the body's or some of them. Those with an unweighted corner take no
 * part. `shredded` may be NULL; else it is set for each corner of every shredded patch. */
Shred shred_measure(Shredder *shredder, const Triangle *triangles, size_t count,
                    const Vec3 *posed_cm, bool *shredded);

/* Adds one line, with no newline: the patch's size, its gain, and a vertex with its bones. */
void shred_add_patch(const Character *character, const Patch *patch, Text *text);
