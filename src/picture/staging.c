#include "picture/staging.h"

#include "arm/view.h"

void stage_arm(Staging *staging, const ArmController *arm, const ArmPort *port)
{
    const ArmMount *mount = &arm->mount;
    const ArmView *view = &arm->rig.view;
    staging->eye = (SceneEye){arm_mount_eye_cm(mount), view->fov_deg, view->near_cm,
                              arm_view_scale(&arm->rig, arm->jack.active)};
    staging->scene = (Scene){.rig = &arm->rig,
                             .pose = arm->pose,
                             .up = arm_direction_from_world(mount, vec3(0, 0, 1)),
                             .eye = &staging->eye};
    if (!port)
        return;
    staging->wall =
        (SceneWall){arm_point_from_world_cm(mount, port->socket_m),
                    arm_direction_from_world(mount, vec3_scale(port->inward, -1)), true};
    staging->scene.wall = &staging->wall;
}
