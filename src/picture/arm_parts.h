/* What stands in a picture of an arm. */
#pragma once

#include "picture/arm_picture.h"
#include "picture/solids.h"

/* The boxes, and a pin in each joint. */
void scene_draw_arm(View *view, const ArmRig *rig, const ArmPlacement *placement);
void scene_draw_target(View *view, const ReachRequest *target, Vec3 effector_cm);
/* Here `size` is the rig's arm_scene_scale. */
void scene_draw_wall(View *view, const SceneWall *wall, Vec3 up, double size);

enum { SCENE_FIGURE_BOXES = 3 };

/* A head and neck that turn with the eye, and an upright trunk at the shoulders. */
void scene_figure(Vec3 eye_cm, Vec3 up, double size, ArmPlacedBox boxes[SCENE_FIGURE_BOXES]);
/* For an orthographic view. It is only a backdrop, and never hides the arm. */
void scene_draw_figure(View *view, Vec3 eye_cm, Vec3 up, double size);

/* The rotation that takes +X to the unit vector `forward`, and +Z as near to `up` as it can. */
Quat scene_facing(Vec3 forward, Vec3 up);
/* +X, brought level. */
Vec3 scene_level_forward(Vec3 up);
/* An arm that is known by two points alone. */
void scene_draw_bones(View *view, Vec3 elbow_cm, Vec3 hand_cm, double radius_cm);
