/* How near one pose takes each joint to what no joint does. */
#pragma once

#include "skin/faults/limbs.h"

/* Animators' rigs put an arm's roll in any of its bones, so their poses get the benefit of a doubt.
 * A solver's bones have known axes. */
typedef enum Poser { BY_ANIMATOR, BY_SOLVER } Poser;

typedef struct Excess {
    double share; /* of the limit */
    double angle_deg, limit_deg;
    const char *way; /* such as "bends backwards" */
    double harm_cm;
} Excess;

/* How far the joint is turned against the character's `joint_limits`. Any share under `least` may
 * be given as 0. */
Excess joint_excess(const Limbs *limbs, const Limb *limb, const Joint *joint,
                    const Transform *local, Poser poser, double least);
