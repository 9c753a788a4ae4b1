/* Whether real poses stay within the ranges that a proof speaks of, and ranges that hold them.
 * Each pose is linear in the nodes. */
#pragma once

#include "skin/pose/motion.h"

/* How far some poses leave the character's ranges. Starts as {0}. */
typedef struct Excess {
    double by_deg; /* the most; 0 when they stay within rounding of them */
    const Joint *joint;
    JointAxis axis;
    double angle_deg;
    bool fits_no_range; /* a node that the joints move slides or scales, or turns and is no joint */
} Excess;

/* Adds the pose to `excess`, and widens `wide`, by whole degrees, to hold it. */
void cover_pose(const Character *character, const Transform *local, Excess *excess,
                JointRanges *wide);
/* The same for each of the clip's samples. */
void cover_motion(const Character *character, const Motion *motion, Excess *excess,
                  JointRanges *wide);
