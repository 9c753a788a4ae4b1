#include <criterion/criterion.h>

#include "arm/blend.h"
#include "arm/kinematics.h"
#include "tests/unit/arm/reach_judge.h"

Test(arm_pose, a_known_pose_lands_where_it_should_on_either_side)
{
    ArmRig rig = arm_rig_default();
    ArmPose pose = {20, -35, 10, 80, 30, 15};
    for (int side = ARM_RIGHT; side <= ARM_LEFT; side++) {
        rig.side = (ArmSide)side;
        double y = side == ARM_LEFT ? -1 : 1;
        ArmPlacement placed;
        arm_place(&rig, &pose, &placed);
        cr_assert_lt(
            vec3_distance(placed.parts[ARM_HAND].origin_cm, vec3(40.55151, y * 20.07351, 3.08236)),
            1e-5);
        cr_assert_lt(
            vec3_distance(placed.tip_cm[ARM_MIDDLE], vec3(55.80807, y * 26.26736, 13.41614)), 1e-5);
        cr_assert_lt(
            vec3_distance(placed.tip_cm[ARM_MIDDLE], arm_effector_cm(&rig, &pose, ARM_FINGERTIP)),
            1e-12);
    }
}

Test(arm_pose, recipes_scale_with_the_arm)
{
    ArmRig model = arm_rig_default();
    ArmRig rig = arm_rig_resized(&model, (ArmMeasurements){16, 13.6, 8});
    for (int name = 0; name < ARM_RECIPE_COUNT; name++) {
        ArmPose pose = arm_named_pose(&rig, (ArmPoseName)name);
        cr_assert(is_legal(&rig, &pose));
        cr_assert_lt(vec3_distance(judge_hand(&rig, &pose, ARM_PIVOT).origin,
                                   vec3_scale(model.recipes[name].pivot_cm, 0.5)),
                     1e-10);
    }
}

Test(arm_pose, recipes_land_when_equal_bones_fold_flat)
{
    ArmRig model = arm_rig_default();
    ArmRig rig = arm_rig_resized(&model, (ArmMeasurements){56, 56, 18});
    rig.limits.elbow_flex_deg.max = 180;
    for (int digits = 0; digits < 12; digits++) {
        ArmRecipe recipe = {.pivot_cm = {pow(10, -digits), 0, 0}};
        ArmPose pose = arm_pose_from_recipe(&rig, &recipe);
        cr_assert_lt(vec3_distance(judge_hand(&rig, &pose, ARM_PIVOT).origin, recipe.pivot_cm),
                     1e-12);
    }
}

Test(arm_pose, clamping_makes_a_pose_legal)
{
    ArmRig rig = arm_rig_default();
    const ArmPose poses[] = {{151},
                             {180},
                             {0, 0, 0, -1},
                             {0, 0, 0, 0, 101},
                             {0, 0, 0, 0, 0, -41},
                             {.finger_curl = {0, 1.1}}};
    for (int i = 0; i < 6; i++) {
        ArmPose held = arm_pose_clamped(&rig, &poses[i]);
        cr_assert(!is_legal(&rig, &poses[i]) && is_legal(&rig, &held), "%d", i);
    }
    cr_assert_not(is_legal(&rig, &(ArmPose){0, 0, NAN}));
}

Test(arm_pose, json_reads_back)
{
    ArmRig rig = arm_rig_default();
    ArmPose pose = {1, 2, 3, 75, 5, 6, {0.1, 0.2, 0.3, 0.4, 0.5}, {7, 8, 9}}, read;
    Error error;
    cJSON *json = arm_pose_to_json(&rig, &pose);
    cr_assert(fields_read(json, arm_pose_fields, &read, &error));
    cr_assert_arr_eq(&read, &pose, sizeof pose);
    cr_assert_eq(json_number_or(json, "rod_slide_cm", 0), -2.75);
    cJSON_Delete(json);
}

Test(arm_blend, stays_legal_and_retargets_in_place)
{
    ArmRig model = arm_rig_default();
    for (int i = 0; i < 2000; i++) {
        Random random = random_stream(2, i);
        ArmRig rig = draw_rig(&random, &model);
        ArmPose from = draw_pose(&random, &rig, i % 2), to = draw_pose(&random, &rig, i % 2);
        ArmBlend blend = arm_blend_start(&from, &to, ARM_BLEND_S);
        arm_blend_advance(&blend, random_between(&random, 0, ARM_BLEND_S));
        ArmPose before = arm_blend_pose(&blend);
        arm_blend_retarget(&blend, &from, ARM_BLEND_S);
        ArmPose after = arm_blend_pose(&blend);
        cr_assert(is_legal(&rig, &before), "case %d", i);
        cr_assert_arr_eq(&before, &after, sizeof before);
    }
}

Test(arm_blend, rolls_the_short_way_and_arrives_exactly)
{
    ArmPose from = {0, 0, 170}, to = {0, 0, -150};
    ArmBlend blend = arm_blend_start(&from, &to, ARM_BLEND_S);
    for (int frame = 1; frame <= 42; frame++) {
        cr_assert(arm_blend_is_active(&blend));
        arm_blend_advance(&blend, 1.0 / 120);
        if (frame == 21)
            cr_assert_float_eq(arm_blend_pose(&blend).shoulder_roll_deg, -170, 1e-9);
    }
    ArmPose end = arm_blend_pose(&blend);
    cr_assert_not(arm_blend_is_active(&blend));
    cr_assert_arr_eq(&end, &to, sizeof to);
}
