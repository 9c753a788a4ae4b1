/* Arms as the checks of motion see them. A few landmarks stand for an arm's skin, so that a frame
 * costs a few matrices and no skinning. They are taken with the trunk held still, so a character
 * who leaps or spins has not moved them. */
#pragma once

#include "skin/faults/check.h"

typedef enum Landmark {
    MARK_ELBOW,
    MARK_WRIST,
    MARK_HAND,
    MARK_TIPS,                                 /* one for each digit */
    MARK_HAND_ALONE = MARK_TIPS + DIGIT_COUNT, /* with the forearm held still too */
    MARK_TIPS_ALONE,                           /* with the wrist held still too */
    MARK_COUNT = MARK_TIPS_ALONE + DIGIT_COUNT,
} Landmark;

/* Those that the limb lacks never move. */
typedef struct Landmarks {
    Vec3 cm[MARK_COUNT];
} Landmarks;

/* Fingers are small, and the eye follows them, so their own motion counts for more. */
static inline double landmark_weight(Landmark mark)
{
    return mark >= MARK_TIPS_ALONE ? 2 : 1;
}

typedef struct Limb {
    const Hand *hand;
    int *nodes; /* from its top joint out to its landmarks, parents first */
    size_t node_count;
    int trunk;                     /* the node above its top joint, or NO_NODE */
    bool has_trunk;                /* with skin, unlike first-person arms */
    int carriers[MARK_HAND_ALONE]; /* the node that each landmark moves with, or NO_NODE */
    Vec3 offsets_cm[MARK_HAND_ALONE];
    Landmarks references[2]; /* its default and its bind pose, if they are T-poses or A-poses */
    size_t reference_count;
} Limb;

typedef struct Limbs {
    const Character *character;
    Limb *items; /* one for each hand */
    size_t count;
    double *reach_cm; /* for each joint: how far out it moves skin, or 0 if it moves none */
    Affine *world;    /* scratch */
} Limbs;

/* Linear in the body, the first time. */
const Limbs *inspector_limbs(Inspector *inspector);

Landmarks limb_landmarks(const Limbs *limbs, const Limb *limb, const Transform *local);

/* False if the pose shrinks the node to nothing, which is how clips hide things. It may be NO_NODE.
 * O(depth). */
bool node_is_shown(const Character *character, const Transform *local, int node);

/* How far apart two local transforms of a node put the skin that it moves, at most. */
double node_gap_cm(const Limbs *limbs, int node, const Transform *a, const Transform *b);
