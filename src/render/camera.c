#include "render/camera.h"

#include <assert.h>

Camera camera_at(Vec3 eye, const Framing *framing, double half_height, double near)
{
    Camera camera = {.eye = eye, .perspective = framing->fov_deg > 0, .near = near};
    camera.forward = vec3_unit_or(framing->forward, vec3(0, 0, -1));
    Vec3 right = vec3_cross(camera.forward, vec3_unit_or(framing->up, vec3(0, 1, 0)));
    camera.right =
        vec3_length(right) > 1e-6 ? vec3_unit_or(right, right) : vec3_any_square(camera.forward);
    camera.up = vec3_cross(camera.right, camera.forward);
    camera.half_height = camera.perspective ? tan(radians(framing->fov_deg) / 2) : half_height;
    return camera;
}

/* Moves the camera to the middle of the points' box, and gives half the box's sides. */
static Vec3 centre_on(Camera *camera, const Vec3 *points, size_t count)
{
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (size_t i = 0; i < count; i++) {
        Vec3 p = camera_point(camera, points[i]);
        if (!vec3_is_finite(p))
            continue;
        low = vec3(fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z));
        high = vec3(fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z));
    }
    if (low.x > high.x)
        return vec3(0, 0, 0);
    Vec3 middle = vec3_lerp(low, high, 0.5);
    camera->eye = vec3_add_scaled(camera->eye, camera->right, middle.x);
    camera->eye = vec3_add_scaled(camera->eye, camera->up, middle.y);
    camera->eye = vec3_add_scaled(camera->eye, camera->forward, middle.z);
    return vec3_sub(high, middle);
}

Camera camera_frame(const Vec3 *points, size_t count, const Framing *framing)
{
    Camera camera = camera_at(vec3(0, 0, 0), framing, 1, 0);
    Vec3 half = centre_on(&camera, points, count);
    double radius = vec3_length(half) > 0 ? vec3_length(half) : 1;
    assert(!camera.perspective);
    double height = fmax(half.y, half.x / framing->aspect);
    camera.half_height = (1 + framing->margin) * (height > 1e-6 * radius ? height : radius);
    camera.eye = vec3_add_scaled(camera.eye, camera.forward, -4 * radius);
    camera.near = radius / 100;
    return camera;
}
