/* Inputs for the arm's properties. All follow from the rig, and none discards. */
#pragma once

#include "suites/arm/suite.h"

double draw_within(Trial *trial, const char *name, ArmRange range);
/* The shoulder, elbow and wrist anywhere within their limits; straight fingers and no shift. */
ArmPose draw_legal_arm(Trial *trial, const ArmRig *rig);
/* The same with curls and a shift, and with its draws named "scope.joint" unless that is NULL. */
ArmPose draw_legal_pose(Trial *trial, const ArmRig *rig, const char *scope);
/* A unit vector at most `cone_deg` from +X. */
Vec3 draw_direction(Trial *trial, double cone_deg);
/* Any rotation, evenly. */
Quat draw_orientation(Trial *trial);
/* One that the subject reaches with. */
ArmEffector draw_effector(Trial *trial, const ArmFixture *arm);
ArmPoseName draw_pose_name(Trial *trial, const char *label);
/* For a property with a fixed case for each of the first `count` names. */
ArmPoseName fixed_pose_name(Trial *trial, int count);
/* A point in the cube of that half-width about the shoulder. */
Vec3 draw_point(Trial *trial, double half_width_cm);

ReachRequest position_request(ArmEffector effector, Vec3 target_cm);
/* Asks for where `pose` has the effector, and for its orientation if `oriented`. */
ReachRequest request_at(const ArmRig *rig, const ArmPose *pose, ArmEffector effector,
                        bool oriented);
/* The same for a subject, with the pose's own pole if it takes one. */
ReachRequest request_for(const ArmFixture *arm, const ArmPose *pose, ArmEffector effector,
                         bool oriented);
/* What a legal pose reaches, in position and orientation. */
ReachRequest draw_oriented_request(Trial *trial, const ArmFixture *arm);
/* A position where formulas break down: zero distance, a few ulps from either end of the range,
 * or on an axis. */
ReachRequest draw_singular_position(Trial *trial, const ArmFixture *arm);
/* Anything that the subject takes: in range or not, possible or not, singular or not. */
ReachRequest draw_any_request(Trial *trial, const ArmFixture *arm);
