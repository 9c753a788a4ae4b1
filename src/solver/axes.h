/* Between arm space and an engine's axes and unit, for a character that faces the engine's
 * forward. */
#pragma once

#include "arm/posture.h"

/* In the order of the public header. Unreal's are arm space. */
typedef enum Axes { AXES_UNREAL, AXES_UNITY, AXES_GODOT, AXES_GLTF, AXES_COUNT } Axes;

extern const char *const axes_names[AXES_COUNT];

Vec3 axes_send_point(Axes axes, Vec3 point_cm);
Vec3 axes_take_point(Axes axes, Vec3 point);
Quat axes_send_rotation(Axes axes, Quat rotation);
/* Each converts the three bones' in place. */
void axes_send_rotations(Axes axes, Quat rotations[ARM_BONE_COUNT]);
void axes_take_rotations(Axes axes, Quat rotations[ARM_BONE_COUNT]);
