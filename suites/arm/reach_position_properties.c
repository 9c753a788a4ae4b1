/* Reaching for a position alone. A two-bone solver without limits can take all of these:
 * missing by less than a legal pose could is a matter for the legality properties. */
#include "suites/arm/ask.h"
#include "suites/arm/draw.h"
#include "suites/arm/explain.h"
#include "suites/arm/miss.h"

static void reaches_legal_positions(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = draw_legal_arm(trial, &arm->rig);
    ask_miss_beyond(trial, arm, request_for(arm, &pose, draw_effector(trial, arm), false), 0);
}

/* No other property shifts the shoulder, so this one checks all that the answer says. */
static void judge_shifted_reports(Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                                  const Reached *reached)
{
    const ReachAnswer *answer = &reached->answer;
    Vec3 shoulder_cm = judge_mirror_point(arm->rig.side, request->shoulder_shift_cm);
    if (arm->abilities & SUBJECT_POINTS) {
        double upper_cm = vec3_distance(answer->elbow_cm, shoulder_cm);
        double lower_cm = vec3_distance(answer->hand_cm, answer->elbow_cm);
        trial_explain(trial, "from the shifted shoulder, its points make bones of %.9g and %.9g cm",
                      upper_cm, lower_cm);
        trial_measure(trial, fabs(upper_cm - arm_upper_cm(&arm->rig)));
        trial_measure(trial, fabs(lower_cm - arm_lower_cm(&arm->rig)));
        trial_measure(trial, vec3_distance(answer->elbow_cm, reached->arm.elbow_cm));
        trial_measure(trial, vec3_distance(answer->hand_cm, reached->arm.hand.origin));
    }
    if (arm->abilities & SUBJECT_ERROR)
        trial_measure(trial, fabs(answer->error_cm - reached->miss_cm));
    if ((arm->abilities & SUBJECT_REACHABLE) && !answer->reachable &&
        miss_shortfall_cm(arm, request) == 0 &&
        !miss_is_on_edge(arm, request->effector, vec3_distance(request->target_cm, shoulder_cm)))
        trial_fail(trial, "a target in range is reported as unreachable");
}

static void reaches_from_shifted_shoulder(Trial *trial, const ArmFixture *arm)
{
    static const char *const orientations[] = {"none", "the pose's"};
    ArmPose pose = draw_legal_pose(trial, &arm->rig, NULL);
    ArmEffector effector = draw_effector(trial, arm);
    bool oriented = (arm->abilities & SUBJECT_ORIENTATION) &&
                    trial_choose(trial, "orientation", orientations, 2);
    ReachRequest request = request_for(arm, &pose, effector, oriented);
    request.shoulder_shift_cm = pose.shoulder_shift_cm;
    explain_pose(trial, "the target is that of", &pose);
    Reached reached = ask_reach(trial, arm, request);
    trial_measure(trial, miss_of_hand_cm(arm, &request, &reached));
    judge_shifted_reports(trial, arm, &request, &reached);
}

static void reaches_cone(Trial *trial, const ArmFixture *arm)
{
    ArmEffector effector = draw_effector(trial, arm);
    Vec3 local = range_unfolded(&arm->rig, &arm->ranges[effector], effector,
                                trial_draw(trial, "unfolded", 0, 1));
    ReachRequest request =
        position_request(effector, vec3_scale(draw_direction(trial, 60), vec3_length(local)));
    ask_miss_beyond(trial, arm, request, range_miss_cm(&arm->rig, local, request.target_cm));
}

static void covers_workspace(Trial *trial, const ArmFixture *arm)
{
    Vec3 target = draw_point(trial, 1.1 * arm->ranges[ARM_PIVOT].far_cm);
    double least_cm = arm->abilities & SUBJECT_LIMITS
                          ? range_pivot_miss_cm(&arm->rig, target)
                          : range_free_miss_cm(&arm->rig, ARM_PIVOT, target);
    ask_miss_beyond(trial, arm, position_request(ARM_PIVOT, target), least_cm);
}

static void comes_nearest(Trial *trial, const ArmFixture *arm)
{
    ArmEffector effector = draw_effector(trial, arm);
    double distance_cm = trial_draw(trial, "distance_cm", 0, 1.25 * arm->ranges[effector].far_cm);
    ReachRequest request =
        position_request(effector, vec3_scale(draw_direction(trial, 180), distance_cm));
    trial_scope(trial, "rival");
    ArmPose rival = draw_legal_arm(trial, &arm->rig);
    double rival_cm = range_miss_cm(&arm->rig, range_on_upper_arm(&arm->rig, &rival, effector),
                                    request.target_cm);
    ask_miss_beyond(trial, arm, request, fmin(rival_cm, miss_known_cm(arm, &request)));
}

static void handles_singular_targets(Trial *trial, const ArmFixture *arm)
{
    ReachRequest request = draw_singular_position(trial, arm);
    ask_miss_beyond(trial, arm, request, miss_known_cm(arm, &request));
}

static void keeps_bone_lengths(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_reach(trial, arm, draw_any_request(trial, arm));
    double upper_cm = vec3_length(reached.answer.elbow_cm);
    double lower_cm = vec3_distance(reached.answer.hand_cm, reached.answer.elbow_cm);
    trial_explain(trial, "the bones are %.9g and %.9g cm long, and should be %.9g and %.9g cm",
                  upper_cm, lower_cm, arm_upper_cm(&arm->rig), arm_lower_cm(&arm->rig));
    trial_measure(trial, worse(fabs(upper_cm - arm_upper_cm(&arm->rig)),
                               fabs(lower_cm - arm_lower_cm(&arm->rig))));
}

static void points_match_joints(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_reach(trial, arm, draw_any_request(trial, arm));
    double elbow_cm = vec3_distance(reached.answer.elbow_cm, reached.arm.elbow_cm);
    double hand_cm = vec3_distance(reached.answer.hand_cm, reached.arm.hand.origin);
    trial_explain(trial,
                  "it reports the elbow %.9g cm and the hand %.9g cm from where its joints "
                  "put them",
                  elbow_cm, hand_cm);
    trial_measure(trial, worse(elbow_cm, hand_cm));
}

enum { FAR_COUNT = 3, FAR_CASES = FAR_COUNT * ARM_EFFECTOR_COUNT };

/* Straight ahead, as far beyond the fingertip as 85, 120 and 300 cm are for a reach of 78.64 cm.
 * Cases for effectors that the subject lacks repeat those that it has. */
static ReachRequest far_request(Trial *trial, const ArmFixture *arm)
{
    static const double ratios[FAR_COUNT] = {85 / 78.64, 120 / 78.64, 300 / 78.64};
    int number = trial_fixed_case(trial, "case", NULL, FAR_CASES);
    ArmEffector effector = arm->effectors[number / FAR_COUNT % arm->effector_count];
    double far_cm = fmax(arm->ranges[effector].far_cm, arm->ranges[ARM_FINGERTIP].far_cm);
    return position_request(effector, vec3(ratios[number % FAR_COUNT] * far_cm, 0, 0));
}

static void far_targets_fall_short(Trial *trial, const ArmFixture *arm)
{
    ReachRequest request = far_request(trial, arm);
    Reached reached = ask_reach(trial, arm, request);
    double shortfall_cm = miss_known_cm(arm, &request);
    trial_explain(trial, "the arm is %.9g cm too short", shortfall_cm);
    trial_measure(trial,
                  worse(0, reached.miss_cm - shortfall_cm - miss_shortfall_cm(arm, &request)));
    trial_measure(trial, worse(0, vec3_length(reached.effector_cm) -
                                      range_longest_cm(&arm->rig, request.effector)));
}

static void far_targets_straighten_arm(Trial *trial, const ArmFixture *arm)
{
    ReachRequest request = far_request(trial, arm);
    Reached reached = ask_reach(trial, arm, request);
    Vec3 elbow = reached.arm.elbow_cm;
    double bend_deg = degrees(vec3_angle_rad(elbow, vec3_sub(reached.arm.hand.origin, elbow)));
    trial_measure(trial,
                  worse(0, bend_deg - arm->ranges[request.effector].stretched.elbow_flex_deg));
}

static void far_targets_are_unreachable(Trial *trial, const ArmFixture *arm)
{
    trial_measure(trial, ask_reach(trial, arm, far_request(trial, arm)).answer.reachable);
}

static void far_targets_are_limited(Trial *trial, const ArmFixture *arm)
{
    trial_measure(trial, !ask_reach(trial, arm, far_request(trial, arm)).answer.limited);
}

static ReachRequest draw_past_far_edge(Trial *trial, const ArmFixture *arm, double past_cm)
{
    ArmEffector effector = draw_effector(trial, arm);
    return position_request(
        effector, vec3_scale(draw_direction(trial, 60), arm->ranges[effector].far_cm + past_cm));
}

static void reaches_inside_far_edge(Trial *trial, const ArmFixture *arm)
{
    ReachRequest request = draw_past_far_edge(trial, arm, -0.2);
    ask_miss_beyond(trial, arm, request, miss_known_cm(arm, &request));
}

#define PAST_EDGE_CM 0.5

static void refuses_outside_far_edge(Trial *trial, const ArmFixture *arm)
{
    ReachRequest request = draw_past_far_edge(trial, arm, PAST_EDGE_CM);
    Reached reached = ask_reach(trial, arm, request);
    /* The edge is that of the rig's limits. An arm without them, or a coarse one, may get there. */
    double least_cm =
        arm->abilities & SUBJECT_LIMITS
            ? PAST_EDGE_CM
            : vec3_length(request.target_cm) - range_longest_cm(&arm->rig, request.effector);
    bool hits = fmax(least_cm, reached.miss_cm) <= miss_stated_cm(arm) + arm->tolerance_cm;
    trial_measure(trial, reached.answer.reachable && !hits);
}

const ArmProperty arm_reach_position_properties[] = {
    {{"arm.reach.position",
      "Asked for a position that a legal pose reaches, the solver reaches it.", "cm", ARM_EXACT_CM,
      ARM_COVERING_CASES},
     reaches_legal_positions,
     .accuracies = 1},
    {{"arm.reach.shifted",
      "From a shifted shoulder, what a legal pose reaches is reached, and reported truly.", "cm",
      ARM_EXACT_CM},
     reaches_from_shifted_shoulder,
     SUBJECT_SHIFT,
     .accuracies = 1},
    {{"arm.reach.cone",
      "Within 60 degrees of straight ahead, every distance from folded to straight is reached.",
      "cm", ARM_EXACT_CM},
     reaches_cone,
     .accuracies = 1},
    {{"arm.reach.workspace",
      "All round the shoulder, the pivot comes as near to its target as any legal pose can.", "cm",
      ARM_EXACT_CM, ARM_COVERING_CASES, .plot = "reach_workspace"},
     covers_workspace,
     SUBJECT_PIVOT,
     .accuracies = 1},
    {{"arm.reach.nearest", "No legal pose comes nearer to a target than the answer does.", "cm",
      ARM_EXACT_CM},
     comes_nearest,
     .accuracies = 1},
    {{"arm.reach.singular",
      "Targets at zero distance, at either end of the range or on an axis get the nearest pose.",
      "cm", ARM_EXACT_CM},
     handles_singular_targets,
     .accuracies = 1},
    {{"arm.reach.bone_lengths", "The upper arm and the forearm keep their lengths.", "cm",
      ARM_EXACT_CM, ARM_COVERING_CASES},
     keeps_bone_lengths,
     SUBJECT_POINTS},
    {{"arm.reach.points_match_joints",
      "The reported elbow and hand are where the reported joints put them.", "cm", ARM_EXACT_CM},
     points_match_joints,
     SUBJECT_POINTS | SUBJECT_JOINTS},
    {{"arm.reach.far_shortfall", "A target far out of range is missed by just what the arm lacks.",
      "cm", ARM_EXACT_CM},
     far_targets_fall_short,
     .fixed_cases = FAR_CASES,
     .accuracies = 1},
    {{"arm.reach.far_straight", "A target far out of range gets a straight arm.", "deg",
      ARM_EXACT_DEG},
     far_targets_straighten_arm,
     SUBJECT_STRICT,
     .fixed_cases = FAR_CASES},
    {{"arm.reach.far_unreachable", "A target far out of range is reported as unreachable.",
      "faults", 0},
     far_targets_are_unreachable,
     SUBJECT_REACHABLE,
     .fixed_cases = FAR_CASES},
    {{"arm.reach.far_limited", "A target far out of range is reported as limited.", "faults", 0},
     far_targets_are_limited,
     SUBJECT_LIMITED,
     .fixed_cases = FAR_CASES},
    {{"arm.reach.inside_edge", "A target 2 mm inside the far edge is reached.", "cm", ARM_EXACT_CM},
     reaches_inside_far_edge,
     .accuracies = 1},
    {{"arm.reach.outside_edge", "A target 5 mm outside the far edge is reported as unreachable.",
      "faults", 0},
     refuses_outside_far_edge,
     SUBJECT_REACHABLE},
    {{0}},
};
