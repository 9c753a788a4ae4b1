#include "solver/axes.h"

const char *const axes_names[AXES_COUNT] = {"unreal", "unity", "godot", "gltf"};

enum { CM_PER_M = 100 };

/* Those in metres. Right is along X in each, and up is +Y. */
static const struct {
    double right, forward; /* the signs of X and of Z */
} signs[AXES_COUNT] = {[AXES_UNITY] = {1, 1}, [AXES_GODOT] = {1, -1}, [AXES_GLTF] = {-1, 1}};

static Vec3 sent(Axes axes, Vec3 v)
{
    return vec3(signs[axes].right * v.y, v.z, signs[axes].forward * v.x);
}

static Vec3 taken(Axes axes, Vec3 v)
{
    return vec3(signs[axes].forward * v.z, signs[axes].right * v.x, v.y);
}

/* In axes of the other hand, a turn about the same line has the other sign. */
static Quat with_axis(Axes axes, Vec3 axis, double w)
{
    axis = vec3_scale(axis, signs[axes].right * signs[axes].forward);
    return (Quat){axis.x, axis.y, axis.z, w};
}

Vec3 axes_send_point(Axes axes, Vec3 point_cm)
{
    Vec3 v = sent(axes, point_cm);
    return axes == AXES_UNREAL ? point_cm : vec3(v.x / CM_PER_M, v.y / CM_PER_M, v.z / CM_PER_M);
}

Vec3 axes_take_point(Axes axes, Vec3 point)
{
    return axes == AXES_UNREAL ? point : vec3_scale(taken(axes, point), CM_PER_M);
}

Quat axes_send_rotation(Axes axes, Quat rotation)
{
    return axes == AXES_UNREAL ? rotation
                               : with_axis(axes, sent(axes, quat_vector(rotation)), rotation.w);
}

void axes_send_rotations(Axes axes, Quat rotations[ARM_BONE_COUNT])
{
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++)
        rotations[bone] = axes_send_rotation(axes, rotations[bone]);
}

void axes_take_rotations(Axes axes, Quat rotations[ARM_BONE_COUNT])
{
    for (int bone = 0; axes != AXES_UNREAL && bone < ARM_BONE_COUNT; bone++)
        rotations[bone] =
            with_axis(axes, taken(axes, quat_vector(rotations[bone])), rotations[bone].w);
}
