/* Carries the rotations of a solver's three bones over to a character's arm.
 *
 * They come in the space of a right arm: X forward of the chest, Y outward and Z up, so a left arm
 * moves as its mirror image. At the identity a bone lies along X, the elbow bends toward Z, and the
 * wrist is straight. The upper arm and the forearm then point as the solver's do, however the body
 * rests and whatever its bones' axes and lengths. The hinge and the straight wrist are those of the
 * bind pose, where the skin has no twist. */
#pragma once

#include "skin/character/character.h"

/* Each in that space, and not in its parent's. */
typedef struct BoneTurns {
    Quat upper, forearm, hand;
} BoneTurns;

/* Whether it hangs from an elbow and a shoulder. */
static inline bool hand_has_whole_arm(const Hand *hand)
{
    return hand->arm.shoulder != NO_JOINT && hand->arm.elbow != NO_JOINT;
}

/* The rest are for such a hand. This maps that space, in centimetres, to the world. */
Affine arm_drive_space(const Character *character, const Hand *hand);
/* From the shoulder to the elbow, and on to the wrist. */
Vec3 arm_drive_upper_cm(const Character *character, const Hand *hand);
Vec3 arm_drive_lower_cm(const Character *character, const Hand *hand);

/* Sets the shoulder, the elbow and the wrist. Twist bones are left to follow them. */
void arm_drive_apply(const Character *character, const Hand *hand, const BoneTurns *turns,
                     Transform *local);
/* The way that the forearm points in a pose, were the upper arm at the identity. */
Vec3 arm_drive_forearm(const Character *character, const Hand *hand, const Transform *local);
