/* The properties that pose a body's arms as an outside solver answers. */
#pragma once

#include "suites/arm/suite.h"
#include "suites/skin/fixture.h"

/* The solver, as one body's checks ask it. */
typedef struct Reacher {
    const char *skip;  /* why it cannot be asked; then the rest is unset */
    ArmFixture *arm;   /* with the arm that it was offered, unless it declares its own */
    ArmFixture *usual; /* the same with the run's rig, if that differs; or NULL */
    Subject *own;      /* what was started for this body, or NULL if it shares the run's */
    double timeout_s;
    bool is_library;
} Reacher;

/* The first hand of that side that a solver can move, or of either for none; or NULL. */
const Hand *reach_hand(const Character *character, HandSide side);

/* Sets `local`: at rest, but for that side's arms, of which a file with several skeletons has many.
 */
void reach_pose_arms(const Character *character, HandSide side, const ArmRig *rig,
                     const Posture *posture, bool spares_shoulder, Posed *posed);

/* For a check of the occasion IN_REACH, on a body that has a `reacher`. */
void fit_to_reacher(const SkinFixture *skin, Check *check);
void run_reach(const Check *check, Trial *trial);
