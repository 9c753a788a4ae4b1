/* A mesh with no skin has no weights to paint, so whatever rule finds it out of place, the fault is
 * in whose child it is. */
#pragma once

#include "skin/character/character.h"

/* A part belongs to a bone that, with those below it, has this much of it. Its ends may lie on the
 * next bones. */
#define RIGID_PART_SHARE (2.0 / 3)

typedef struct RigidPart {
    int node;   /* the mesh's own */
    int parent; /* the bone that it hangs from */
    int due;    /* the one that it should hang from; `parent` if no one bone would do better */
} RigidPart;

/* Whether the vertex is in a rigid mesh that is to blame for it. Linear in the body. */
bool rigid_part_at_fault(const Character *character, uint32_t vertex, RigidPart *part);

/* Of the bones that carry most of an area between them and their descendants, the farthest out; or
 * NO_NODE. `area_cm2` is for each node, and is used up. */
int bone_under_most(const Character *character, double *area_cm2);

/* The farthest that a point is left behind by one of the joints that move `joint`, and not
 * `own_joint`. Either may be NO_JOINT. */
double unfollowed_harm_cm(const Character *character, int own_joint, int joint, Vec3 at_cm);

/* New strings. */
char *rigid_part_message(const Body *body, RigidPart part);
char *rigid_part_fix(const Body *body, RigidPart part);
