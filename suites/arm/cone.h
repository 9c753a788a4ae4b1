/* The working cone, where a game keeps a hand: within 60 degrees of +X, from 30% to 95% of full
 * reach. Every solver has a singular place somewhere, but it must not be here. */
#pragma once

#include "suites/arm/ask.h"

#define WORKING_CONE_DEG 60.0

/* A flat patch of such a cone. Its coordinates are the swing toward +Y and toward +Z, within the
 * unit disc, and the depth from -1 (nearest) to 1, so that the whole cone is a cylinder. */
typedef struct Patch {
    double cone_deg;
    Vec3 centre, across, along; /* the last two reach the patch's edge */
    bool is_oriented;
    double twist_deg; /* of the hand at the cone's edge, if so */
} Patch;

bool cone_holds(const ArmFixture *arm, Vec3 point_cm);
/* The pivot's place anywhere in the working cone. */
Vec3 draw_in_cone(Trial *trial, const ArmFixture *arm);
/* Whether to ask for the hand's rotation too, where that leaves the elbow to the solver. */
bool draw_is_oriented(Trial *trial, const ArmFixture *arm);
Patch draw_patch(Trial *trial, const ArmFixture *arm, double cone_deg);
/* The place at `u` across and `v` along it. */
Vec3 patch_place(const Patch *patch, double u, double v);
/* Whether no declared limit has a say in where the elbow points, with the pivot there. */
bool cone_is_free(const ArmFixture *arm, Vec3 pivot_cm);
/* Asks the subject's first effector for where it is in that posture. */
ReachRequest cone_request(const ArmFixture *arm, const Posture *posture, bool oriented);

/* A request in the cone, and the arm that answered it. */
typedef struct Stop {
    Vec3 pivot_cm; /* where it was meant to be */
    ReachRequest request;
    Reached reached;
    Affine bones[ARM_BONE_COUNT];
    Posture start;
    bool has_start;
} Stop;

/* At that place of the patch, or at the nearest in its cone. */
Stop stop_in_patch(const ArmFixture *arm, const Patch *patch, double u, double v);
/* On the patch's circle, drawn toward the cone's middle until all of it is inside. */
Stop stop_on_loop(const ArmFixture *arm, const Patch *patch, double laps);
/* Makes it start from the answer at `last`, or with NULL from the natural arm at the stop. */
void stop_start_from(const ArmFixture *arm, Stop *stop, const Stop *last);
/* An arm that is not finite ends the case. */
void stop_ask(Trial *trial, const ArmFixture *arm, Stop *stop);
void stop_explain(Trial *trial, const ArmFixture *arm, const Stop *stop);
