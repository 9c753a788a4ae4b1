/* Where each vertex lies on the skeleton, and how far its weights carry it from there.
 *
 * At each joint of an arm, skin should follow the joint if it lies beyond it, and not otherwise.
 * Near the joint either will do. The weight that is astray, times the lever to the joint, times
 * the chord of the joint's range, is the harm there; the joints' harms add as squares. So a web
 * between two fingers does no harm, and a finger that is bound to the wrist does. Near linear. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The farthest out that a vertex lies or is moved from. */
typedef enum Zone { ZONE_ELSEWHERE, ZONE_ARM, ZONE_HAND } Zone;

typedef struct Placement {
    float harm_cm;  /* how far a pose in range can leave it from where it belongs */
    float share;    /* of the harm that is allowed */
    int home;       /* the node whose bone it lies on, or NO_NODE if that was not asked */
    int blamed;     /* the node of the weight that does most harm, or NO_NODE */
    uint32_t piece; /* the same for all that edges and welds join, and for no other */
    Zone zone : 8;
    bool is_noisy : 1;  /* weights jump up and down round it, so a pose crumples it */
    bool is_sheath : 1; /* it is in skin that goes round an arm's bone, and not merely near one */
    bool is_rigid : 1;  /* no joint bends its piece */
    bool is_prop : 1;   /* that piece is rigid, and mostly no sheath */
    bool is_mitten : 1; /* its sheath holds several fingers */
} Placement;

static inline bool is_misplaced(const Placement *placement)
{
    return placement->share > 1;
}

/* Skin that does so little harm may stretch far, as a web does, or travel far, as a sword does. */
static inline bool is_well_placed(const Placement *placement)
{
    return placement->share < 0.5F && !placement->is_noisy;
}

typedef struct Character Character;

/* Fills in the character's `bind`, `placements`, `has_fingers` and `mesh_digits`. */
void character_place_skin(Character *character);
