/* How the subject's parts move with the pose. */
#include "suites/arm/ask.h"
#include "suites/arm/draw.h"
#include "suites/arm/explain.h"

/* Below this a curl may move a fingertip by less than a subject's rounding. */
#define CLEAR_CURL 0.05

/* Any legal pose, as a right arm. */
static Placed place_any(Trial *trial, const ArmFixture *arm)
{
    return ask_forward(trial, arm, ARM_RIGHT, draw_legal_pose(trial, &arm->rig, NULL));
}

/* Measures the worst of one number a part, and names the part. */
static void measure_parts(Trial *trial, const double measures[ARM_PART_COUNT])
{
    int worst = 0;
    for (int part = 1; part < ARM_PART_COUNT; part++)
        if (measures[part] > measures[worst] || isnan(measures[part]))
            worst = part;
    trial_explain(trial, "the part furthest out is %s", arm_part_names[worst]);
    trial_measure(trial, measures[worst]);
}

static double frame_gap_cm(const Affine *a, const Affine *b)
{
    return worse(worse(vec3_distance(a->origin, b->origin), vec3_distance(a->x, b->x)),
                 worse(vec3_distance(a->y, b->y), vec3_distance(a->z, b->z)));
}

/* How far each part's frame, box and fingertip are between two placements. */
static void placement_gaps(const Placed *a, const Placed *b, double gaps_cm[ARM_PART_COUNT])
{
    for (int part = 0; part < ARM_PART_COUNT; part++)
        gaps_cm[part] = worse(frame_gap_cm(&a->parts[part], &b->parts[part]),
                              frame_gap_cm(&a->boxes[part], &b->boxes[part]));
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++) {
        double *gap_cm = &gaps_cm[arm_phalanx(finger, ARM_PHALANX_COUNT - 1)];
        *gap_cm = worse(*gap_cm, vec3_distance(a->tip_cm[finger], b->tip_cm[finger]));
    }
}

static Vec3 pivot_on_parent(const ArmRig *rig, const Placed *placed, int part)
{
    return judge_within(&placed->parts[rig->parts[part].parent], placed->parts[part].origin);
}

static void parts_follow_definition(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    ArmPose pose = draw_legal_pose(trial, rig, NULL);
    Placed placed = ask_forward(trial, arm, ARM_RIGHT, pose), expected;
    judge_parts(rig, &pose, expected.parts);
    for (int part = 0; part < ARM_PART_COUNT; part++)
        expected.boxes[part] = judge_box(&expected.parts[part], rig->parts[part].box);
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        expected.tip_cm[finger] =
            affine_point(&expected.parts[arm_phalanx(finger, ARM_PHALANX_COUNT - 1)],
                         vec3(rig->tip_cm[finger], 0, 0));
    double gaps_cm[ARM_PART_COUNT];
    placement_gaps(&placed, &expected, gaps_cm);
    measure_parts(trial, gaps_cm);
}

static void pivots_stay_on_parents(Trial *trial, const ArmFixture *arm)
{
    Placed placed = place_any(trial, arm);
    double moved_cm[ARM_PART_COUNT] = {0};
    for (int part = ARM_UPPER_ARM; part < ARM_ROD; part++)
        moved_cm[part] = vec3_distance(pivot_on_parent(&arm->rig, &placed, part),
                                       arm->rig.parts[part].offset_cm);
    measure_parts(trial, moved_cm);
}

/* A turn about an axis is the only kind that leaves the axis where it was. */
static void hinges_keep_their_axes(Trial *trial, const ArmFixture *arm)
{
    Placed placed = place_any(trial, arm);
    double tilts_deg[ARM_PART_COUNT] = {0};
    for (int id = ARM_FOREARM; id < ARM_ROD; id++) {
        const ArmPart *part = &arm->rig.parts[id];
        Affine rest = judge_rotation(part->rest);
        Vec3 axis = affine_vector(&placed.parts[part->parent], affine_vector(&rest, part->axis));
        tilts_deg[id] = degrees(vec3_angle_rad(axis, affine_vector(&placed.parts[id], part->axis)));
    }
    measure_parts(trial, tilts_deg);
}

enum { SENSE_COUNT = 6 };

static void joints_turn_the_right_way(Trial *trial, const ArmFixture *arm)
{
    static const char *const names[SENSE_COUNT] = {"yaw goes right",
                                                   "pitch goes up",
                                                   "shoulder roll lifts the thumb",
                                                   "the elbow folds up",
                                                   "wrist roll lifts the thumb",
                                                   "flex goes toward the palm"};
    static const struct {
        ArmPose pose;
        ArmFinger finger;
        Vec3 way;
    } senses[SENSE_COUNT] = {
        {{.shoulder_yaw_deg = 10}, ARM_MIDDLE, {0, 1, 0}},
        {{.shoulder_pitch_deg = 10}, ARM_MIDDLE, {0, 0, 1}},
        {{.shoulder_roll_deg = 10}, ARM_THUMB, {0, 0, 1}},
        {{.elbow_flex_deg = 10}, ARM_MIDDLE, {0, 0, 1}},
        {{.wrist_roll_deg = 10}, ARM_THUMB, {0, 0, 1}},
        {{.wrist_flex_deg = 10}, ARM_MIDDLE, {0, 0, -1}},
    };
    int joint = trial_fixed_case(trial, "sense", names, SENSE_COUNT);
    Placed rest = ask_forward(trial, arm, ARM_RIGHT, (ArmPose){0});
    Placed turned = ask_forward(trial, arm, ARM_RIGHT, senses[joint].pose);
    ArmFinger finger = senses[joint].finger;
    double moved_cm =
        vec3_dot(vec3_sub(turned.tip_cm[finger], rest.tip_cm[finger]), senses[joint].way);
    trial_explain(trial, "the %s's tip moves %.6g cm that way", arm_finger_names[finger], moved_cm);
    trial_measure(trial, !(moved_cm > arm->tolerance_cm));
}

/* From the rod's rest place, along its own axes. */
static Vec3 rod_travel_cm(const ArmRig *rig, const Placed *placed)
{
    Affine rest = judge_rotation(rig->parts[ARM_ROD].rest);
    rest.origin = rig->parts[ARM_ROD].offset_cm;
    return judge_within(&rest, pivot_on_parent(rig, placed, ARM_ROD));
}

static void rod_stays_in_stroke(Trial *trial, const ArmFixture *arm)
{
    Placed placed = place_any(trial, arm);
    Vec3 travel = rod_travel_cm(&arm->rig, &placed);
    trial_explain(trial, "the rod has moved by " POINT " cm", XYZ(travel));
    trial_measure(trial,
                  vec3_distance(travel, vec3(clamp(travel.x, -arm->rig.rod_stroke_cm, 0), 0, 0)));
}

static void rod_follows_elbow(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    double max_deg = rig->limits.elbow_flex_deg.max;
    ArmPose pose = draw_legal_arm(trial, rig), bent = pose;
    bent.elbow_flex_deg = lerp(pose.elbow_flex_deg, max_deg, trial_draw(trial, "further", 0, 1));
    Placed before = ask_forward(trial, arm, ARM_RIGHT, pose);
    Placed after = ask_forward(trial, arm, ARM_RIGHT, bent);
    double drawn_cm = rod_travel_cm(rig, &before).x - rod_travel_cm(rig, &after).x;
    double share = max_deg > 0 ? (bent.elbow_flex_deg - pose.elbow_flex_deg) / max_deg : 0;
    trial_explain(trial, "the rod draws back %.9g cm, and should by %.9g cm", drawn_cm,
                  share * rig->rod_stroke_cm);
    trial_measure(trial, fabs(drawn_cm - share * rig->rod_stroke_cm));
}

/* Where a fingertip is in the hand's frame, straight and then curled by a drawn amount. */
static void tip_on_hand(Trial *trial, const ArmFixture *arm, int finger, Vec3 tip_cm[2])
{
    ArmPose pose = draw_legal_arm(trial, &arm->rig);
    double curls[] = {0, trial_draw(trial, "curl", CLEAR_CURL, 1)};
    for (int i = 0; i < 2; i++) {
        pose.finger_curl[finger] = curls[i];
        Placed placed = ask_forward(trial, arm, ARM_RIGHT, pose);
        tip_cm[i] = judge_within(&placed.parts[ARM_HAND], placed.tip_cm[finger]);
    }
}

static void fingers_curl_toward_palm(Trial *trial, const ArmFixture *arm)
{
    int finger = ARM_INDEX +
                 trial_choose(trial, "finger", arm_finger_names + ARM_INDEX, ARM_FINGER_COUNT - 1);
    Vec3 tip_cm[2];
    tip_on_hand(trial, arm, finger, tip_cm);
    double dropped_cm = tip_cm[0].z - tip_cm[1].z;
    trial_explain(trial, "the tip moves %.6g cm toward the palm's side", dropped_cm);
    trial_measure(trial, !(dropped_cm > arm->tolerance_cm));
}

static void thumb_closes_on_palm(Trial *trial, const ArmFixture *arm)
{
    Vec3 tip_cm[2], palm = arm->rig.effector_cm[ARM_PALM];
    tip_on_hand(trial, arm, ARM_THUMB, tip_cm);
    double open_cm = vec3_distance(tip_cm[0], palm), closed_cm = vec3_distance(tip_cm[1], palm);
    trial_explain(trial, "the tip goes from %.6g to %.6g cm from the palm's centre", open_cm,
                  closed_cm);
    trial_measure(trial, !(closed_cm < open_cm - arm->tolerance_cm));
}

static void fist_brings_tips_to_palm(Trial *trial, const ArmFixture *arm)
{
    int finger = ARM_INDEX + trial_fixed_case(trial, "finger", arm_finger_names + ARM_INDEX,
                                              ARM_FINGER_COUNT - 1);
    Placed open = ask_forward(trial, arm, ARM_RIGHT, (ArmPose){0});
    Placed fist = ask_forward(trial, arm, ARM_RIGHT, (ArmPose){.finger_curl = {0.3, 1, 1, 1, 1}});
    double length_cm =
        vec3_distance(open.tip_cm[finger], open.parts[arm_phalanx(finger, 0)].origin);
    double gap_cm = judge_box_distance_cm(&fist.boxes[ARM_HAND], fist.tip_cm[finger]);
    trial_explain(trial, "the tip of a %.4g cm finger is %.4g cm from the palm", length_cm, gap_cm);
    trial_measure(trial, gap_cm / length_cm);
}

static void one_curl_moves_one_finger(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = draw_legal_pose(trial, &arm->rig, NULL);
    Placed before = ask_forward(trial, arm, ARM_RIGHT, pose);
    int finger = trial_choose(trial, "finger", arm_finger_names, ARM_FINGER_COUNT);
    pose.finger_curl[finger] = trial_draw(trial, "new_curl", 0, 1);
    Placed after = ask_forward(trial, arm, ARM_RIGHT, pose);
    double gaps_cm[ARM_PART_COUNT];
    placement_gaps(&before, &after, gaps_cm);
    for (int phalanx = 0; phalanx < ARM_PHALANX_COUNT; phalanx++)
        gaps_cm[arm_phalanx(finger, phalanx)] = 0;
    measure_parts(trial, gaps_cm);
}

static void left_mirrors_right(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = draw_legal_pose(trial, &arm->rig, NULL);
    Placed right = ask_forward(trial, arm, ARM_RIGHT, pose);
    Placed left = ask_forward(trial, arm, ARM_LEFT, pose);
    for (int part = 0; part < ARM_PART_COUNT; part++) {
        left.parts[part] = judge_mirror(ARM_LEFT, &left.parts[part]);
        left.boxes[part] = judge_mirror(ARM_LEFT, &left.boxes[part]);
    }
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        left.tip_cm[finger] = judge_mirror_point(ARM_LEFT, left.tip_cm[finger]);
    double gaps_cm[ARM_PART_COUNT];
    placement_gaps(&right, &left, gaps_cm);
    measure_parts(trial, gaps_cm);
}

const ArmProperty arm_joints_properties[] = {
    {{"arm.joints.placement", "Every part, box and fingertip is where the rig and the pose put it.",
      "cm", ARM_EXACT_CM},
     parts_follow_definition},
    {{"arm.joints.pivots_stay", "No pivot moves on its parent.", "cm", ARM_EXACT_CM},
     pivots_stay_on_parents},
    {{"arm.joints.own_axis", "Each hinge turns about its own axis only.", "deg", ARM_EXACT_DEG},
     hinges_keep_their_axes},
    {{"arm.joints.sense", "A positive angle turns each joint the documented way.", "faults", 0},
     joints_turn_the_right_way,
     .fixed_cases = SENSE_COUNT},
    {{"arm.joints.rod_stroke", "The rod stays on its line and within its stroke.", "cm",
      ARM_EXACT_CM},
     rod_stays_in_stroke},
    {{"arm.joints.rod_follows", "The rod draws back steadily as the elbow bends.", "cm",
      ARM_EXACT_CM},
     rod_follows_elbow},
    {{"arm.joints.fingers_curl", "Fingers curl toward the palm.", "faults", 0},
     fingers_curl_toward_palm},
    {{"arm.joints.fist", "A fist brings each fingertip to the palm.", "finger lengths", 0.35},
     fist_brings_tips_to_palm,
     .fixed_cases = ARM_FINGER_COUNT - 1,
     .given_rig_only = true},
    {{"arm.joints.thumb_closes", "The thumb closes toward the palm's centre.", "faults", 0},
     thumb_closes_on_palm},
    {{"arm.joints.one_finger", "A curl moves nothing but its own finger.", "cm", ARM_EXACT_CM},
     one_curl_moves_one_finger},
    {{"arm.joints.mirror", "The left arm is the mirror image of the right.", "cm", ARM_EXACT_CM},
     left_mirrors_right},
    {{0}},
};
