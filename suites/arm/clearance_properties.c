/* Parts that are not joined stay out of one another. */
#include "arm/clearance.h"
#include "base/memory.h"
#include "suites/arm/draw.h"
#include "suites/arm/named.h"

#define FIST_THUMB_CURL 0.3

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

static void measure_overlap(Trial *trial, const ArmFixture *arm, const Shown *shown)
{
    ArmOverlap overlap = arm_overlap(&arm->rig, shown->placed.boxes);
    measure_shown(trial, arm, shown, explained_depth_cm(trial, overlap));
}

static void measure_pose(Trial *trial, const ArmFixture *arm, const ArmPose *pose)
{
    Shown shown;
    if (show_pose(trial, arm, pose, &shown))
        measure_overlap(trial, arm, &shown);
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
    ArmPoseName name = trial_fixed_case(trial, "pose", arm_pose_names, ARM_POSE_NAME_COUNT);
    Shown shown;
    if (show_named(trial, arm, name, &shown))
        measure_overlap(trial, arm, &shown);
}

static void blends_are_clear(Trial *trial, const ArmFixture *arm)
{
    Shown shown;
    if (show_any_blend(trial, arm, &shown))
        measure_overlap(trial, arm, &shown);
}

static void jack_in_is_clear(Trial *trial, const ArmFixture *arm)
{
    Shown shown;
    if (show_any_jack(trial, arm, JACK_RAISE, JACK_LOWER, &shown))
        measure_overlap(trial, arm, &shown);
}

static void each_curl_is_clear(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = hand_pose(&arm->rig, 0, 0);
    int finger = trial_choose(trial, "finger", arm_finger_names, ARM_FINGER_COUNT);
    pose.finger_curl[finger] = trial_draw(trial, "curl", 0, 1);
    measure_pose(trial, arm, &pose);
}

static void four_fingers_are_clear(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = hand_pose(&arm->rig, 0, trial_draw(trial, "curl", 0, 1));
    measure_pose(trial, arm, &pose);
}

static void fist_is_clear(Trial *trial, const ArmFixture *arm)
{
    trial_fixed_case(trial, "case", NULL, 1);
    ArmPose pose = hand_pose(&arm->rig, FIST_THUMB_CURL, 1);
    measure_pose(trial, arm, &pose);
}

static void thumb_clears_palm(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    ArmPose pose = hand_pose(rig, trial_draw(trial, "curl", 0, 1), 0);
    Shown shown;
    if (!show_pose(trial, arm, &pose, &shown))
        return;
    if (rig->palm_piece_count == 0)
        trial_warn(trial, "the rig has no palm_shape, so thumb_1 is left out");
    ArmOverlap overlap = arm_thumb_overlap(rig, shown.placed.boxes);
    measure_shown(trial, arm, &shown, explained_depth_cm(trial, overlap));
}

static void thumb_clears_closed_fingers(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = hand_pose(&arm->rig, trial_draw(trial, "curl", 0, ARM_THUMB_FREE_CURL), 1);
    Shown shown;
    if (!show_pose(trial, arm, &pose, &shown))
        return;
    ArmOverlap overlap = arm_thumb_finger_overlap(&arm->rig, shown.placed.boxes);
    measure_shown(trial, arm, &shown, explained_depth_cm(trial, overlap));
}

static void measure_bent(Trial *trial, const ArmFixture *arm, bool fist, double roll_deg,
                         double flex_deg)
{
    ArmPose pose = hand_pose(&arm->rig, fist ? FIST_THUMB_CURL : 0, fist);
    pose.elbow_flex_deg = arm->rig.limits.elbow_flex_deg.max;
    pose.wrist_roll_deg = roll_deg;
    pose.wrist_flex_deg = flex_deg;
    measure_pose(trial, arm, &pose);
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
    ArmRange roll = arm->rig.limits.wrist_roll_deg, flex = arm->rig.limits.wrist_flex_deg;
    bool fist = trial_choose(trial, "hand", hands, COUNT_OF(hands));
    double roll_deg = trial_draw(trial, "wrist_roll_deg", roll.min, roll.max);
    measure_bent(trial, arm, fist, roll_deg,
                 trial_draw(trial, "wrist_flex_deg", flex.min, flex.max));
}

/* By the judge's kinematics, so that a subject that only reaches can take this too. */
static void judge_boxes(const ArmRig *rig, const ArmPose *pose, Affine boxes[ARM_PART_COUNT])
{
    judge_parts(rig, pose, boxes);
    for (int part = 0; part < ARM_PART_COUNT; part++) {
        ArmBox box = rig->parts[part].box;
        Affine local = affine_from_parts(box.centre_cm, quat_identity(), box.half_cm);
        Affine right = affine_mul(&boxes[part], &local);
        boxes[part] = judge_mirror(rig->side, &right);
    }
}

/* A solver knows nothing of boxes, so this is a rate. */
static void reaches_seldom_overlap(Trial *trial, const ArmFixture *arm)
{
    ReachRequest request = draw_any_request(trial, arm);
    Reached reached;
    if (!ask_reach(trial, arm, &request, &reached))
        return;
    Affine boxes[ARM_PART_COUNT];
    judge_boxes(&arm->rig, &reached.answer.pose, boxes);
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
     PLACES_NAMED,
     ARM_POSE_NAME_COUNT,
     named_poses_are_clear},
    {{"arm.clearance.blends", "Parts stay clear throughout every blend between named poses.", "cm",
      ARM_CLEARANCE_CM, ARM_CASES},
     PLACES_BLENDS,
     0,
     blends_are_clear},
    {{"arm.clearance.jack", "Parts stay clear throughout a jack-in from any named pose.", "cm",
      ARM_CLEARANCE_CM, ARM_CASES},
     PLACES_JACK,
     0,
     jack_in_is_clear},
    {{"arm.clearance.curl", "Parts stay clear over the whole curl of each finger.", "cm",
      ARM_CLEARANCE_CM, ARM_CASES},
     SUBJECT_FORWARD,
     0,
     each_curl_is_clear},
    {{"arm.clearance.four_fingers", "Parts stay clear as the four fingers close together.", "cm",
      ARM_CLEARANCE_CM, ARM_CASES},
     SUBJECT_FORWARD,
     0,
     four_fingers_are_clear},
    {{"arm.clearance.fist", "Parts are clear in a fist with the thumb at 0.30.", "cm",
      ARM_CLEARANCE_CM},
     SUBJECT_FORWARD,
     1,
     fist_is_clear},
    {{"arm.clearance.thumb", "The thumb stays clear of the palm's shape over its whole curl.", "cm",
      ARM_CLEARANCE_CM, ARM_CASES},
     SUBJECT_FORWARD,
     0,
     thumb_clears_palm},
    {{"arm.clearance.thumb_fingers",
      "The thumb stays clear of the closed fingers up to a curl of 0.48, both taken as rounded.",
      "cm", ARM_CLEARANCE_CM, ARM_CASES},
     SUBJECT_FORWARD,
     0,
     thumb_clears_closed_fingers,
     .live_only = true},
    {{"arm.clearance.bent_elbow",
      "Parts are clear with the elbow fully bent and the wrist at its limits.", "cm",
      ARM_CLEARANCE_CM},
     SUBJECT_FORWARD,
     BENT_CASES,
     bent_elbow_is_clear},
    {{"arm.clearance.bent_elbow_any_wrist",
      "Parts stay clear with the elbow fully bent, however the wrist is turned.", "cm",
      ARM_CLEARANCE_CM, ARM_CASES},
     SUBJECT_FORWARD,
     0,
     bent_elbow_clears_any_wrist},
    {{"arm.clearance.reach_overlaps", "The answer to a reach seldom has parts that overlap.",
      "share of cases", 0.01, ARM_CASES, .is_rate = true},
     SUBJECT_REACH | SUBJECT_JOINTS | SUBJECT_LIMITS,
     0,
     reaches_seldom_overlap},
    {{0}},
};
