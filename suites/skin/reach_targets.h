/* Where a solver is asked to put a body's hand: wherever a person's arm goes with ease. */
#pragma once

#include "suites/skin/reach.h"

/* For a right arm of any length. */
typedef struct ReachTarget {
    Vec3 wrist; /* from the shoulder, in arm lengths */
    Quat hand;  /* on the forearm */
} ReachTarget;

/* Gives false, and discards the case, for a place that does not count. */
bool reach_target_draw(Trial *trial, const SkinFixture *skin, const Hand *hand,
                       ReachTarget *target);
/* It asks for the place of the natural arm's hand, and for its rotation if the solver takes one. */
ReachRequest reach_target_request(const ArmFixture *arm, const ReachTarget *target);
