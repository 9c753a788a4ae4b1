/* The rig's parts, as the subject places them at rest. */
#include "suites/arm/ask.h"
#include "suites/arm/explain.h"

static int expected_parent(int part)
{
    if (part == ARM_ROD)
        return ARM_FOREARM;
    bool is_knuckle =
        part >= ARM_FIRST_PHALANX && (part - ARM_FIRST_PHALANX) % ARM_PHALANX_COUNT == 0;
    return is_knuckle ? ARM_HAND : part - 1;
}

static void parts_are_in_order(Trial *trial, const ArmFixture *arm)
{
    int id = trial_fixed_case(trial, "part", arm_part_names, ARM_PART_COUNT);
    const ArmPart *part = &arm->rig.parts[id];
    Vec3 half = part->box.half_cm;
    bool has_box = half.x > 0 && half.y > 0 && half.z > 0;
    trial_explain(trial, "its parent is part %d and should be part %d; it has %s box", part->parent,
                  expected_parent(id), has_box ? "a" : "no");
    trial_measure(trial, part->parent != expected_parent(id) || has_box != (id != ARM_ROOT));
}

static Placed ask_rest(Trial *trial, const ArmFixture *arm, ArmSide side)
{
    return ask_forward(trial, arm, side, (ArmPose){0});
}

static void pivots_touch_parents(Trial *trial, const ArmFixture *arm)
{
    int part = 1 + trial_fixed_case(trial, "part", arm_part_names + 1, ARM_PART_COUNT - 1);
    Placed rest = ask_rest(trial, arm, ARM_RIGHT);
    trial_measure(trial, judge_box_distance_cm(&rest.boxes[arm->rig.parts[part].parent],
                                               rest.parts[part].origin));
}

static void local_numbers_rebuild_pivots(Trial *trial, const ArmFixture *arm)
{
    int part = trial_fixed_case(trial, "part", arm_part_names, ARM_PART_COUNT);
    Affine rebuilt[ARM_PART_COUNT];
    judge_parts(&arm->rig, &(ArmPose){0}, rebuilt);
    Placed rest = ask_rest(trial, arm, ARM_RIGHT);
    trial_measure(trial, vec3_distance(rest.parts[part].origin, rebuilt[part].origin));
}

enum { LENGTH_COUNT = 3 };

static void lengths_lie_along_x(Trial *trial, const ArmFixture *arm)
{
    static const char *const names[LENGTH_COUNT] = {"shoulder to elbow", "elbow to pivot",
                                                    "pivot to fingertip"};
    int span = trial_fixed_case(trial, "length", names, LENGTH_COUNT);
    Placed rest = ask_rest(trial, arm, ARM_RIGHT);
    const ArmRig *rig = &arm->rig;
    Vec3 points[] = {rest.parts[ARM_UPPER_ARM].origin, rest.parts[ARM_FOREARM].origin,
                     rest.parts[ARM_HAND].origin, rest.tip_cm[ARM_MIDDLE]};
    Vec3 expected[] = {vec3(arm_upper_cm(rig), 0, 0), vec3(arm_lower_cm(rig), 0, 0),
                       rig->effector_cm[ARM_FINGERTIP]};
    Vec3 found = vec3_sub(points[span + 1], points[span]);
    trial_explain(trial, "it spans " POINT " cm; the rig says %.9g cm", XYZ(found),
                  vec3_length(expected[span]));
    trial_measure(trial, vec3_distance(found, expected[span]));
}

/* Fingers, thumb and the way that the fingers close make a frame whose sign is the hand's side. */
static void geometry_shows_side(Trial *trial, const ArmFixture *arm)
{
    ArmSide side = (ArmSide)trial_fixed_case(trial, "side", arm_side_names, 2);
    ArmPose curled = {.finger_curl[ARM_MIDDLE] = 0.25};
    Placed rest = ask_rest(trial, arm, side), closing = ask_forward(trial, arm, side, curled);
    Affine hand = {vec3_sub(rest.tip_cm[ARM_MIDDLE], rest.parts[ARM_HAND].origin),
                   vec3_sub(rest.tip_cm[ARM_THUMB], rest.tip_cm[ARM_LITTLE]),
                   vec3_sub(closing.tip_cm[ARM_MIDDLE], rest.tip_cm[ARM_MIDDLE])};
    double rightness = affine_determinant(&hand);
    trial_explain(trial, "the thumb is toward %cY and the fingers close toward %cZ",
                  hand.y.y < 0 ? '-' : '+', hand.z.z < 0 ? '-' : '+');
    trial_measure(trial, !(hand.z.z < 0 && (side == ARM_RIGHT ? rightness > 0 : rightness < 0)));
}

const ArmProperty arm_layout_properties[] = {
    {{"arm.layout.parts", "Each part follows its proper parent, and all but the root have a box.",
      "faults", 0},
     parts_are_in_order,
     .fixed_cases = ARM_PART_COUNT,
     .given_rig_only = true},
    {{"arm.layout.attached", "Each pivot is within 1 cm of its parent's box.", "cm", 1},
     pivots_touch_parents,
     .fixed_cases = ARM_PART_COUNT - 1,
     .given_rig_only = true},
    {{"arm.layout.rebuilds", "The rig's local numbers rebuild every pivot at rest.", "cm", 0.01},
     local_numbers_rebuild_pivots,
     .fixed_cases = ARM_PART_COUNT},
    {{"arm.layout.lengths", "The upper arm, forearm and hand have the rig's lengths.", "cm", 0.01},
     lengths_lie_along_x,
     .fixed_cases = LENGTH_COUNT},
    {{"arm.layout.handedness",
      "The palm faces down, and the thumb is on the side that the arm's name says.", "faults", 0},
     geometry_shows_side,
     .fixed_cases = 2},
    {{0}},
};
