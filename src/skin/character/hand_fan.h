/* The chains of bones that fan out from one joint, read as the fingers of a hand. */
#pragma once

#include "skin/character/hand_chain.h"

/* A metacarpal, four phalanges and two end bones; and with helpers, the bones of one finger. */
enum { FINGER_MAX_DEPTH = 7, FINGER_MAX_BONES = 24, FAN_MAX_CHAINS = 12 };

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
/* The chain that is that finger, or NULL. */
const FingerChain *fan_finger(const Fan *fan, Digit digit);
/* From the elbow to the wrist, or 0 if it has no arm. */
Vec3 fan_forearm_cm(const HandSurvey *survey, const Fan *fan);

/* Whether another hand starts at that bone below it. */
static inline bool fan_ends_at(const HandSurvey *survey, const Fan *fan, int node)
{
    return survey_name(survey, node)->is_wrist &&
           survey->labels[node].source >= survey->labels[fan->wrist].source;
}

/* hand_shapes.c */

/* Adds the unlabelled chains below its wrist that are fingers. */
void fan_gather_shaped(const HandSurvey *survey, Fan *fan);
/* Whether the chain is about as long as its fingers, and points their way. */
bool fan_fits(const HandSurvey *survey, const Fan *fan, const FingerChain *chain);
/* Takes the bones from the node on, whatever their parent, if they lie as one of its fingers. */
bool fan_adopt_shaped(const HandSurvey *survey, Fan *fan, int node);
/* A bone that starts what seems a finger, but is none of the five; or NO_NODE. */
int fan_unread_finger(const HandSurvey *survey, const Fan *fan);

/* hand_digits.c */

/* Gives a digit to each chain that no label names, by where it lies. */
void fan_tell_digits(const HandSurvey *survey, Fan *fan);
/* Whether its first bone lies in the palm. Not for a thumb. */
bool fan_starts_in_palm(const HandSurvey *survey, const Fan *fan, const FingerChain *chain);
Vec3 fan_knuckle_cm(const HandSurvey *survey, const Fan *fan, const FingerChain *chain);
/* From its knuckle along its next bone, at length 1. */
Vec3 fan_heading(const HandSurvey *survey, const Fan *fan, const FingerChain *chain);
