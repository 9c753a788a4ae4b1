#include "arm/view.h"

#include "base/inline.h"

/* Each cut adds at most one corner to a convex polygon; the rest is room for rounding. */
enum { SIDE_COUNT = 4, MAX_CORNERS = 4 << SIDE_COUNT };

typedef struct Polygon {
    Vec3 corners[MAX_CORNERS];
    int count;
} Polygon;

/* The planes through the eye and the screen's edges, by their inward normals. */
static void screen_sides(const ArmView *view, Vec3 sides[SIDE_COUNT])
{
    double width = tan(radians(view->fov_deg / 2));
    double height = width * view->aspect[1] / view->aspect[0];
    sides[0] = vec3(height, 0, 1);
    sides[1] = vec3(height, 0, -1);
    sides[2] = vec3(width, 1, 0);
    sides[3] = vec3(width, -1, 0);
}

static void cut(const Polygon *whole, Vec3 inward, Polygon *kept)
{
    kept->count = 0;
    for (int i = 0; i < whole->count; i++) {
        Vec3 a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        double a_in = vec3_dot(a, inward), b_in = vec3_dot(b, inward);
        if (a_in >= 0)
            kept->corners[kept->count++] = a;
        if ((a_in >= 0) != (b_in >= 0))
            kept->corners[kept->count++] = vec3_lerp(a, b, a_in / (a_in - b_in));
    }
}

static double face_nearest_cm(const Vec3 sides[SIDE_COUNT], Vec3 centre, Vec3 u, Vec3 v)
{
    static const double signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    Polygon polygons[2];
    polygons[0].count = 4;
    for (int i = 0; i < 4; i++)
        polygons[0].corners[i] =
            vec3_add_scaled(vec3_add_scaled(centre, u, signs[i][0]), v, signs[i][1]);
    for (int side = 0; side < SIDE_COUNT; side++)
        cut(&polygons[side % 2], sides[side], &polygons[1 - side % 2]);
    const Polygon *seen = &polygons[SIDE_COUNT % 2];
    double nearest_cm = INFINITY;
    for (int i = 0; i < seen->count; i++)
        nearest_cm = fmin(nearest_cm, seen->corners[i].x);
    return nearest_cm;
}

/* What is on screen is convex, so its nearest point is one of its corners. Each of those is on a
 * face of the box, or is the eye itself. */
INLINE_CALLEES static double box_nearest_cm(const Vec3 sides[SIDE_COUNT], const Affine *box)
{
    if (!box_is_finite(box))
        return NAN;
    bool whole = true;
    for (int side = 0; side < SIDE_COUNT; side++) {
        double inside = vec3_dot(box->origin, sides[side]), extent = box_extent(box, sides[side]);
        if (inside < -extent)
            return INFINITY;
        whole = whole && inside >= extent;
    }
    if (whole)
        return box->origin.x - box_extent(box, vec3(1, 0, 0));
    Vec3 eye = affine_inverse(box).origin;
    if (fabs(eye.x) <= 1 && fabs(eye.y) <= 1 && fabs(eye.z) <= 1)
        return 0;
    const Vec3 axes[] = {box->x, box->y, box->z};
    double nearest_cm = INFINITY;
    for (int face = 0; face < 6; face++) {
        Vec3 centre = vec3_add_scaled(box->origin, axes[face % 3], face < 3 ? -1 : 1);
        nearest_cm = fmin(
            nearest_cm, face_nearest_cm(sides, centre, axes[(face + 1) % 3], axes[(face + 2) % 3]));
    }
    return nearest_cm;
}

ArmViewFit arm_view_fit(const ArmRig *rig, const Affine boxes[ARM_PART_COUNT], double scale)
{
    Vec3 sides[SIDE_COUNT];
    screen_sides(&rig->view, sides);
    ArmViewFit fit = {.furthest_cm = -INFINITY, .nearest_cm = INFINITY};
    for (ArmPartId part = ARM_UPPER_ARM; part < ARM_PART_COUNT; part++) {
        Affine box = boxes[part];
        box.origin = arm_view_point(rig, box.origin, 1);
        double nearest_cm = scale * box_nearest_cm(sides, &box);
        double furthest_cm = scale * (box.origin.x + box_extent(&box, vec3(1, 0, 0)));
        if (isnan(nearest_cm))
            return (ArmViewFit){NAN, NAN, part, part, 1};
        fit.parts_on_screen += isfinite(nearest_cm);
        if (nearest_cm < fit.nearest_cm) {
            fit.nearest_cm = nearest_cm;
            fit.nearest_part = part;
        }
        if (furthest_cm > fit.furthest_cm) {
            fit.furthest_cm = furthest_cm;
            fit.furthest_part = part;
        }
    }
    return fit;
}
