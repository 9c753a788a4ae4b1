/* The chains of bones that fan out from one joint, read as the fingers of a hand. */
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

enum { FAN_MAX_CHAINS = 12 };

typedef struct Fan {
    int wrist;
    FingerChain chains[FAN_MAX_CHAINS];
    int count;
    bool lacks_wrist; /* see Hand */
    Vec3 wrist_cm;
} Fan;

/* Gathers what is labelled or shaped as a finger below the bone, and tells which is which. Linear
 * in the bones between it and any wrists below, and their skin. */
Fan fan_at(const HandSurvey *survey, int wrist);
/* The labelled finger that starts at the node. */
FingerChain finger_chain_labelled(const HandSurvey *survey, int node);

/* Gives a digit to each chain that no label names, by where it lies. */
void fan_tell_digits(const HandSurvey *survey, Fan *fan);
/* Whether its first bone lies in the palm. Not for a thumb. */
bool fan_starts_in_palm(const HandSurvey *survey, const Fan *fan, const FingerChain *chain);
Vec3 fan_knuckle_cm(const HandSurvey *survey, const Fan *fan, const FingerChain *chain);
/* From its knuckle along its next bone, at length 1. */
Vec3 fan_heading(const HandSurvey *survey, const Fan *fan, const FingerChain *chain);

/* The chain that is that finger, or NULL. */
const FingerChain *fan_finger(const Fan *fan, Digit digit);
/* Along its bones, from its first joint to its last. */
double finger_chain_length_cm(const HandSurvey *survey, const FingerChain *chain);
