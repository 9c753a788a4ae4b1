/* Calls to the subject from a property. Each explains the exchange.
 *
 * A subject that has no answer fails the case and ends it there, as a fatal assertion ends a unit
 * test. So a property holds no allocation across a call, unless that is a try_ one. */
#pragma once

#include "suites/arm/suite.h"

/* For a property's `lack`: two points do not show a bone's roll. */
const char *lacks_frames(const ArmFixture *arm);

/* An answer, and what the judge makes of it. */
typedef struct Reached {
    ReachAnswer answer;
    JudgedArm arm; /* from two points, the hand has a place but no rotation */
    Vec3 effector_cm;
    double miss_cm;
    /* 0 when no orientation was asked for. The turn is the whole angle between the two. */
    double direction_miss_deg, twist_miss_deg, turn_miss_deg;
} Reached;

/* The subject's placement, in the judge's terms. */
typedef struct Placed {
    Affine parts[ARM_PART_COUNT];
    Affine boxes[ARM_PART_COUNT]; /* each maps the cube from -1 to 1 onto its box */
    Vec3 tip_cm[ARM_FINGER_COUNT];
} Placed;

/* Runs one case of the property, until it returns or is ended. */
void run_property(Trial *trial, const ArmFixture *arm, const ArmProperty *definition);
/* For a case that has failed and cannot go on. */
_Noreturn void end_case(void);

/* Any operation, with no explanation. The others are this, in the terms that properties share. */
void ask(Trial *trial, const ArmFixture *arm, const Operation *operation, const void *request,
         void *answer);
/* The same, but gives false in place of ending the case. */
bool try_ask(Trial *trial, const ArmFixture *arm, const Operation *operation, const void *request,
             void *answer);

Reached ask_reach(Trial *trial, const ArmFixture *arm, ReachRequest request);
/* Adds nothing to the explanation, for a property that asks many times. */
Reached ask_reach_quietly(Trial *trial, const ArmFixture *arm, ReachRequest request);
/* The same, but gives false in place of ending the case; for other suites. */
bool try_reach(Trial *trial, const ArmFixture *arm, ReachRequest request, Reached *reached);
/* What the judge makes of an answer. It fails nothing. */
Reached reached_of(const ArmFixture *arm, const ReachRequest *request, const ReachAnswer *answer);
/* Fails the case for a quaternion that an engine would make a wrong matrix of. */
void expect_unit_rotations(Trial *trial, const Quat rotations[ARM_BONE_COUNT]);
/* Where an answer puts the arm, in whichever form a subject with those abilities gives it. */
JudgedArm answered_arm(const ArmRig *rig, unsigned abilities, const ReachAnswer *answer);
/* The answer in every form. Two points get the roll of a hinged elbow, and a straight wrist. */
Posture reached_posture(const ArmFixture *arm, const Reached *reached);
/* The frames of its three bones in arm space, each at its pivot. */
void reached_bones(const ArmFixture *arm, const Reached *reached, Affine bones[ARM_BONE_COUNT]);
Placed ask_forward(Trial *trial, const ArmFixture *arm, ArmSide side, ArmPose pose);
Posture ask_blend(Trial *trial, const ArmFixture *arm, const BlendRequest *request);
Posture ask_blend_quietly(Trial *trial, const ArmFixture *arm, const BlendRequest *request);
ArmPose ask_recipe(Trial *trial, const ArmFixture *arm, const ArmRecipe *recipe);
ArmPose ask_named_pose(Trial *trial, const ArmFixture *arm, ArmPoseName name);
