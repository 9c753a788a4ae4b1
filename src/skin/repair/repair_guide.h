/* What the weights should be like: by the skeleton alone, or by the body's other side. */
#pragma once

#include "skin/repair/repair_stages.h"

typedef struct HandGuide {
    Hand hand;   /* in the bind pose, with its own copy of the joints */
    int forearm; /* the node that has the skin behind the wrist */
    uint32_t *points;
    size_t count;
    bool is_joined; /* fingers that share one skin now follow one of them */
} HandGuide;

typedef struct Guide {
    Blend *blends; /* for each point; empty where it has nothing to say */
    bool is_mirror;
    /* A mirror borrows these. */
    HandGuide *hands;
    size_t count;
    const HandGuide **hand_of, **arm_of; /* for each point, or NULL; an arm includes its hand */
} Guide;

static inline const Blend *guide_at(const Guide *guide, uint32_t point)
{
    return guide->blends[point].count ? &guide->blends[point] : NULL;
}

static inline Digit digit_of_node(const Character *character, int node)
{
    int joint = character->joint_of_node[node];
    return joint == NO_JOINT ? DIGIT_NONE : character->joints[joint].digit;
}

/* From 0 to 1 as a point passes a joint, over `reach_cm` on either side. */
static inline double joint_passed(double past_cm, double reach_cm)
{
    return smoothstep(0.5 + past_cm / (2 * reach_cm));
}

/* repair_guide.c: from the skeleton, for each arm from the shoulder outward. */
void guide_init(Guide *guide, const Surface *surface, bool may_join);
void guide_free(Guide *guide);
/* How far apart two sets of weights can put a point: a joint moves it by its lever times the weight
 * on the joint and all below it, and this is the largest difference in that product. */
double blends_gap_cm(const Surface *surface, uint32_t point, const Blend *a, const Blend *b);
/* The same between a vertex and its guide; 0 if it has none. */
double guide_gap_cm(const Guide *guide, const Surface *surface, uint32_t vertex);

/* repair_skeleton.c. `blends` has one for each of the hand's points. */
void guide_find_points(HandGuide *guide, const Surface *surface);
void guide_paint_hand(HandGuide *guide, const Surface *surface, bool may_join, Blend *blends);

/* repair_mirror.c. At size 1, a vertex that differs less from its image is painted like it. */
#define MIRROR_ALIKE_CM 0.005

typedef struct Mirror {
    Guide guide;           /* the skeleton's where the other side has no such skin */
    uint32_t *twin_of;     /* for each point, the nearest to its image, or NO_VERTEX */
    bool *is_exact;        /* for each point: its image is a point too */
    int *twin_nodes;       /* for each node; itself if it has none */
    bool is_painted_alike; /* where neither side is at fault */
} Mirror;

void mirror_init(Mirror *mirror, const Surface *surface, const Guide *skeleton);
void mirror_free(Mirror *mirror);
/* Marks the faulty points whose image is far from any fault, as a new array. */
bool *mirror_sound_twins(const Mirror *mirror, const Surface *surface, const uint16_t *faults);

/* repair_twins.c: how one arm maps on to the other. Entries are written for that arm alone. */
typedef struct ArmPair {
    const HandGuide *from, *to;
    Affine reflection; /* for what is in neither arm */
} ArmPair;

ArmPair arm_pair_of(const Character *character, const HandGuide *from, const HandGuide *to);
/* For each of the arm's joints, where its skin lies on the other arm. */
void arm_pair_map(const ArmPair *pair, const Character *character, Affine *of_joint);
/* `twins` starts as NO_NODE for each node. */
void arm_pair_match_nodes(const ArmPair *pair, const Character *character, int *twins);
/* Pairs the rest, such as twist bones and legs, by their parents and their places. */
void match_other_nodes(const Character *character, const Affine *reflection, const Affine *of_joint,
                       int *twins);
