#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/arm/reach_judge.h"

typedef enum Asked { OWN_ORIENTATION, POSITION_ONLY, OTHER_ORIENTATION, OTHER_PLACE } Asked;

/* The pose that a request is made from is a rival that the answer must match or beat. */
static void check_case(const ArmRig *rig, Random *random, bool edges, Asked asked, int number)
{
    ArmEffector effector = (ArmEffector)(number % ARM_EFFECTOR_COUNT);
    ArmPose pose = draw_pose(random, rig, edges);
    Affine rival = judge_hand(rig, &pose, effector);
    ReachRequest request = {effector, rival.origin, asked != POSITION_ONLY, judge_rotation(&rival)};
    double nudge = pow(10, random_between(random, -2, 0.5));
    if (asked == OTHER_ORIENTATION)
        request.orientation =
            quat_mul(request.orientation, quat_from_rotation_vector(draw_vector(random, nudge)));
    if (asked == OTHER_PLACE)
        request.target_cm = vec3_add(request.target_cm, draw_vector(random, 10 * nudge));

    ReachResult result = arm_reach(rig, &request);
    Affine hand = judge_hand(rig, &result.pose, effector);
    double miss_cm = vec3_distance(hand.origin, request.target_cm);
    double lost_cm = miss_cm - vec3_distance(rival.origin, request.target_cm);
    double lost_deg = degrees(quat_distance_rad(judge_rotation(&hand), request.orientation) -
                              quat_distance_rad(judge_rotation(&rival), request.orientation));
    bool oriented = asked == OWN_ORIENTATION || asked == OTHER_ORIENTATION;
    if (!(lost_cm < 1e-8 && fabs(miss_cm - result.error_cm) < 1e-9 &&
          (!oriented || lost_deg < 1e-3) && is_legal(rig, &result.pose)))
        cr_assert_fail("case %d, kind %d: lost %g cm and %g degrees", number, asked, lost_cm,
                       lost_deg);
}

static void sweep(bool random_rigs, bool edges)
{
    const char *wanted = getenv("RIGPROOF_REACH_CASES");
    long count = wanted ? strtol(wanted, NULL, 10) : 3000;
    cr_assert_gt(count, 0);
    ArmRig model = arm_rig_default();
    for (int i = 0; i < count; i++) {
        Random random = random_stream(1, i);
        ArmRig rig = random_rigs ? draw_rig(&random, &model) : model;
        for (int asked = OWN_ORIENTATION; asked <= OTHER_PLACE; asked++)
            check_case(&rig, &random, edges, (Asked)asked, i);
    }
}

Test(arm_reach, matches_any_legal_pose)
{
    sweep(false, false);
}

Test(arm_reach, matches_poses_on_limits_and_singularities)
{
    sweep(false, true);
}

Test(arm_reach, matches_poses_of_other_rigs)
{
    sweep(true, false);
    sweep(true, true);
}

/* As when a target has been through world coordinates. */
Test(arm_reach, rounding_does_not_turn_a_hand_that_is_on_its_limits)
{
    ArmRig model = arm_rig_default();
    for (int i = 0; i < 5000; i++) {
        Random random = random_stream(2, i);
        ArmRig rig = i % 2 ? draw_rig(&random, &model) : model;
        ArmEffector effector = (ArmEffector)(i % ARM_EFFECTOR_COUNT);
        ArmPose pose = draw_pose(&random, &rig, true);
        Affine goal = judge_hand(&rig, &pose, effector);
        ReachRequest request = {effector, vec3_add(goal.origin, draw_vector(&random, 1e-11)), true,
                                judge_rotation(&goal)};
        ReachResult result = arm_reach(&rig, &request);
        Affine hand = judge_hand(&rig, &result.pose, effector);
        double turn_deg = degrees(quat_distance_rad(judge_rotation(&hand), request.orientation));
        if (!(turn_deg < 1e-5 && vec3_distance(hand.origin, request.target_cm) < 1e-8 &&
              is_legal(&rig, &result.pose) && !result.limited))
            cr_assert_fail("case %d: turned by %g degrees", i, turn_deg);
    }
}

Test(arm_reach, finds_a_straight_elbow_on_the_cone_with_the_wrist_barely_flexed)
{
    ArmRig model = arm_rig_default();
    ArmRig rig = arm_rig_resized(&model, (ArmMeasurements){46, 16, 18});
    rig.limits.shoulder_cone_deg = 91;
    rig.limits.wrist_roll_deg = (ArmRange){-27, 37};
    for (int i = 0; i < 200; i++) {
        Random random = random_stream(3, i);
        ArmPose pose = {.shoulder_yaw_deg = -91,
                        .shoulder_roll_deg = random_between(&random, -180, 180),
                        .wrist_flex_deg = random_between(&random, 0.003, 0.01)};
        Affine rival = judge_hand(&rig, &pose, ARM_FINGERTIP);
        Quat turn = quat_from_rotation_vector(draw_vector(&random, 0.2));
        ReachRequest request = {ARM_FINGERTIP, rival.origin, true,
                                quat_mul(judge_rotation(&rival), turn)};
        ReachResult result = arm_reach(&rig, &request);
        Affine hand = judge_hand(&rig, &result.pose, ARM_FINGERTIP);
        double lost_deg = degrees(quat_distance_rad(judge_rotation(&hand), request.orientation) -
                                  quat_angle_rad(turn));
        if (!(lost_deg < 0.1 && vec3_distance(hand.origin, rival.origin) < 1e-8))
            cr_assert_fail("case %d: lost %g degrees", i, lost_deg);
    }
}

Test(arm_reach, keeps_the_twist_of_a_nearly_straight_arm_on_the_cone)
{
    ArmRig rig = arm_rig_default();
    for (int roll = -180; roll < 180; roll++) {
        ArmPose pose = {150, 0, roll, 2e-8, 100, -28};
        Affine hand = judge_hand(&rig, &pose, ARM_PIVOT);
        ReachResult result =
            arm_reach(&rig, &(ReachRequest){ARM_PIVOT, hand.origin, true, judge_rotation(&hand)});
        cr_assert_not(result.limited, "roll %d", roll);
    }
}

Test(arm_reach, a_far_target_gets_a_straight_arm_and_the_true_shortfall)
{
    ArmRig rig = arm_rig_default();
    ReachResult result = arm_reach(&rig, &(ReachRequest){ARM_FINGERTIP, {150, 0, 0}});
    cr_assert(!result.reachable && result.limited);
    cr_assert_float_eq(result.error_cm, 71.36, 1e-10);
    cr_assert_float_eq(result.max_reach_cm, 78.64, 1e-10);
    cr_assert_float_eq(result.pose.elbow_flex_deg, 0, 1e-10);
    cr_assert_float_eq(result.pose.wrist_flex_deg, 0, 1e-10);
}

Test(arm_reach, a_stiff_elbow_shortens_the_furthest_reach)
{
    ArmRig rig = arm_rig_default();
    rig.limits.elbow_flex_deg.min = 90;
    ReachResult result = arm_reach(&rig, &(ReachRequest){ARM_PIVOT, {40, 0, 0}});
    cr_assert_float_eq(result.max_reach_cm, hypot(30, 29.2), 1e-10);
}

/* The stated figure is mostly a closed form, and the pose for a far target comes from the search.
 */
Test(arm_reach, the_furthest_reach_is_that_of_the_arm_stretched_out)
{
    ArmRig model = arm_rig_default();
    Random random = {5};
    for (int i = 0; i < 6000; i++) {
        ArmRig rig = draw_rig(&random, &model);
        rig.limits.shoulder_cone_deg = 180;
        ArmEffector effector = (ArmEffector)(i % ARM_EFFECTOR_COUNT);
        if (i % 2)
            rig.effector_cm[effector].y = 0;
        ReachResult result = arm_reach(&rig, &(ReachRequest){effector, {500, 0, 0}});
        double out_cm = vec3_length(judge_hand(&rig, &result.pose, effector).origin);
        cr_assert(fabs(result.max_reach_cm - out_cm) < 1e-8, "case %d: %.12g, not %.12g", i,
                  result.max_reach_cm, out_cm);
    }
}

Test(arm_reach, odd_targets_get_legal_poses)
{
    ArmRig rig = arm_rig_default();
    const Vec3 targets[] = {{0, 0, 0},   {1e-200, 0, 0}, {1e300, -1e300, 0},
                            {-90, 0, 0}, {0, 0, 200},    {NAN, 0, 0}};
    for (int i = 0; i < 6 * 6; i++) {
        ReachRequest request = {(ArmEffector)(i % 3), targets[i / 6], i % 2, quat_identity()};
        ReachResult result = arm_reach(&rig, &request);
        cr_assert(is_legal(&rig, &result.pose) && !result.reachable, "case %d", i);
    }
}

Test(arm_reach, twist_turns_the_thumb_up_on_either_side)
{
    ArmRig rig = arm_rig_default();
    for (int side = ARM_RIGHT; side <= ARM_LEFT; side++) {
        rig.side = (ArmSide)side;
        ReachRequest request = {
            ARM_FINGERTIP, {60, -10, 15}, true, reach_orientation(rig.side, vec3(1, 0, 0), 90)};
        ReachResult result = arm_reach(&rig, &request);
        cr_assert(result.reachable && !result.limited);
        cr_assert_float_eq(judge_hand(&rig, &result.pose, ARM_PIVOT).y.z, side == ARM_LEFT ? 1 : -1,
                           1e-12);
    }
}

Test(arm_reach, the_shoulder_shift_is_kept)
{
    ArmRig rig = arm_rig_default();
    ReachResult result = arm_reach(
        &rig, &(ReachRequest){ARM_FINGERTIP, {85, 0, 0}, .shoulder_shift_cm = {10, 2, 0}});
    cr_assert_lt(
        vec3_distance(judge_hand(&rig, &result.pose, ARM_FINGERTIP).origin, vec3(75, -2, 0)),
        1e-10);
    cr_assert(result.reachable && result.pose.shoulder_shift_cm.x == 10);
}
