/* Poses from recipes, which say where the hand is and so carry over to other arms. */
#include <assert.h>
#include <string.h>

#include "arm/shoulder.h"
#include "arm/turn.h"

/* The half-angle form of the cosine rule, which keeps its digits when the arm is folded flat. */
static double elbow_spanning_deg(double upper_cm, double lower_cm, double span_cm)
{
    double far_cm = upper_cm + lower_cm, near_cm = fabs(upper_cm - lower_cm);
    span_cm = clamp(span_cm, near_cm, far_cm);
    return degrees(2 * atan2(sqrt((far_cm - span_cm) * (far_cm + span_cm)),
                             sqrt((span_cm - near_cm) * (span_cm + near_cm))));
}

ArmPose arm_pose_from_recipe(const ArmRig *rig, const ArmRecipe *recipe)
{
    double upper = arm_upper_cm(rig), lower = arm_lower_cm(rig);
    double wanted_deg = elbow_spanning_deg(upper, lower, vec3_length(recipe->pivot_cm));
    ArmPose pose = {.elbow_flex_deg = range_nearest_deg(rig->limits.elbow_flex_deg, wanted_deg),
                    .wrist_roll_deg = recipe->wrist_roll_deg,
                    .wrist_flex_deg = recipe->wrist_flex_deg,
                    .shoulder_shift_cm = recipe->shoulder_shift_cm};
    memcpy(pose.finger_curl, recipe->finger_curl, sizeof pose.finger_curl);

    Vec3 line = vec3_unit_or(recipe->pivot_cm, vec3(1, 0, 0));
    Vec3 outside = vec3_unit_or(vec3(-line.y, line.x, 0), vec3(0, 1, 0));
    Vec3 below = vec3_cross(outside, line);
    Vec3 side = turn_mix(turn_of(radians(recipe->elbow_out_deg)), below, outside);
    Turn elbow = turn_of(radians(pose.elbow_flex_deg));
    Turn opening = turn_toward(upper + lower * elbow.cos, lower * elbow.sin, (Turn){0, 1});
    shoulder_set_axes(&pose, turn_mix(opening, line, side), vec3_cross(line, side));
    return arm_pose_clamped(rig, &pose);
}

ArmRecipe arm_named_recipe(const ArmRig *rig, ArmPoseName name)
{
    assert(name < ARM_RECIPE_COUNT);
    ArmRecipe recipe = rig->recipes[name];
    double scale = arm_length_cm(rig) / rig->recipe_arm_cm;
    recipe.pivot_cm = vec3_scale(recipe.pivot_cm, scale);
    recipe.shoulder_shift_cm = vec3_scale(recipe.shoulder_shift_cm, scale);
    return recipe;
}

ArmPose arm_named_pose(const ArmRig *rig, ArmPoseName name)
{
    if (name == ARM_POSE_ZERO)
        return arm_pose_clamped(rig, &(ArmPose){0});
    ArmRecipe recipe = arm_named_recipe(rig, name);
    return arm_pose_from_recipe(rig, &recipe);
}
