/* How the arm stands in the working cone, and what it makes of a pole, a start and a free wrist. */
#include "arm/natural.h"
#include "suites/arm/cone.h"
#include "suites/arm/draw.h"
#include "suites/arm/evidence.h"
#include "suites/arm/miss.h"

/* An elbow that bends less points nowhere that a player could tell. */
#define STRAIGHT_DEG 10.0

static Posture swivelled(const ArmRig *rig, Vec3 pivot_cm, double swivel_deg)
{
    Quat turn = quat_about(vec3_unit_or(pivot_cm, vec3(1, 0, 0)), radians(swivel_deg));
    return natural_posture(rig, pivot_cm, quat_rotate(turn, natural_bend(rig->side, pivot_cm)));
}

static bool is_bent(const Reached *reached)
{
    Vec3 elbow_cm = reached->arm.elbow_cm, forearm = vec3_sub(reached->arm.hand.origin, elbow_cm);
    return !(degrees(vec3_angle_rad(elbow_cm, forearm)) < STRAIGHT_DEG);
}

/* The angle about `line` between where the elbow points and `toward`. */
static double swivel_from_deg(const Reached *reached, Vec3 line, Vec3 toward)
{
    Vec3 axis = vec3_unit_or(line, vec3(1, 0, 0));
    return degrees(
        vec3_angle_rad(vec3_reject(reached->arm.elbow_cm, axis), vec3_reject(toward, axis)));
}

static void say_of_elbow(Trial *trial, const char *verb, double angle_deg, const char *way)
{
    trial_explain(trial, "the elbow %s %.3g deg %s", verb, angle_deg, way);
    evidence_caption(trial, "the elbow %s %.3g deg %s", verb, angle_deg, way);
}

static void elbow_follows_pole(Trial *trial, const ArmFixture *arm)
{
    Vec3 pivot_cm = draw_in_cone(trial, arm);
    Posture goal = swivelled(&arm->rig, pivot_cm, trial_draw(trial, "swivel_deg", -180, 180));
    ReachRequest request = cone_request(arm, &goal, draw_is_oriented(trial, arm));
    Vec3 aside_cm = vec3_reject(request.pole_cm, vec3_unit_or(pivot_cm, pivot_cm));
    request.pole_cm =
        vec3_add_scaled(request.pole_cm, aside_cm, trial_draw(trial, "further_aside", -0.5, 2));
    request.pole_cm =
        vec3_add_scaled(request.pole_cm, pivot_cm, trial_draw(trial, "further_ahead", -1, 0.5));
    Reached reached = ask_reach(trial, arm, request);
    /* Past the wrist, either line is a fair one to turn about. */
    double off_deg = fmin(swivel_from_deg(&reached, reached.arm.hand.origin, request.pole_cm),
                          swivel_from_deg(&reached, request.target_cm, request.pole_cm));
    say_of_elbow(trial, "points", off_deg, "away from the pole");
    trial_measure(trial, cone_is_free(arm, pivot_cm) && is_bent(&reached) ? off_deg : 0);
}

/* Gives false where the answer says nothing of the solver's own choice. */
static bool ask_in_cone(Trial *trial, const ArmFixture *arm, Reached *reached)
{
    Vec3 pivot_cm = draw_in_cone(trial, arm);
    Posture goal = swivelled(&arm->rig, pivot_cm, 0);
    *reached = ask_reach(trial, arm, cone_request(arm, &goal, draw_is_oriented(trial, arm)));
    trial_measure(trial, 0);
    return cone_is_free(arm, pivot_cm) && is_bent(reached);
}

static void elbow_stays_down(Trial *trial, const ArmFixture *arm)
{
    Reached reached;
    if (!ask_in_cone(trial, arm, &reached))
        return;
    double raised_deg = 90 - swivel_from_deg(&reached, reached.arm.hand.origin, vec3(0, 0, 1));
    say_of_elbow(trial, "points", raised_deg, "above level, where 90 is straight up");
    trial_measure(trial, raised_deg);
}

static void elbow_bends_on_hinge(Trial *trial, const ArmFixture *arm)
{
    Reached reached;
    Affine bones[ARM_BONE_COUNT];
    if (!ask_in_cone(trial, arm, &reached))
        return;
    reached_bones(arm, &reached, bones);
    Vec3 forearm = judge_within(&bones[ARM_BONE_UPPER], bones[ARM_BONE_HAND].origin);
    double off_deg = fabs(degrees(atan2(forearm.y, forearm.z)));
    say_of_elbow(trial, "bends", off_deg, "off its hinge, where 90 is sideways and 180 backward");
    trial_measure(trial, off_deg);
}

static Posture draw_with_wrist(Trial *trial, const ArmFixture *arm, double most_swivel_deg)
{
    const ArmLimits *limits = &arm->rig.limits;
    Vec3 pivot_cm = draw_in_cone(trial, arm);
    double swivel_deg = trial_draw(trial, "swivel_deg", -most_swivel_deg, most_swivel_deg);
    ArmPose pose = swivelled(&arm->rig, pivot_cm, swivel_deg).pose;
    pose.wrist_roll_deg = draw_within(trial, "wrist_roll_deg", limits->wrist_roll_deg);
    pose.wrist_flex_deg = draw_within(trial, "wrist_flex_deg", limits->wrist_flex_deg);
    pose = arm_pose_clamped(&arm->rig, &pose);
    return posture_of_pose(&arm->rig, &pose);
}

static void reaches_from_any_start(Trial *trial, const ArmFixture *arm)
{
    Posture goal = draw_with_wrist(trial, arm, 30);
    trial_scope(trial, "start");
    Posture start = draw_with_wrist(trial, arm, 60);
    ReachRequest request = cone_request(arm, &goal, false);
    request.start = &start;
    ask_miss_beyond(trial, arm, request, 0);
}

static void wrist_bends_sideways(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    Posture goal = draw_with_wrist(trial, arm, 30);
    /* Between the roll and the flex, so that neither changes. */
    Quat flex = quat_about(vec3(0, 1, 0), radians(goal.pose.wrist_flex_deg));
    Quat sideways = quat_about(quat_rotate(quat_inverse(flex), vec3(0, 0, 1)),
                               radians(trial_draw(trial, "wrist_sideways_deg", -30, 30)));
    ReachRequest request = cone_request(arm, &goal, true);
    request.orientation = quat_mul(request.orientation, arm_mirror_rotation(rig->side, sideways));
    Affine hand = judge_rotation(request.orientation);
    hand.origin = goal.hand_cm;
    request.target_cm = judge_effector_cm(rig, &hand, request.effector);
    Reached reached = ask_reach(trial, arm, request);
    trial_measure(trial, miss_of_hand_cm(arm, &request, &reached));
}

const ArmProperty arm_reach_stance_properties[] = {
    {{"arm.reach.pole", "The elbow points toward the pole.", "deg", 10},
     elbow_follows_pole,
     SUBJECT_POLE,
     .given_rig_only = true,
     .in_files_from = 2},
    /* A pole straight out to the side raises the elbow by up to 37 degrees. */
    {{"arm.reach.elbow_up", "In the working cone, the elbow does not point up.", "deg", 40},
     elbow_stays_down,
     .given_rig_only = true,
     .in_files_from = 2},
    /* Bones that are only aimed, each by the shortest turn, stray by up to 75 degrees. */
    {{"arm.reach.hinge", "In the working cone, the elbow does not bend against its hinge.", "deg",
      85},
     elbow_bends_on_hinge,
     .given_rig_only = true,
     .lack = lacks_frames,
     .in_files_from = 2},
    {{"arm.reach.any_start", "A target in the working cone is reached from any start there.", "cm",
      ARM_EXACT_CM},
     reaches_from_any_start,
     SUBJECT_START,
     .given_rig_only = true,
     .accuracies = 1,
     .in_files_from = 2},
    {{"arm.reach.free_wrist", "A wrist of three axes also bends sideways.", "cm", ARM_EXACT_CM},
     wrist_bends_sideways,
     SUBJECT_ORIENTATION | SUBJECT_ROTATIONS,
     .given_rig_only = true,
     .accuracies = 1,
     .in_files_from = 2},
    {{0}},
};
