/* The arm as an animator would leave it, which gives a solver its pole and its start pose. Places
 * are in arm space, from the shoulder. */
#pragma once

#include "arm/reach.h"

/* Where the elbow points: down and a little outward for a hand ahead, and carried from there by the
 * shortest turn, so back for a hand that hangs. It is singular only straight behind. */
Vec3 natural_bend(ArmSide side, Vec3 hand_cm);
/* A pole for an elbow that points along the unit vector `bend`. */
Vec3 natural_pole_cm(const ArmRig *rig, Vec3 hand_cm, Vec3 bend);
/* The request's own pole, or else the natural one. */
Vec3 natural_pole_for(const ArmRig *rig, const ReachRequest *request);
/* The pivot as near to `hand_cm` as the bones allow, whatever the limits, with a straight wrist.
 * `bend` is a unit vector square to the line there. */
Posture natural_posture(const ArmRig *rig, Vec3 hand_cm, Vec3 bend);
/* The upper arm hangs and the forearm points ahead. Many solvers flip where the target is in line
 * with the start's upper arm, so that line stays well clear of the places ahead. */
Posture natural_start(const ArmRig *rig);
