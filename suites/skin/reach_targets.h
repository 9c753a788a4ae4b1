/* Where a solver is asked to put a body's hand: wherever a person's arm goes. */
#pragma once

#include "suites/skin/reach.h"

/* For a right arm of any length. */
typedef struct ReachTarget {
    Vec3 wrist; /* from the shoulder, in arm lengths */
    Quat hand;  /* on the forearm */
    /* Even a natural arm strains the shoulder there, so only the elbow and the wrist are turned. */
    bool spares_shoulder;
    /* Likewise its wrist, to turn the hand as asked; so that is left straight. */
    bool spares_wrist;
} ReachTarget;

/* Gives false, and discards the case, for a place in or behind the trunk. */
bool reach_target_draw(Trial *trial, const SkinFixture *skin, const Hand *hand,
                       ReachTarget *target);
/* It asks for the place of the natural arm's hand, and for its rotation if the solver takes one. */
ReachRequest reach_target_request(const ArmFixture *arm, const ReachTarget *target);
