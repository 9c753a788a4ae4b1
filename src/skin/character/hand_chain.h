/* The bones of one finger, before they have roles. */
#pragma once

#include "skin/character/hand.h"
#include "skin/character/hand_survey.h"

typedef struct FingerChain {
    int nodes[FINGER_MAX_JOINTS]; /* outward */
    int count;
    int palm;      /* a bone between the wrist and the chain, or NO_NODE */
    Digit digit;   /* DIGIT_NONE until it is told, and in a sixth finger */
    bool is_named; /* a map or its name says which finger it is */
} FingerChain;

static inline int finger_chain_last(const FingerChain *chain)
{
    return chain->nodes[chain->count - 1];
}

/* The node and the unlabelled bones that go on from it. */
FingerChain finger_chain_from(const HandSurvey *survey, int node);
/* The finger whose first label is at the node. It stays below `wrist`. */
FingerChain finger_chain_labelled(const HandSurvey *survey, int wrist, int node);
/* Along its bones, from its first joint to its last. */
double finger_chain_length_cm(const HandSurvey *survey, const FingerChain *chain);
