/* Named poses, which blends run between, and the recipes that make them. */
#include <string.h>

#include "suites/arm/ask.h"
#include "suites/arm/draw.h"
#include "suites/arm/explain.h"

/* An elbow this near to straight or folded flat has no well-determined swing. */
#define FLAT_DEG 1.5

static void named_poses_are_legal(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = ask_named_pose(trial, arm, fixed_pose_name(trial, ARM_POSE_NAME_COUNT));
    trial_measure(trial, judge_excess_deg(&arm->rig, &pose));
}

static void named_poses_differ(Trial *trial, const ArmFixture *arm)
{
    ArmPoseName name = fixed_pose_name(trial, ARM_POSE_NAME_COUNT);
    ArmPose pose = ask_named_pose(trial, arm, name);
    int twins = 0;
    for (ArmPoseName i = 0; i < ARM_POSE_NAME_COUNT; i++) {
        if (i == name)
            continue;
        ArmPose other = ask_named_pose(trial, arm, i);
        twins += !(judge_pose_gap_deg(&arm->rig, &pose, &other) > 1);
    }
    trial_measure(trial, twins);
}

/* Shoulder, elbow and pivot of a right arm, without the shift. */
static JudgedArm unshifted(const ArmRig *rig, ArmPose pose)
{
    pose.shoulder_shift_cm = vec3(0, 0, 0);
    return judge_right_arm(rig, &pose);
}

static void named_poses_land(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    ArmPoseName name = fixed_pose_name(trial, ARM_RECIPE_COUNT);
    ArmPose pose = ask_named_pose(trial, arm, name);
    double scale = arm_length_cm(rig) / rig->recipe_arm_cm;
    Vec3 pivot = vec3_scale(rig->recipes[name].pivot_cm, scale);
    trial_explain(trial, "its recipe puts the pivot at " POINT " cm", XYZ(pivot));
    trial_measure(trial, vec3_distance(unshifted(rig, pose).hand.origin, pivot));
}

/* Unit vectors square to the line to the pivot: straight below it, and out to the right. */
static void below_and_outside(Vec3 pivot_cm, Vec3 *below, Vec3 *outside)
{
    Vec3 line = vec3_unit_or(pivot_cm, vec3(1, 0, 0));
    *below = vec3_unit_or(vec3_reject(vec3(0, 0, -1), line), vec3(-1, 0, 0));
    *outside = vec3_cross(line, *below);
}

static void named_elbows_hang_outside(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = ask_named_pose(trial, arm, fixed_pose_name(trial, ARM_RECIPE_COUNT));
    JudgedArm judged = unshifted(&arm->rig, pose);
    Vec3 below, outside;
    below_and_outside(judged.hand.origin, &below, &outside);
    double below_cm = vec3_dot(judged.elbow_cm, below),
           outside_cm = vec3_dot(judged.elbow_cm, outside);
    trial_explain(trial, "the elbow is %.6g cm below the line to the pivot and %.6g cm outside it",
                  below_cm, outside_cm);
    trial_measure(trial, worse(0, worse(-below_cm, -outside_cm)));
}

static void recipes_land(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    ArmPose bent = {.elbow_flex_deg =
                        draw_within(trial, "elbow_flex_deg", rig->limits.elbow_flex_deg)};
    Vec3 local = range_on_upper_arm(rig, &bent, ARM_PIVOT);
    Vec3 line = draw_direction(trial, fmin(80, rig->limits.shoulder_cone_deg));
    ArmRecipe recipe = {.pivot_cm = vec3_scale(line, vec3_length(local)),
                        .elbow_out_deg = trial_draw(trial, "elbow_out_deg", 0, 90)};
    Vec3 below, outside;
    below_and_outside(line, &below, &outside);
    double out = radians(recipe.elbow_out_deg), lean = vec3_angle_rad(local, vec3(1, 0, 0));
    Vec3 away = vec3_add_scaled(vec3_scale(below, cos(out)), outside, sin(out));
    Vec3 upper = vec3_add_scaled(vec3_scale(line, cos(lean)), away, sin(lean));
    /* Straight, or folded flat, the pivot's distance holds only half the digits of the elbow's
     * place, which is then held to the stated accuracy and must be clear of the cone. */
    bool is_flat = bent.elbow_flex_deg < FLAT_DEG || bent.elbow_flex_deg > 180 - FLAT_DEG;
    if (degrees(vec3_angle_rad(upper, vec3(1, 0, 0))) + (is_flat ? FLAT_DEG : 0) >
        rig->limits.shoulder_cone_deg) {
        trial_discard(trial);
        return;
    }
    ArmPose pose = ask_recipe(trial, arm, &recipe);
    JudgedArm judged = unshifted(rig, pose);
    trial_measure(trial, vec3_distance(judged.hand.origin, recipe.pivot_cm));
    double elbow_miss_cm = vec3_distance(judged.elbow_cm, vec3_scale(upper, arm_upper_cm(rig)));
    /* A pivot on the shoulder has no line for the elbow to be below. */
    bool has_line = vec3_length(local) > REACH_TOLERANCE_CM;
    if (!is_flat)
        trial_measure(trial, elbow_miss_cm);
    else if (has_line && !(elbow_miss_cm <= fmax(REACH_TOLERANCE_CM, arm->tolerance_cm)))
        trial_fail(trial, "the elbow is %.9g cm from its place", elbow_miss_cm);
}

/* A recipe may ask for more of the wrist than its limits allow, and either is then fair. */
static double wrist_gap_deg(double angle_deg, double asked_deg, ArmRange range)
{
    return judge_outside(asked_deg, range) > 0 ? 0 : fabs(wrap_deg(angle_deg - asked_deg));
}

static void measure_hand_shape(Trial *trial, const ArmRig *rig, const ArmRecipe *recipe,
                               const ArmPose *pose)
{
    const double *curl = recipe->finger_curl;
    trial_explain(
        trial, "the recipe has wrist roll %.9g, flex %.9g deg and curls %.6g %.6g %.6g %.6g %.6g",
        recipe->wrist_roll_deg, recipe->wrist_flex_deg, curl[0], curl[1], curl[2], curl[3],
        curl[4]);
    trial_measure(trial, wrist_gap_deg(pose->wrist_roll_deg, recipe->wrist_roll_deg,
                                       rig->limits.wrist_roll_deg));
    trial_measure(trial, wrist_gap_deg(pose->wrist_flex_deg, recipe->wrist_flex_deg,
                                       rig->limits.wrist_flex_deg));
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        trial_measure(trial, fabs(pose->finger_curl[i] - curl[i]) * judge_full_curl_deg(rig, i));
}

static void named_poses_have_shape(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    ArmPoseName name = fixed_pose_name(trial, ARM_RECIPE_COUNT);
    const ArmRecipe *recipe = &rig->recipes[name];
    ArmPose pose = ask_named_pose(trial, arm, name);
    measure_hand_shape(trial, rig, recipe, &pose);
    JudgedArm judged = unshifted(rig, pose);
    Vec3 below, outside;
    below_and_outside(judged.hand.origin, &below, &outside);
    /* A flat arm has no swing, and no side of a vertical line is below it. A pose that the cone
     * holds is a matter for arm.reach.poses_land. */
    if (fabs(90 - pose.elbow_flex_deg) > 90 - FLAT_DEG || -below.z < sin(radians(FLAT_DEG)) ||
        degrees(vec3_angle_rad(judged.elbow_cm, vec3(1, 0, 0))) + FLAT_DEG >
            rig->limits.shoulder_cone_deg)
        return;
    double out_deg =
        degrees(atan2(vec3_dot(judged.elbow_cm, outside), vec3_dot(judged.elbow_cm, below)));
    trial_explain(trial, "the elbow is swung out %.9g deg, and the recipe has %.9g", out_deg,
                  recipe->elbow_out_deg);
    trial_measure(trial, fabs(wrap_deg(out_deg - recipe->elbow_out_deg)));
}

static void recipes_have_shape(Trial *trial, const ArmFixture *arm)
{
    ArmPose shape = draw_legal_pose(trial, &arm->rig, NULL);
    ArmRecipe recipe = {unshifted(&arm->rig, shape).hand.origin, 0, shape.wrist_roll_deg,
                        shape.wrist_flex_deg};
    memcpy(recipe.finger_curl, shape.finger_curl, sizeof recipe.finger_curl);
    ArmPose pose = ask_recipe(trial, arm, &recipe);
    measure_hand_shape(trial, &arm->rig, &recipe, &pose);
}

const ArmProperty arm_poses_properties[] = {
    {{"arm.blend.poses_legal", "Every named pose is known by its name, and legal.", "deg",
      ARM_LIMIT_SLACK_DEG},
     named_poses_are_legal,
     SUBJECT_NAMED_POSE | SUBJECT_LIMITS,
     .fixed_cases = ARM_POSE_NAME_COUNT},
    {{"arm.blend.poses_differ", "Each named pose differs from every other by more than a degree.",
      "faults", 0},
     named_poses_differ,
     SUBJECT_NAMED_POSE,
     .fixed_cases = ARM_POSE_NAME_COUNT,
     .given_rig_only = true},
    {{"arm.reach.poses_land", "Each named pose has the pivot where its recipe says.", "cm",
      ARM_EXACT_CM},
     named_poses_land,
     SUBJECT_NAMED_POSE,
     .fixed_cases = ARM_RECIPE_COUNT,
     .given_rig_only = true},
    {{"arm.reach.poses_elbow",
      "Each named pose has the elbow below and outside the line to the hand.", "cm", ARM_EXACT_CM},
     named_elbows_hang_outside,
     SUBJECT_NAMED_POSE,
     .fixed_cases = ARM_RECIPE_COUNT,
     .given_rig_only = true},
    {{"arm.reach.poses_shape",
      "Each named pose has its recipe's elbow swing, wrist angles and curls.", "deg",
      ARM_EXACT_DEG},
     named_poses_have_shape,
     SUBJECT_NAMED_POSE,
     .fixed_cases = ARM_RECIPE_COUNT,
     .given_rig_only = true},
    {{"arm.reach.recipes_shape", "A recipe gives the wrist angles and the curls that it says.",
      "deg", ARM_EXACT_DEG},
     recipes_have_shape,
     SUBJECT_RECIPE},
    {{"arm.reach.recipes_land", "A recipe puts the pivot and the elbow where it says.", "cm",
      ARM_EXACT_CM},
     recipes_land,
     SUBJECT_RECIPE},
    {{0}},
};
