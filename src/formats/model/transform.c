#include "formats/model/model.h"

/* An axis of zero scale has no direction, so it takes one square to the others. */
static Quat rotation_of(const Affine *matrix, double x_sign)
{
    Vec3 axes[3] = {vec3_scale(matrix->x, x_sign), matrix->y, matrix->z};
    int first = 0;
    for (int i = 1; i < 3; i++)
        if (vec3_length(axes[i]) > vec3_length(axes[first]))
            first = i;
    Vec3 *a = &axes[first], *b = &axes[(first + 1) % 3], *c = &axes[(first + 2) % 3];
    *a = vec3_unit_or(*a, vec3(1, 0, 0));
    *b = vec3_unit_or(vec3_reject(*b, *a), vec3_unit_or(vec3_cross(*c, *a), vec3_any_square(*a)));
    *c = vec3_cross(*a, *b);
    return quat_from_axes(axes[0], axes[1], axes[2]);
}

static bool is_same_axis(Vec3 a, Vec3 b)
{
    return vec3_distance(a, b) <= MATRIX_TOLERANCE * vec3_length(a);
}

Transform transform_of_affine(const Affine *matrix)
{
    double x_sign = affine_determinant(matrix) < 0 ? -1 : 1;
    Vec3 scale = {x_sign * vec3_length(matrix->x), vec3_length(matrix->y), vec3_length(matrix->z)};
    return (Transform){matrix->origin, rotation_of(matrix, x_sign), scale};
}

bool transform_holds(const Transform *transform, const Affine *matrix)
{
    Affine rebuilt = transform_to_affine(transform);
    return is_same_axis(matrix->x, rebuilt.x) && is_same_axis(matrix->y, rebuilt.y) &&
           is_same_axis(matrix->z, rebuilt.z);
}

bool transform_is_finite(const Transform *transform)
{
    return vec3_is_finite(transform->translation) && vec3_is_finite(transform->scale) &&
           quat_is_usable(transform->rotation);
}
