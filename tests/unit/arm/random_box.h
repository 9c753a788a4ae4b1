/* Boxes of any size and rotation, for the tests of clearance and the view fit. */
#pragma once

#include "base/affine.h"
#include "base/random.h"

static inline Vec3 random_point(Random *random, double low, double high)
{
    double xyz[3];
    for (int i = 0; i < 3; i++)
        xyz[i] = random_between(random, low, high);
    return vec3_from(xyz);
}

static inline Affine random_box(Random *random, double spread, double largest_half)
{
    Vec3 centre = random_point(random, -spread, spread);
    Quat rotation = quat_from_rotation_vector(random_point(random, -PI, PI));
    return affine_from_parts(centre, rotation,
                             random_point(random, largest_half / 10, largest_half));
}

static inline Affine upright_box(Vec3 centre, Vec3 half)
{
    return affine_from_parts(centre, quat_identity(), half);
}

static inline Vec3 box_corner(const Affine *box, int corner)
{
    return affine_point(box, vec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1));
}
