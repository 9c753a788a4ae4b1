/* The character that carries an arm, for the controller's properties, in the judge's matrices. */
#pragma once

#include "solver/controller_operations.h"
#include "suites/arm/jack_case.h"

/* The subject's controller, and the functions that drive it. */
typedef struct Driven {
    const ControllerOperations *calls;
    ArmController arm;
} Driven;

/* On either side, anywhere within 100 m, and turned any way. */
ArmMount draw_mount(Trial *trial, const ArmRig *rig);
/* A frame of a right arm's space, in the world and on the mount's side; the origin is in cm. */
Affine judge_in_world(const ArmMount *mount, const Affine *frame);
/* The reference scene's port, carried along with the mount. */
ArmPort port_before(const ArmRig *rig, const ArmMount *mount);

Driven drive_new(const ArmFixture *arm, const ArmMount *mount);
