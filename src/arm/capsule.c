#include "arm/capsule.h"

Capsule capsule_in_box(const Affine *box)
{
    const Vec3 halves[] = {box->x, box->y, box->z};
    Vec3 longest = box->x;
    double radius_cm = INFINITY;
    for (int i = 0; i < 3; i++) {
        radius_cm = fmin(radius_cm, vec3_length(halves[i]));
        if (vec3_length(halves[i]) > vec3_length(longest))
            longest = halves[i];
    }
    Vec3 half = vec3_scale(longest, 1 - radius_cm / vec3_length(longest));
    return (Capsule){vec3_sub(box->origin, half), vec3_add(box->origin, half), radius_cm};
}

static Vec3 nearest_on_axis(const Capsule *capsule, Vec3 point_cm)
{
    Vec3 axis = vec3_sub(capsule->to_cm, capsule->from_cm);
    double square = vec3_dot(axis, axis);
    double share = square > 0 ? vec3_dot(vec3_sub(point_cm, capsule->from_cm), axis) / square : 0;
    return vec3_add_scaled(capsule->from_cm, axis, clamp(share, 0, 1));
}

/* The distance is convex along both axes. So from the point of a's that is nearest to b's endless
 * line, one step over to b and one back end at the nearest pair. */
double capsule_overlap_cm(const Capsule *a, const Capsule *b)
{
    Vec3 along_a = vec3_sub(a->to_cm, a->from_cm), along_b = vec3_sub(b->to_cm, b->from_cm);
    Vec3 across = vec3_cross(along_a, along_b);
    double square = vec3_dot(across, across);
    Vec3 between = vec3_sub(b->from_cm, a->from_cm);
    double share = square > 0 ? vec3_dot(vec3_cross(between, along_b), across) / square : 0;
    Vec3 on_b = nearest_on_axis(b, vec3_add_scaled(a->from_cm, along_a, clamp(share, 0, 1)));
    return fmax(a->radius_cm + b->radius_cm - vec3_distance(nearest_on_axis(a, on_b), on_b), 0);
}
