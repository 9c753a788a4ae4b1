/* Parts that are not joined stay out of one another. */
#include "arm/clearance.h"
#include "base/memory.h"
#include "suites/arm/draw.h"
#include "suites/arm/posed.h"

static double explained_depth_cm(Trial *trial, ArmOverlap overlap)
{
    if (isnan(overlap.depth_cm))
        trial_explain(trial, "a box is not finite, or has no volume");
    else if (overlap.depth_cm > 0)
        trial_explain(trial, "%s is %.6g cm deep in %s", arm_part_names[overlap.second],
                      overlap.depth_cm, arm_part_names[overlap.first]);
    else
        trial_explain(trial, "nothing overlaps");
    return overlap.depth_cm;
}

static double overlap_cm(Trial *trial, const ArmRig *rig, const Posed *posed)
{
    return explained_depth_cm(trial, arm_overlap(rig, posed->placed.boxes));
}

/* An arm as straight as its limits allow. */
static ArmPose hand_pose(const ArmRig *rig, double thumb_curl, double finger_curl)
{
    ArmPose pose = {
        .finger_curl = {thumb_curl, finger_curl, finger_curl, finger_curl, finger_curl}};
    return arm_pose_clamped(rig, &pose);
}

static void named_poses_are_clear(Trial *trial, const ArmFixture *arm)
{
    measure_each_named(trial, arm, overlap_cm);
}

static void blends_are_clear(Trial *trial, const ArmFixture *arm)
{
    measure_any_blend(trial, arm, overlap_cm);
}

static void jack_in_is_clear(Trial *trial, const ArmFixture *arm)
{
    measure_any_jack(trial, arm, JACK_RAISE, JACK_LOWER, overlap_cm);
}

static void each_curl_is_clear(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = hand_pose(&arm->rig, 0, 0);
    int finger = trial_choose(trial, "finger", arm_finger_names, ARM_FINGER_COUNT);
    pose.finger_curl[finger] = trial_draw(trial, "curl", 0, 1);
    measure_pose(trial, arm, pose, false, overlap_cm);
}

static void four_fingers_are_clear(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = hand_pose(&arm->rig, 0, trial_draw(trial, "curl", 0, 1));
    measure_pose(trial, arm, pose, false, overlap_cm);
}

static void fist_is_clear(Trial *trial, const ArmFixture *arm)
{
    trial_fixed_case(trial, "case", NULL, 1);
    ArmPose pose = hand_pose(&arm->rig, ARM_FIST_THUMB_CURL, 1);
    measure_pose(trial, arm, pose, false, overlap_cm);
}

static double thumb_in_palm_cm(Trial *trial, const ArmRig *rig, const Posed *posed)
{
    if (rig->palm_piece_count == 0)
        trial_warn(trial, "the rig has no palm_shape, so thumb_1 is left out");
    return explained_depth_cm(trial, arm_thumb_overlap(rig, posed->placed.boxes));
}

static void thumb_clears_palm(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = hand_pose(&arm->rig, trial_draw(trial, "curl", 0, 1), 0);
    measure_pose(trial, arm, pose, false, thumb_in_palm_cm);
}

static double thumb_in_fingers_cm(Trial *trial, const ArmRig *rig, const Posed *posed)
{
    return explained_depth_cm(trial, arm_thumb_finger_overlap(rig, posed->placed.boxes));
}

static void thumb_clears_closed_fingers(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = hand_pose(&arm->rig, trial_draw(trial, "curl", 0, ARM_THUMB_FREE_CURL), 1);
    measure_pose(trial, arm, pose, false, thumb_in_fingers_cm);
}

static void measure_bent(Trial *trial, const ArmFixture *arm, bool fist, double roll_deg,
                         double flex_deg)
{
    ArmPose pose = hand_pose(&arm->rig, fist ? ARM_FIST_THUMB_CURL : 0, fist);
    pose.elbow_flex_deg = arm->rig.limits.elbow_flex_deg.max;
    pose.wrist_roll_deg = roll_deg;
    pose.wrist_flex_deg = flex_deg;
    measure_pose(trial, arm, pose, false, overlap_cm);
}

/* Both ends of the flex, both ends of the roll and no roll, with the hand open and closed. */
enum { BENT_CASES = 2 * 3 * 2 };

static void bent_elbow_is_clear(Trial *trial, const ArmFixture *arm)
{
    ArmRange roll = arm->rig.limits.wrist_roll_deg, flex = arm->rig.limits.wrist_flex_deg;
    const double rolls_deg[] = {clamp(0, roll.min, roll.max), roll.min, roll.max};
    int number = trial_fixed_case(trial, "case", NULL, BENT_CASES);
    measure_bent(trial, arm, number / 6, rolls_deg[number / 2 % 3],
                 number % 2 ? flex.max : flex.min);
}

static void bent_elbow_clears_any_wrist(Trial *trial, const ArmFixture *arm)
{
    static const char *const hands[] = {"open", "fist"};
    bool fist = trial_choose(trial, "hand", hands, COUNT_OF(hands));
    double roll_deg = draw_within(trial, "wrist_roll_deg", arm->rig.limits.wrist_roll_deg);
    double flex_deg = draw_within(trial, "wrist_flex_deg", arm->rig.limits.wrist_flex_deg);
    measure_bent(trial, arm, fist, roll_deg, flex_deg);
}

/* A solver knows nothing of boxes, so this is a rate. They are placed by the judge, so that a
 * subject that only reaches can take it. */
static void reaches_seldom_overlap(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_reach(trial, arm, draw_any_request(trial, arm));
    Affine boxes[ARM_PART_COUNT];
    judge_parts(&arm->rig, &reached.answer.pose, boxes);
    for (int part = 0; part < ARM_PART_COUNT; part++) {
        Affine right = judge_box(&boxes[part], arm->rig.parts[part].box);
        boxes[part] = judge_mirror(arm->rig.side, &right);
    }
    double depth_cm = explained_depth_cm(trial, arm_overlap(&arm->rig, boxes));
    if (isnan(depth_cm))
        trial_fail(trial, "the answer is not finite");
    else
        trial_measure(trial, depth_cm > ARM_CLEARANCE_CM);
}

const ArmProperty arm_clearance_properties[] = {
    {{"arm.clearance.poses",
      "In each named pose, parts that are not joined overlap by 2 mm at most.", "cm",
      ARM_CLEARANCE_CM},
     named_poses_are_clear,
     PLACES_NAMED,
     .fixed_cases = ARM_POSE_NAME_COUNT},
    {{"arm.clearance.blends", "Parts stay clear throughout every blend between named poses.", "cm",
      ARM_CLEARANCE_CM},
     blends_are_clear,
     PLACES_BLENDS},
    {{"arm.clearance.jack", "Parts stay clear throughout a jack-in from any named pose.", "cm",
      ARM_CLEARANCE_CM},
     jack_in_is_clear,
     PLACES_JACK},
    {{"arm.clearance.curl", "Parts stay clear over the whole curl of each finger.", "cm",
      ARM_CLEARANCE_CM},
     each_curl_is_clear},
    {{"arm.clearance.four_fingers", "Parts stay clear as the four fingers close together.", "cm",
      ARM_CLEARANCE_CM},
     four_fingers_are_clear},
    {{"arm.clearance.fist", "Parts are clear in a fist with the thumb at 0.30.", "cm",
      ARM_CLEARANCE_CM},
     fist_is_clear,
     .fixed_cases = 1},
    {{"arm.clearance.thumb", "The thumb stays clear of the palm's shape over its whole curl.", "cm",
      ARM_CLEARANCE_CM},
     thumb_clears_palm},
    {{"arm.clearance.thumb_fingers",
      "The thumb stays clear of the closed fingers up to a curl of 0.48, both taken as rounded.",
      "cm", ARM_CLEARANCE_CM},
     thumb_clears_closed_fingers,
     .live_only = true},
    {{"arm.clearance.bent_elbow",
      "Parts are clear with the elbow fully bent and the wrist at its limits.", "cm",
      ARM_CLEARANCE_CM},
     bent_elbow_is_clear,
     .fixed_cases = BENT_CASES},
    {{"arm.clearance.bent_elbow_any_wrist",
      "Parts stay clear with the elbow fully bent, however the wrist is turned.", "cm",
      ARM_CLEARANCE_CM},
     bent_elbow_clears_any_wrist},
    {{"arm.clearance.reach_overlaps", "The answer to a reach seldom has parts that overlap.",
      "share of cases", 0.01, .is_rate = true},
     reaches_seldom_overlap,
     SUBJECT_REACH | SUBJECT_JOINTS | SUBJECT_LIMITS},
    {{0}},
};
