/* The controller as the properties drive it: arm/controller.h, through a table so that a test can
 * swap one function for a faulty one. Only the built-in core offers it. */
#pragma once

#include "arm/controller.h"

typedef struct ControllerOperations {
    ArmController (*make)(const ArmRig *rig, const ArmMount *mount);
    unsigned (*tick)(ArmController *arm, double step_s);
    void (*set_mount)(ArmController *arm, const ArmMount *mount);
    void (*set_mode)(ArmController *arm, ArmMode mode);
    bool (*set_pose)(ArmController *arm, ArmPoseName name);
    bool (*set_curl)(ArmController *arm, ArmFinger finger, double curl);
    bool (*reach)(ArmController *arm, const ReachRequest *request, ReachResult *result);
    bool (*reach_world)(ArmController *arm, ArmEffector effector, Vec3 target_m,
                        const Quat *orientation, ReachResult *result);
    bool (*jack_start)(ArmController *arm, const ArmPort *port);
    bool (*jack_abort)(ArmController *arm);
    void (*place)(const ArmController *arm, ArmPlacement *placement);
} ControllerOperations;
