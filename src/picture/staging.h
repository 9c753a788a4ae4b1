/* The scene round a controller's arm. It points into itself and the controller: do not copy it. */
#pragma once

#include "arm/controller.h"
#include "picture/arm_picture.h"

typedef struct Staging {
    Scene scene;
    SceneEye eye;
    SceneWall wall;
} Staging;

/* With the mount's eye and the world's up; and with a wall round `port`, unless it is NULL. */
void stage_arm(Staging *staging, const ArmController *arm, const ArmPort *port);
