/* A rig is built alike on both sides, so a joint's twin shows where it should hang. Twins are known
 * without names, and in any pose, by the number and length of the bones below them. */
#pragma once

#include "skin/character/bone_skins.h"

typedef struct Twins {
    const BoneSkins *skins;
    struct Subtree {
        int skinned_count;
        double length_cm;
    } * below; /* for each node, itself included */
    int searches;
} Twins;

Twins twins_of(const BoneSkins *skins);
void twins_free(Twins *twins);

/* The bone that matches the parent of the node's twin, if that parent is nearer than its own.
 * NO_NODE if a twin hangs as it does. Linear in the nodes, and gives up after some hundred calls.
 */
int twins_due_parent(Twins *twins, int node);
