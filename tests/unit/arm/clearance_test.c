#include <criterion/criterion.h>

#include "arm/capsule.h"
#include "arm/clearance.h"
#include "tests/unit/arm/random_box.h"

/* Whether any of a's edges enters b, by cutting each to b's three slabs. */
static bool edge_enters(const Affine *a, const Affine *b)
{
    Affine into_b = affine_inverse(b);
    for (int edge = 0; edge < 24; edge++) {
        Vec3 p = affine_point(&into_b, box_corner(a, edge / 3));
        Vec3 q = affine_point(&into_b, box_corner(a, (edge / 3) ^ (1 << edge % 3)));
        const double from[] = {p.x, p.y, p.z}, way[] = {q.x - p.x, q.y - p.y, q.z - p.z};
        double first = 0, last = 1;
        for (int i = 0; i < 3; i++) {
            double low = (-1 - from[i]) / way[i], high = (1 - from[i]) / way[i];
            first = fmax(first, fmin(low, high));
            last = fmin(last, fmax(low, high));
        }
        if (first <= last)
            return true;
    }
    return false;
}

static bool meet(const Affine *a, Affine b, Vec3 move)
{
    b.origin = vec3_add(b.origin, move);
    return edge_enters(a, &b) || edge_enters(&b, a);
}

/* The shortest move that a random search finds to part them. */
static double searched_way_out(const Affine *a, const Affine *b, Random *random)
{
    double best = 100;
    Vec3 best_way = vec3(1, 0, 0);
    for (int i = 0; i < 3000; i++) {
        double stray = pow(10, random_between(random, -2, 2));
        Vec3 way = vec3_unit_or(vec3_add(best_way, random_point(random, -stray, stray)), best_way);
        if (meet(a, *b, vec3_scale(way, best)))
            continue;
        for (double inside = 0; best - inside > 1e-6;) {
            double middle = (inside + best) / 2;
            *(meet(a, *b, vec3_scale(way, middle)) ? &inside : &best) = middle;
        }
        best_way = way;
    }
    return best;
}

Test(arm_clearance, boxes_overlap_just_when_an_edge_enters)
{
    int meeting = 0, wrong = 0;
    for (int i = 0; i < 20000; i++) {
        Random random = random_stream(1, i);
        Affine a = random_box(&random, 2, 2), b = random_box(&random, 2, 2);
        bool met = meet(&a, b, vec3(0, 0, 0));
        meeting += met;
        wrong += met != (box_overlap_cm(&a, &b) > 0);
    }
    cr_expect_eq(wrong, 0);
    cr_expect(meeting > 4000 && meeting < 16000, "%d", meeting);
}

Test(arm_clearance, depth_is_the_shortest_way_out)
{
    int tried = 0, found = 0;
    for (int i = 0; tried < 40; i++) {
        Random random = random_stream(2, i);
        Affine a = random_box(&random, 1.5, 2), b = random_box(&random, 1.5, 2);
        if (!meet(&a, b, vec3(0, 0, 0)))
            continue;
        double depth = box_overlap_cm(&a, &b), searched = searched_way_out(&a, &b, &random);
        cr_expect_leq(depth, searched + 1e-9);
        cr_expect_geq(depth, 0.95 * searched);
        found += searched - depth < 1e-3;
        tried++;
    }
    cr_expect_geq(found, 36);
}

Test(arm_clearance, worked_examples)
{
    Affine cube = upright_box(vec3(0, 0, 0), vec3(1, 1, 1));
    Affine touching = upright_box(vec3(2, 0, 0), vec3(1, 1, 1));
    Affine inner = upright_box(vec3(0, 0.5, 0), vec3(0.1, 0.1, 0.1));
    cr_expect_eq(box_overlap_cm(&cube, &touching), 0);
    cr_expect_eq(box_overlap_cm(&cube, &cube), 2);
    cr_expect_float_eq(box_overlap_cm(&cube, &inner), 0.6, 1e-12);
    /* Two bars that cross edge to edge: no corner of either is in the other. */
    Affine lower =
        affine_from_parts(vec3(0, 0, 0), quat_about(vec3(1, 0, 0), PI / 4), vec3(9, 1, 1));
    Affine upper = affine_from_parts(vec3(0, 0, 2 * sqrt(2) - 0.3),
                                     quat_about(vec3(0, 1, 0), PI / 4), vec3(1, 9, 1));
    cr_expect_float_eq(box_overlap_cm(&lower, &upper), 0.3, 1e-12);
}

Test(arm_clearance, every_pair_but_parent_and_child_is_tested)
{
    ArmRig rig = arm_rig_default();
    for (ArmPartId a = ARM_UPPER_ARM; a < ARM_PART_COUNT; a++)
        for (ArmPartId b = a + 1; b < ARM_PART_COUNT; b++) {
            Affine boxes[ARM_PART_COUNT];
            for (int i = 0; i < ARM_PART_COUNT; i++)
                boxes[i] = upright_box(vec3(10 * i, 0, 0), vec3(1, 1, 1));
            boxes[b].origin = vec3_add(boxes[a].origin, vec3(1.75, 1.5, 1.5));
            ArmOverlap overlap = arm_overlap(&rig, boxes);
            if (rig.parts[b].parent == (int)a && b != arm_phalanx(ARM_THUMB, 0))
                cr_expect_eq(overlap.depth_cm, 0);
            else
                cr_expect(overlap.depth_cm == 0.25 && overlap.first == a && overlap.second == b,
                          "%s in %s", arm_part_names[b], arm_part_names[a]);
        }
}

Test(arm_clearance, a_broken_box_is_never_clear)
{
    ArmRig rig = arm_rig_default();
    for (int part = ARM_UPPER_ARM; part < ARM_PART_COUNT; part++)
        for (int flat = 0; flat < 2; flat++) {
            Affine boxes[ARM_PART_COUNT];
            arm_boxes(&rig, &(ArmPose){0}, boxes);
            if (flat)
                boxes[part].y = vec3(0, 0, 0);
            else
                boxes[part].origin.z = NAN;
            cr_expect(isnan(arm_overlap(&rig, boxes).depth_cm));
        }
}

/* The socket excuses the thumb's root alone, and is on the thumb's side of either hand. */
Test(arm_clearance, default_thumb_needs_its_socket_and_no_more)
{
    for (ArmSide side = ARM_RIGHT; side <= ARM_LEFT; side++)
        for (int step = 0; step <= 20; step++) {
            ArmRig rig = arm_rig_default();
            rig.side = side;
            Affine boxes[ARM_PART_COUNT];
            arm_boxes(&rig, &(ArmPose){.finger_curl[ARM_THUMB] = step / 20.0}, boxes);
            cr_expect_eq(arm_thumb_overlap(&rig, boxes).depth_cm, 0);
            cr_expect_gt(box_overlap_cm(&boxes[ARM_HAND], &boxes[arm_phalanx(ARM_THUMB, 0)]),
                         ARM_CLEARANCE_CM);
            rig.palm_piece_count = 0;
            cr_expect_eq(arm_thumb_overlap(&rig, boxes).depth_cm, 0);
        }
}

Test(arm_clearance, capsules_overlap_as_deep_as_their_deepest_spheres)
{
    enum { STEPS = 100 };
    Random random = random_stream(1, 0);
    for (int i = 0; i < 300; i++) {
        Affine box = random_box(&random, 1, 2), other = random_box(&random, 1, 2);
        if (i % 10 == 0) /* parallel */
            other = (Affine){box.x, box.y, box.z, other.origin};
        Capsule a = capsule_in_box(&box), b = capsule_in_box(&other);
        double depth_cm = 0;
        for (int s = 0; s <= STEPS; s++)
            for (int t = 0; t <= STEPS; t++) {
                double apart_cm = vec3_distance(vec3_lerp(a.from_cm, a.to_cm, 1.0 * s / STEPS),
                                                vec3_lerp(b.from_cm, b.to_cm, 1.0 * t / STEPS));
                depth_cm = fmax(depth_cm, a.radius_cm + b.radius_cm - apart_cm);
            }
        cr_expect_geq(capsule_overlap_cm(&a, &b), depth_cm - 1e-12);
        cr_expect_leq(capsule_overlap_cm(&a, &b), depth_cm + 4.0 / STEPS);
        cr_expect_leq(capsule_overlap_cm(&a, &b), box_overlap_cm(&box, &other) + 1e-12);
    }
}

Test(arm_clearance, a_capsule_fills_its_box)
{
    Affine box = upright_box(vec3(1, 0, 0), vec3(1, 3, 0.75));
    Capsule capsule = capsule_in_box(&box);
    cr_expect_eq(capsule.radius_cm, 0.75);
    cr_expect_eq(vec3_distance(capsule.from_cm, vec3(1, -2.25, 0)), 0);
    cr_expect_eq(vec3_distance(capsule.to_cm, vec3(1, 2.25, 0)), 0);
}
