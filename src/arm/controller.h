/* What a game ticks: one arm's pose, blend, jack-in and mount, as a plain value. Read the fields
 * freely, and change them through these functions.
 *
 * A request starts a blend from where the arm is. It is refused (false, and nothing changes) during
 * a jack-in, while the character is seated, and when its numbers are not finite. */
#pragma once

#include "arm/blend.h"
#include "arm/jack.h"
#include "arm/kinematics.h"

typedef enum ArmMode { ARM_ON_FOOT, ARM_SWIMMING, ARM_SEATED, ARM_MODE_COUNT } ArmMode;
extern const char *const arm_mode_names[ARM_MODE_COUNT];

/* Bits: one long tick can pass both. */
enum { ARM_EVENT_PLUGGED = 1, ARM_EVENT_FINISHED = 2 };

typedef struct ArmJackIn {
    bool active;
    double time_s; /* this and `state` keep their last values once it is over */
    JackState state;
    ArmPort port;
    ArmPose from, home;
} ArmJackIn;

typedef struct ArmController {
    ArmRig rig; /* on the mount's side */
    ArmMount mount;
    ArmMode mode;
    ArmPose pose;      /* now */
    ArmPoseName named; /* the last named pose; a jack-in returns to it */
    bool custom;       /* a curl, a reach or joints have been set since */
    ArmBlend blend;
    ArmJackIn jack;
} ArmController;

/* On foot, at rest in the idle pose. */
ArmController arm_controller(const ArmRig *rig, const ArmMount *mount);

/* Gives the events that this step passed. A negative or NaN step is ignored. */
unsigned arm_controller_tick(ArmController *arm, double step_s);
/* Ends the blend at once. */
void arm_controller_settle(ArmController *arm);
/* The blend under way, if any, takes this long from where the arm is. Zero snaps. */
void arm_controller_retime(ArmController *arm, double duration_s);
/* A jack-in follows at once, so this may come before or after a frame's tick. */
void arm_controller_set_mount(ArmController *arm, const ArmMount *mount);
/* Sitting down ends a jack-in and hides the arm, and getting up shows idle. Between walking and
 * swimming the pose stays. */
void arm_controller_set_mode(ArmController *arm, ArmMode mode);

/* Asking again for a pose does not restart its blend. */
bool arm_controller_set_pose(ArmController *arm, ArmPoseName name);
/* Held to the limits. */
bool arm_controller_set_joints(ArmController *arm, const ArmPose *pose);
/* Held within 0 to 1. The other joints keep heading where they were. */
bool arm_controller_set_curl(ArmController *arm, ArmFinger finger, double curl);
/* The curls stay. A target out of range is taken, and `result` (unless NULL) says how it went. */
bool arm_controller_reach(ArmController *arm, const ReachRequest *request, ReachResult *result);
/* The same in the world, as the mount is now. `orientation` may be NULL. */
bool arm_controller_reach_world(ArmController *arm, ArmEffector effector, Vec3 target_m,
                                const Quat *orientation, ReachResult *result);

/* It may start mid-blend. A port out of range is taken too: `jack.state` says how far the fingertip
 * falls short. */
bool arm_controller_jack_start(ArmController *arm, const ArmPort *port);
/* Blends back to the named pose, with no event. False when there is no jack-in. */
bool arm_controller_jack_abort(ArmController *arm);

/* The parts, in arm space. */
void arm_controller_place(const ArmController *arm, ArmPlacement *placement);
Vec3 arm_controller_effector_world_m(const ArmController *arm, ArmEffector effector);
