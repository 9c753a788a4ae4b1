/* By how much a subject may miss a target, on the terms that it has declared. */
#pragma once

#include "suites/arm/ask.h"

/* How far short of that request a solver may fall: it softens, or keeps its wrist straight. */
double miss_shortfall_cm(const ArmFixture *arm, const ReachRequest *request);
/* Measures how much further than `allowed_cm` the subject misses. One that declares no limits
 * is not allowed a miss that only the limits cause. */
void ask_miss_beyond(Trial *trial, const ArmFixture *arm, ReachRequest request, double allowed_cm);
/* A miss that some legal pose achieves; for the pivot, the least. */
double miss_known_cm(const ArmFixture *arm, const ReachRequest *request);
/* The miss, or the arc at the fingertip of any turn beyond the subject's accuracy. That shortfall
 * is allowed for. */
double miss_of_hand_cm(const ArmFixture *arm, const ReachRequest *request, const Reached *reached);
/* The miss within which a subject calls a target reached. */
double miss_stated_cm(const ArmFixture *arm);
/* At the very edge of the range, a subject's rounding may honestly put a target outside. */
bool miss_is_on_edge(const ArmFixture *arm, ArmEffector effector, double distance_cm);
