/* Skin whose weight went to the wrong bones, and what of the artist's painting it still has. */
#pragma once

#include "skin/repair/repair_guide.h"

/* Bones are compared in groups, since how a limb's weight is shared with its helpers is the
 * artist's choice. A group is a joint's number, or the count of joints for all outside the arms. */
int group_of_node(const Character *character, int node);
static inline size_t group_count(const Character *character)
{
    return character->joint_count + 1;
}

/* Marks the groups that have no weight anywhere, as a new array. A vertex group that was merged
 * into another leaves one. */
bool *bare_groups(const Character *character);

/* repair_misbinding.c */
typedef struct Misbinding {
    const Surface *surface;
    const int *twin_nodes;
    uint16_t *region;  /* Blame bits for each vertex */
    uint8_t *patch_of; /* for each point: its patch's number from 1, or 0 */
    bool *is_guilty;   /* for each patch in turn, each group: it took weight that is not its own */
    bool *is_bare;     /* for each group */
} Misbinding;

/* Grows a patch from each cluster of `seeds`, which marks points that have a fault. */
void misbinding_init(Misbinding *misbinding, const Surface *surface, const Guide *guide,
                     const int *twin_nodes, const uint16_t *faults, const bool *seeds);
void misbinding_free(Misbinding *misbinding);
/* repair_salvage.c: puts back into some points' inpainted weights all that was sound in the old. */
void misbinding_salvage(const Misbinding *misbinding, IndexList points, Blend *const *results);

/* repair_inpaint.c: gives every blamed vertex new weights, if there are any to be had.
 * `misbinding` may be NULL. */
void repair_inpaint(const Surface *surface, const Guide *guide, const uint16_t *blame,
                    const Misbinding *misbinding, Draft *draft);

/* repair_swap.c: gives whole vertex groups that are on each other's bones back to their own, and
 * the vertices that this changes as a new array of Blame bits. */
uint16_t *repair_swap_groups(const Surface *surface, const Guide *skeleton, const uint16_t *faults,
                             Draft *draft);
