/* What the arm can do: its poses, a blend, its fingers, a reach, and its mirror image. */
#include "arm/clearance.h"
#include "base/memory.h"
#include "suites/arm/judge.h"
#include "suites/scenarios/scenario.h"

static ArmController arm_in(const ArmRig *rig, ArmPoseName name)
{
    ArmMount mount = arm_mount_default(rig);
    ArmController arm = arm_controller(rig, &mount);
    arm_controller_set_pose(&arm, name);
    arm_controller_settle(&arm);
    return arm;
}

static void keep_sheet(Scenario *scenario, const char *name, const ArmController *arm,
                       const ReachRequest *target, const char *caption)
{
    Staging staging;
    stage_arm(&staging, arm, NULL);
    staging.scene.target = target;
    scenario_keep(scenario, name, arm_picture_sheet(&staging.scene, SCENARIO_VIEW_PX, caption));
}

static double overlap_cm(const ArmRig *rig, const ArmPose *pose)
{
    Affine boxes[ARM_PART_COUNT];
    arm_boxes(rig, pose, boxes);
    return arm_overlap(rig, boxes).depth_cm;
}

static void check_clear(Scenario *scenario, const ArmRig *rig, const char *name, const char *claim,
                        double depth_cm)
{
    scenario_at_most(scenario, name, claim, depth_cm, ARM_CLEARANCE_CM, "cm");
    if (rig->soft)
        scenario->checks[scenario->check_count - 1].skipped = ARM_SOFT_REASON;
}

static void show_poses(Scenario *scenario, const ArmRig *rig)
{
    double excess_deg = 0, miss_cm = 0, deepest_cm = 0, nearest_deg = INFINITY;
    ArmPose poses[ARM_RECIPE_COUNT];
    for (int i = 0; i < ARM_RECIPE_COUNT; i++) {
        ArmController arm = arm_in(rig, (ArmPoseName)i);
        ArmRecipe recipe = arm_named_recipe(rig, (ArmPoseName)i);
        Vec3 pivot_cm = vec3_add(recipe.pivot_cm, recipe.shoulder_shift_cm);
        poses[i] = arm.pose;
        excess_deg = worse(excess_deg, judge_excess_deg(rig, &arm.pose));
        miss_cm = worse(miss_cm, vec3_distance(judge_arm(rig, &arm.pose).hand.origin,
                                               judge_mirror_point(rig->side, pivot_cm)));
        deepest_cm = worse(deepest_cm, overlap_cm(rig, &arm.pose));
        for (int other = 0; other < i; other++)
            nearest_deg = -worse(-nearest_deg, -judge_pose_gap_deg(rig, &poses[other], &arm.pose));
        char name[32];
        text_put(name, sizeof name, "pose-%s", arm_pose_names[i]);
        keep_sheet(scenario, name, &arm, NULL, arm_pose_names[i]);
    }
    scenario_at_most(scenario, "poses_legal", "No named pose is past a limit", excess_deg,
                     SCENARIO_EXACT, "deg");
    scenario_at_most(scenario, "poses_land", "Each hand is where its recipe says", miss_cm,
                     REACH_TOLERANCE_CM, "cm");
    scenario_at_least(scenario, "poses_differ", "No two named poses are alike", nearest_deg, 1,
                      "deg");
    check_clear(scenario, rig, "poses_clear", "No parts overlap in a named pose", deepest_cm);
}

/* A row for each viewpoint and a column for each pose, all in one frame. */
static void keep_series(Scenario *scenario, const char *name, const ArmRig *rig,
                        const ArmPose *poses, const char *const *labels, int count,
                        const ArmViewpoint viewpoints[2])
{
    Image *views = NEW(Image, 2 * count);
    const char **all_labels = NEW(const char *, 2 * count);
    for (int i = 0; i < 2 * count; i++) {
        ArmShot shot = {viewpoints[i / count], 3 * SCENARIO_VIEW_PX / count, 380, poses, count};
        views[i] = arm_picture(&(Scene){rig, poses[i % count]}, &shot);
        all_labels[i] = i < count    ? labels[i]
                        : i == count ? arm_viewpoint_names[shot.viewpoint]
                                     : "";
    }
    scenario_keep(scenario, name, image_sheet(&(Sheet){views, all_labels, 2 * count, count}));
    free(views);
    free(all_labels);
}

static void show_blend(Scenario *scenario, const ArmRig *rig)
{
    ArmController arm = arm_in(rig, ARM_POSE_HIDDEN);
    ArmPose poses[3] = {arm.pose};
    arm_controller_set_pose(&arm, ARM_POSE_POINT);
    for (int i = 1; i < 3; i++) {
        arm_controller_tick(&arm, ARM_BLEND_S / 2);
        poses[i] = arm.pose;
    }
    ArmPose to = arm_named_pose(rig, ARM_POSE_POINT);
    Vec3 swing_deg = vec3_lerp(judge_swing_deg(&poses[0]), judge_swing_deg(&to), 0.5);
    double elbow_deg = (poses[0].elbow_flex_deg + to.elbow_flex_deg) / 2;
    scenario_at_most(scenario, "blend_half_way", "At half time the shoulder and elbow are half way",
                     worse(vec3_distance(judge_swing_deg(&poses[1]), swing_deg),
                           fabs(poses[1].elbow_flex_deg - elbow_deg)),
                     SCENARIO_EXACT, "deg");
    scenario_at_most(scenario, "blend_arrives", "After 0.35 s the blend has arrived",
                     judge_pose_gap_deg(rig, &poses[2], &to), SCENARIO_EXACT, "deg");
    keep_series(scenario, "blend", rig, poses,
                (const char *[]){"hidden", "half way, at 0.175 s", "point"}, 3,
                (ArmViewpoint[]){ARM_FROM_OUTSIDE, ARM_FROM_ABOVE});
}

/* In the frame of a right hand, whose palm faces -Z. */
static Vec3 tip_on_hand_cm(const ArmRig *rig, const ArmPose *pose, int finger)
{
    Affine parts[ARM_PART_COUNT];
    judge_parts(rig, pose, parts);
    const Affine *last = &parts[arm_phalanx(finger, ARM_PHALANX_COUNT - 1)];
    return judge_within(&parts[ARM_HAND], affine_point(last, vec3(rig->tip_cm[finger], 0, 0)));
}

static void keep_hand(Scenario *scenario, const char *name, const ArmRig *rig, const ArmPose *pose)
{
    Image views[3];
    for (int i = 0; i < 3; i++)
        views[i] =
            arm_picture(&(Scene){rig, *pose}, &(ArmShot){(ArmViewpoint)(ARM_FROM_PALM + i),
                                                         SCENARIO_VIEW_PX, SCENARIO_VIEW_PX});
    scenario_keep(scenario, name,
                  image_sheet(&(Sheet){views, &arm_viewpoint_names[ARM_FROM_PALM], 3, 3}));
}

static void show_fingers(Scenario *scenario, const ArmRig *rig)
{
    ArmPose flat = arm_named_pose(rig, ARM_POSE_ZERO), fan = flat, fist = flat;
    fist.finger_curl[ARM_THUMB] = ARM_FIST_THUMB_CURL;
    for (int finger = ARM_INDEX; finger < ARM_FINGER_COUNT; finger++) {
        fan.finger_curl[finger] = 0.2 * finger - 0.1;
        fist.finger_curl[finger] = 1;
    }
    const ArmBox *hand = &rig->parts[ARM_HAND].box;
    Affine palm = affine_from_parts(hand->centre_cm, quat_identity(), hand->half_cm);
    double rise_cm = -INFINITY, gap_share = 0;
    for (int finger = ARM_INDEX; finger < ARM_FINGER_COUNT; finger++) {
        Vec3 straight = tip_on_hand_cm(rig, &flat, finger);
        rise_cm = worse(rise_cm, tip_on_hand_cm(rig, &fan, finger).z - straight.z);
        double length_cm = vec3_distance(straight, rig->parts[arm_phalanx(finger, 0)].offset_cm);
        double gap_cm = judge_box_distance_cm(&palm, tip_on_hand_cm(rig, &fist, finger));
        gap_share = worse(gap_share, gap_cm / length_cm);
    }
    scenario_at_least(scenario, "curls_inward", "Each curled fingertip moves to the palm's side",
                      -rise_cm, 0.1 * arm_scene_scale(rig), "cm");
    scenario_at_most(scenario, "fist_closes", "A fist brings each fingertip to the palm", gap_share,
                     0.35, "finger lengths");
    check_clear(scenario, rig, "fist_clear", "No parts overlap in the fist",
                overlap_cm(rig, &fist));
    keep_hand(scenario, "curls", rig, &fan);
    keep_hand(scenario, "fist", rig, &fist);
}

static void show_thumb(Scenario *scenario, const ArmRig *rig)
{
    static const char *const labels[] = {"thumb at 0", "0.3", "0.65", "1"};
    static const double curls[] = {0, ARM_FIST_THUMB_CURL, 0.65, 1};
    ArmPose poses[COUNT_OF(curls)];
    double away_cm[COUNT_OF(curls)];
    for (size_t i = 0; i < COUNT_OF(curls); i++) {
        poses[i] = arm_named_pose(rig, ARM_POSE_ZERO);
        poses[i].finger_curl[ARM_THUMB] = curls[i];
        away_cm[i] =
            vec3_distance(tip_on_hand_cm(rig, &poses[i], ARM_THUMB), rig->effector_cm[ARM_PALM]);
    }
    scenario_at_least(scenario, "thumb_closes", "The thumb closes toward the palm's centre",
                      away_cm[0] - away_cm[COUNT_OF(curls) - 1], arm_scene_scale(rig), "cm");
    keep_series(scenario, "thumb", rig, poses, labels, COUNT_OF(curls),
                (ArmViewpoint[]){ARM_FROM_PALM, ARM_FROM_THUMB});
}

static ReachResult keep_reach(Scenario *scenario, const char *name, const ArmRig *rig,
                              const ReachRequest *request)
{
    ArmController arm = arm_in(rig, ARM_POSE_ZERO);
    ReachResult result = {.error_cm = NAN};
    arm_controller_reach(&arm, request, &result);
    arm_controller_settle(&arm);
    result.pose = arm.pose;
    char caption[96];
    text_put(caption, sizeof caption, "%s: the fingertip is %.2f cm from its target", name,
             result.error_cm);
    keep_sheet(scenario, name, &arm, request, caption);
    return result;
}

/* The target is where the grip pose has the hand, so any rig can reach it. */
static void show_reaches(Scenario *scenario, const ArmRig *rig)
{
    ArmPose grip = arm_named_pose(rig, ARM_POSE_GRIP);
    Affine wanted = judge_arm(rig, &grip).hand;
    ReachRequest request = {ARM_FINGERTIP, judge_reach_cm(rig, &grip, ARM_FINGERTIP), true,
                            quat_from_axes(wanted.x, wanted.y, wanted.z)};
    ReachResult result = keep_reach(scenario, "reach", rig, &request);
    Affine got = judge_arm(rig, &result.pose).hand;
    scenario_at_most(
        scenario, "reach_lands", "The fingertip is on its target",
        vec3_distance(judge_reach_cm(rig, &result.pose, ARM_FINGERTIP), request.target_cm), 1e-8,
        "cm");
    scenario_at_most(scenario, "reach_turns", "The hand is turned as asked",
                     judge_turn_between_deg(&got, &wanted), 1e-6, "deg");

    Vec3 far_cm = vec3_scale(vec3(105, -10, 20), arm_scene_scale(rig));
    request = (ReachRequest){ARM_FINGERTIP, judge_mirror_point(rig->side, far_cm)};
    result = keep_reach(scenario, "miss", rig, &request);
    double miss_cm =
        vec3_distance(judge_reach_cm(rig, &result.pose, ARM_FINGERTIP), request.target_cm);
    scenario_at_most(scenario, "miss_reported", "Out of range, the true shortfall is reported",
                     result.reachable ? miss_cm : fabs(result.error_cm - miss_cm), SCENARIO_EXACT,
                     "cm");
}

static void show_other_side(Scenario *scenario, const ArmRig *rig)
{
    ArmRig other = *rig;
    other.side = rig->side == ARM_RIGHT ? ARM_LEFT : ARM_RIGHT;
    ArmController arms[2] = {arm_in(rig, ARM_POSE_POINT), arm_in(&other, ARM_POSE_POINT)};
    ArmPlacement placed[2];
    arm_controller_place(&arms[0], &placed[0]);
    arm_controller_place(&arms[1], &placed[1]);
    double gap_cm = 0;
    for (int part = 0; part < ARM_PART_COUNT; part++)
        gap_cm =
            worse(gap_cm,
                  vec3_distance(judge_mirror_point(ARM_LEFT, placed[0].boxes[part].frame.origin_cm),
                                placed[1].boxes[part].frame.origin_cm));
    scenario_at_most(scenario, "mirror", "The other arm is this one's mirror image", gap_cm,
                     SCENARIO_EXACT, "cm");
    const char *side = arm_side_names[other.side];
    char caption[32];
    text_put(caption, sizeof caption, "the %s arm, pointing", side);
    keep_sheet(scenario, side, &arms[1], NULL, caption);
}

void scenario_showcase(Scenario *scenario, const ArmRig *rig)
{
    show_poses(scenario, rig);
    show_blend(scenario, rig);
    show_fingers(scenario, rig);
    show_thumb(scenario, rig);
    show_reaches(scenario, rig);
    show_other_side(scenario, rig);
}
