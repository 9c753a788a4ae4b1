#include <criterion/criterion.h>

#include "arm/view.h"
#include "tests/unit/arm/random_box.h"

/* Of one box in eye space. */
static double nearest_cm(const ArmView *view, const Affine *box)
{
    ArmRig rig = {.view = *view};
    rig.view.shoulder_cm = vec3(0, 0, 0);
    Affine boxes[ARM_PART_COUNT];
    for (int part = 0; part < ARM_PART_COUNT; part++)
        boxes[part] = *box;
    return arm_view_fit(&rig, boxes, 1).nearest_cm;
}

/* The least depth at which rays through a grid on the screen, widened by `margin` cells, hit. */
static double cast_rays(const ArmView *view, const Affine *box, int margin)
{
    enum { CELLS = 30 }; /* from the middle to an edge */
    double width = tan(radians(view->fov_deg / 2));
    double height = width * view->aspect[1] / view->aspect[0], nearest = INFINITY;
    Affine into_box = affine_inverse(box);
    const double eye[] = {into_box.origin.x, into_box.origin.y, into_box.origin.z};
    for (int row = -CELLS - margin; row <= CELLS + margin; row++)
        for (int column = -CELLS - margin; column <= CELLS + margin; column++) {
            Vec3 ray =
                affine_vector(&into_box, vec3(1, width * column / CELLS, height * row / CELLS));
            const double way[] = {ray.x, ray.y, ray.z};
            double first = 0, last = INFINITY;
            for (int i = 0; i < 3; i++) {
                double low = (-1 - eye[i]) / way[i], high = (1 - eye[i]) / way[i];
                first = fmax(first, fmin(low, high));
                last = fmin(last, fmax(low, high));
            }
            if (first <= last)
                nearest = fmin(nearest, first);
        }
    return nearest;
}

Test(arm_view, nearest_depth_agrees_with_ray_casting)
{
    ArmView view = arm_rig_default().view;
    int seen = 0, close = 0, unseen = 0;
    for (int i = 0; i < 1000; i++) {
        Random random = random_stream(3, i);
        view.fov_deg = random_between(&random, 40, 100);
        view.aspect[1] = random_between(&random, 6, 20);
        Affine box = random_box(&random, 20, 15);
        double exact = nearest_cm(&view, &box), cast = cast_rays(&view, &box, 0);
        cr_assert_leq(exact, cast + 1e-9);
        unseen += isinf(exact) != 0;
        if (isinf(exact))
            continue;
        /* A sliver on the screen's edge can fall between the rays, but not between wider ones. */
        cr_assert_leq(cast_rays(&view, &box, 3), exact + 1.5);
        seen++;
        close += cast - exact < 0.5;
    }
    cr_expect(seen > 200 && unseen > 200 && close > 0.9 * seen, "%d %d %d", seen, close, unseen);
}

Test(arm_view, finds_what_corners_miss)
{
    ArmView view = arm_rig_default().view;
    Affine bar = upright_box(vec3(8, 0, 0), vec3(1, 50, 1));
    Affine sheet = upright_box(vec3(8, 0, 0), vec3(1, 50, 50));
    Affine about_eye = upright_box(vec3(1, 0, 0), vec3(2, 2, 2));
    Affine behind = upright_box(vec3(-8, 0, 0), vec3(1, 50, 50));
    cr_expect_float_eq(nearest_cm(&view, &bar), 7, 1e-12);
    cr_expect_float_eq(nearest_cm(&view, &sheet), 7, 1e-12);
    cr_expect_eq(nearest_cm(&view, &about_eye), 0);
    cr_expect(isinf(nearest_cm(&view, &behind)));
    /* A floor 10 cm down, and a wall 10 cm to the left, come on screen at its edges. */
    Affine floor = upright_box(vec3(0, 0, -11), vec3(99, 99, 1));
    Affine wall = upright_box(vec3(0, -11, 0), vec3(99, 1, 99));
    cr_expect_float_eq(nearest_cm(&view, &floor), 24.4690, 1e-4);
    cr_expect_float_eq(nearest_cm(&view, &wall), 13.7638, 1e-4);
}

static ArmViewFit fit_named(const ArmRig *rig, ArmPoseName name, double scale)
{
    ArmPose pose = arm_named_pose(rig, name);
    Affine boxes[ARM_PART_COUNT];
    arm_boxes(rig, &pose, boxes);
    return arm_view_fit(rig, boxes, scale);
}

Test(arm_view, straight_arm_is_drawn_at_its_scaled_depth)
{
    ArmRig rig = arm_rig_default();
    ArmViewFit fit = fit_named(&rig, ARM_POSE_ZERO, arm_view_scale(&rig, false));
    cr_expect_float_eq(fit.furthest_cm, 0.45 * (78.64 - 5), 1e-9);
    cr_expect_eq(fit.furthest_part, arm_phalanx(ARM_MIDDLE, 2));
    ArmViewFit whole = fit_named(&rig, ARM_POSE_ZERO, arm_view_scale(&rig, true));
    cr_expect_float_eq(whole.furthest_cm, 78.64 - 5, 1e-9);
    cr_expect_float_eq(0.45 * whole.nearest_cm, fit.nearest_cm, 1e-9);
}

Test(arm_view, default_poses_show_the_hand_on_either_side)
{
    ArmRig right = arm_rig_default(), left = right;
    left.side = ARM_LEFT;
    for (ArmPoseName name = ARM_POSE_IDLE; name < ARM_RECIPE_COUNT; name++) {
        ArmViewFit fit = fit_named(&right, name, 1);
        cr_expect_geq(fit.parts_on_screen, 16, "%s", arm_pose_names[name]);
        cr_expect_float_eq(fit_named(&left, name, 1).nearest_cm, fit.nearest_cm, 1e-9);
    }
}

Test(arm_view, a_box_that_is_not_finite_never_fits)
{
    ArmRig rig = arm_rig_default();
    rig.parts[ARM_ROD].box.half_cm.y = NAN;
    ArmViewFit fit = fit_named(&rig, ARM_POSE_HIDDEN, 1);
    cr_expect(isnan(fit.furthest_cm) && isnan(fit.nearest_cm) && fit.parts_on_screen > 0);
}
