/* Gathers what a check finds wrong with bones in a pose or a clip, and keeps the worst fault of
 * each rule and bone, so that a long clip costs no more memory than a short one. */
#pragma once

#include "skin/faults/limbs.h"

typedef struct BoneFault {
    const Rule *rule;
    int node; /* a joint, or below one */
    double harm_cm, time_s;
    double beside_s; /* from `time_s` to the frame against which it shows, or 0 */
    char words[96];  /* to follow the bone's name */
} BoneFault;

/* Starts as {inspection}. */
typedef struct BoneFaults {
    const Inspection *inspection;
    BoneFault *items;
    size_t count;
    double measure; /* the largest share of a default limit */
} BoneFaults;

/* Counts the share toward the measure, and gives whether it is a fault. Bones out of focus have
 * none. */
bool bone_faults_measure(BoneFaults *faults, int node, double share);
void bone_faults_add(BoneFaults *faults, const BoneFault *fault);

/* Times in a clip: the landmarks went from `from_s` to `at_s`, and on to `back_s`. */
typedef struct Detour {
    double from_s, at_s, back_s;
} Detour;

/* Measures a detour of the limb's landmarks, and if it is a fault gives it to the bones that made
 * it. `fault` needs no node. It moves the playhead. False if they are out of focus. */
bool bone_faults_blame(BoneFaults *faults, const Limb *limb, Playhead *head, Detour detour,
                       double share, BoneFault fault);

/* Notes them, the worst first, and frees them. */
void bone_faults_finish(BoneFaults *faults, Findings *findings);
