/* Cameras for right-handed scenes, in the scene's own unit of length. */
#pragma once

#include <stddef.h>

#include "base/vec.h"

typedef struct Camera {
    Vec3 eye;
    Vec3 right, up, forward; /* orthonormal */
    bool perspective;
    double half_height; /* of the picture; in perspective, at distance 1 */
    double near;        /* anything less far ahead is cut away; positive in perspective */
} Camera;

typedef struct Framing {
    Vec3 forward, up; /* of any length; `up` need only be roughly so */
    double aspect;    /* the picture's width over its height */
    double fov_deg;   /* from top to bottom, under 180; 0 for an orthographic camera */
    double margin;    /* room to leave round the points, as a part of their extent */
} Framing;

/* A camera at `eye`. `half_height` serves only when it is orthographic. */
Camera camera_at(Vec3 eye, const Framing *framing, double half_height, double near);
/* The orthographic camera that just holds the points. Those that are not finite are left out. */
Camera camera_frame(const Vec3 *points, size_t count, const Framing *framing);

/* A direction's parts to the right, upward and ahead. */
static inline Vec3 camera_vector(const Camera *camera, Vec3 v)
{
    return vec3(vec3_dot(v, camera->right), vec3_dot(v, camera->up), vec3_dot(v, camera->forward));
}

static inline Vec3 camera_point(const Camera *camera, Vec3 point)
{
    return camera_vector(camera, vec3_sub(point, camera->eye));
}
