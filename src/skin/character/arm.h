/* The joints between a hand and the trunk. */
#pragma once

#include "skin/character/hand.h"

/* The nodes of one arm, or NO_NODE for what it lacks. */
typedef struct ArmNodes {
    int trunk, collarbone, shoulder, elbow;
    int forearm; /* a twist bone between the elbow and the wrist */
} ArmNodes;

/* Fills in each hand's `arm`, and gives the arms' joints as a new array, to be listed straight
 * after the hands' own. In a hand that lacks a wrist, joints[0] becomes the elbow. O(nodes +
 * hands). */
Joint *arms_find(const Body *body, const Skeleton *skeleton, HandList *hands, size_t *count);

/* For an arm that has a shoulder. The other arm's may be NO_NODE. */
Bearings arm_chest(const ArmNodes *arm, int other_shoulder, const Hand *hand, const Body *body,
                   const Skeleton *skeleton);
/* The axis about which an elbow bends, from its bones' unit directions. All are in the world. */
Vec3 arm_hinge(const Bearings *bearings, Vec3 upper, Vec3 forearm);
/* Sets the axes of an arm's joint, and how far it rests from neutral. */
void arm_measure_joint(Joint *joint, const ArmNodes *arm, const Hand *hand, const Body *body,
                       const Skeleton *skeleton);
