/* The reach solver. It keeps no state, allocates nothing, and always gives a finite, legal pose.
 * Position wins strictly: a target that any legal pose touches is hit, and the freedom left goes
 * to the nearest orientation. Any other target gets the legal pose that comes nearest to it. */
#pragma once

#include "arm/posture.h"

/* The stated accuracy. */
#define REACH_TOLERANCE_CM 0.05
#define REACH_TOLERANCE_DEG 0.1

typedef struct ReachRequest {
    ArmEffector effector;
    Vec3 target_cm; /* in arm space */
    bool has_orientation;
    Quat orientation;       /* the hand's rotation in arm space; any length but zero */
    Vec3 shoulder_shift_cm; /* as in a pose; the solver keeps it */
    /* For other solvers that take them. Zero and NULL stand for those of arm/natural.h. */
    Vec3 pole_cm;
    const Posture *start;
    bool follows; /* `start` is the answer to the request before */
} ReachRequest;

typedef struct ReachResult {
    ArmPose pose;        /* with straight fingers */
    bool reachable;      /* the position was hit, to REACH_TOLERANCE_CM */
    bool limited;        /* a limit, or the arm's length, kept the hand from what was asked */
    double error_cm;     /* effector to target */
    double distance_cm;  /* shoulder to target */
    double max_reach_cm; /* the furthest that this effector gets from the shoulder */
    /* Both 0 when no orientation was asked for. The first is between the hand's X and the one
     * asked for; the second is the turn about it that is left once the two are brought together
     * the shortest way. */
    double hand_dir_error_deg, twist_error_deg;
} ReachResult;

/* A request that is not finite gets the rest pose, unreachable, with an error of NaN. */
ReachResult arm_reach(const ArmRig *rig, const ReachRequest *request);

/* The hand's rotation for a direction and a twist about it: Rz(yaw) Ry(-pitch) Rx(-twist), with
 * yaw 0 when vertical. On either side, twist 0 is palm down and 90 is thumb up. */
Quat reach_orientation(ArmSide side, Vec3 direction, double twist_deg);
