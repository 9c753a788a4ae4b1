/* What holds of every answer to a reach: it is finite, legal, honest and repeatable. */
#include "suites/arm/ask.h"
#include "suites/arm/draw.h"
#include "suites/arm/miss.h"

static Reached ask_anything(Trial *trial, const ArmFixture *arm)
{
    return ask_reach(trial, arm, draw_any_request(trial, arm));
}

static void answers_are_finite(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_anything(trial, arm);
    if (arm->abilities & SUBJECT_ROTATIONS)
        expect_unit_rotations(trial, reached.answer.rotations);
    trial_measure(trial, !fields_are_finite(reach_operation.answer, &reached.answer));
}

/* Negative when every joint has room. Two points show only the cone and the elbow. */
static double excess_deg(const ArmFixture *arm, const Reached *reached)
{
    const ArmLimits *limits = &arm->rig.limits;
    if (arm->abilities & SUBJECT_JOINTS)
        return judge_arm_excess_deg(&arm->rig, &reached->answer.pose);
    if (arm->abilities & SUBJECT_ROTATIONS) {
        Posture posture = reached_posture(arm, reached);
        return judge_arm_excess_deg(&arm->rig, &posture.pose);
    }
    Vec3 upper = reached->arm.elbow_cm, lower = vec3_sub(reached->arm.hand.origin, upper);
    return worse(degrees(vec3_angle_rad(upper, vec3(1, 0, 0))) - limits->shoulder_cone_deg,
                 judge_outside(degrees(vec3_angle_rad(upper, lower)), limits->elbow_flex_deg));
}

static void answers_are_legal(Trial *trial, const ArmFixture *arm)
{
    const ArmLimits *limits = &arm->rig.limits;
    Reached reached = ask_anything(trial, arm);
    trial_explain(trial, "the upper arm is %.9g deg from +X",
                  degrees(vec3_angle_rad(reached.arm.elbow_cm, vec3(1, 0, 0))));
    trial_explain(trial, "limits: cone %g; elbow %g to %g; wrist roll %g to %g, flex %g to %g deg",
                  limits->shoulder_cone_deg, limits->elbow_flex_deg.min, limits->elbow_flex_deg.max,
                  limits->wrist_roll_deg.min, limits->wrist_roll_deg.max,
                  limits->wrist_flex_deg.min, limits->wrist_flex_deg.max);
    trial_measure(trial, worse(0, excess_deg(arm, &reached)));
    if (arm->abilities & SUBJECT_JOINTS)
        trial_measure(trial, judge_excess_deg(&arm->rig, &reached.answer.pose));
}

/* As far inside the folded arm as 4 cm is inside 15.3 cm. */
static void respects_near_edge(Trial *trial, const ArmFixture *arm)
{
    ArmEffector effector = draw_effector(trial, arm);
    double near_cm = arm->ranges[effector].near_cm;
    Vec3 target_cm = vec3_scale(draw_direction(trial, 180), near_cm * (4 / 15.3));
    Reached reached = ask_reach(trial, arm, position_request(effector, target_cm));
    trial_explain(trial, "no legal pose brings it nearer to the shoulder than %.9g cm", near_cm);
    trial_measure(trial, worse(0, near_cm - vec3_length(reached.effector_cm)));
}

static void reachable_means_hit(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_anything(trial, arm);
    trial_measure(trial,
                  reached.answer.reachable ? worse(0, reached.miss_cm - miss_stated_cm(arm)) : 0);
}

static void hit_means_reachable(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = draw_legal_arm(trial, &arm->rig);
    ReachRequest request = request_for(arm, &pose, draw_effector(trial, arm), false);
    static const char *const orientations[] = {"none", "arbitrary"};
    if ((arm->abilities & SUBJECT_ORIENTATION) &&
        trial_choose(trial, "orientation", orientations, 2)) {
        request.has_orientation = true;
        request.orientation = draw_orientation(trial);
    }
    if (miss_is_on_edge(arm, request.effector, vec3_length(request.target_cm))) {
        trial_discard(trial);
        return;
    }
    Reached reached = ask_reach(trial, arm, request);
    trial_measure(trial, !reached.answer.reachable && !(reached.miss_cm > arm->tolerance_cm) &&
                             miss_shortfall_cm(arm, &request) == 0);
}

static void limited_has_cause(Trial *trial, const ArmFixture *arm)
{
    ReachRequest request = draw_any_request(trial, arm);
    Reached reached = ask_reach(trial, arm, request);
    bool missed = miss_shortfall_cm(arm, &request) > 0 || reached.miss_cm > arm->tolerance_cm ||
                  reached.turn_miss_deg > arm->tolerance_deg;
    trial_measure(trial,
                  reached.answer.limited && !missed ? worse(0, -excess_deg(arm, &reached)) : 0);
}

static void miss_is_limited(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_anything(trial, arm);
    trial_measure(trial,
                  reached.answer.limited ? 0 : worse(0, reached.miss_cm - miss_stated_cm(arm)));
}

static void reports_true_error(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_anything(trial, arm);
    trial_measure(trial, fabs(reached.answer.error_cm - reached.miss_cm));
}

static void reports_true_angles(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_anything(trial, arm);
    trial_measure(trial, fabs(reached.answer.hand_dir_error_deg - reached.direction_miss_deg));
    /* Opposite directions have no shortest way between them, and so no twist. */
    if (reached.direction_miss_deg < 179)
        trial_measure(trial, fabs(fabs(reached.answer.twist_error_deg) - reached.twist_miss_deg));
}

static bool is_alike(const ArmFixture *arm, const Reached *a, const Reached *b)
{
    Posture of_a = reached_posture(arm, a), of_b = reached_posture(arm, b);
    return vec3_distance(of_a.elbow_cm, of_b.elbow_cm) <= miss_stated_cm(arm) &&
           vec3_distance(a->effector_cm, b->effector_cm) <= miss_stated_cm(arm) &&
           (lacks_frames(arm) || judge_posture_gap_deg(&arm->rig, &of_a, &of_b) <=
                                     fmax(arm->accuracy_deg, arm->tolerance_deg));
}

static bool has_same_bits(const ReachAnswer *a, const ReachAnswer *b)
{
#define SAME(field) judge_same_bits(&a->field, &b->field, sizeof a->field)
    return SAME(pose) && SAME(rotations) && SAME(elbow_cm) && SAME(hand_cm) && SAME(reachable) &&
           SAME(limited) && SAME(error_cm) && SAME(hand_dir_error_deg) && SAME(twist_error_deg);
#undef SAME
}

/* What a solver that reuses its last answer might take for the same request. */
static ReachRequest draw_lookalike(Trial *trial, const ArmFixture *arm, ReachRequest request)
{
    request.effector = draw_effector(trial, arm);
    request.target_cm.z += trial_draw(trial, "raised_cm", 0, 0.1);
    Quat turn = quat_about(vec3(1, 0, 0), radians(trial_draw(trial, "turned_deg", 0, 10)));
    request.orientation = quat_mul(request.orientation, turn);
    return request;
}

static ReachRequest draw_unrelated(Trial *trial, const ArmFixture *arm, ReachRequest request)
{
    ArmPose pose = draw_legal_arm(trial, &arm->rig);
    return request_for(arm, &pose, request.effector, request.has_orientation);
}

/* Each answer follows calls of the case's own, so that it fails alone if a subject keeps state. */
static Reached ask_after_others(Trial *trial, const ArmFixture *arm, ReachRequest request,
                                bool after_lookalike)
{
    ReachRequest other = draw_unrelated(trial, arm, request);
    trial_explain(trial, "after another request:");
    ask_reach(trial, arm, other);
    if (after_lookalike) {
        other = draw_lookalike(trial, arm, request);
        trial_explain(trial, "and a similar one:");
        ask_reach(trial, arm, other);
    }
    trial_explain(trial, "comes the request whose two answers must be the same:");
    return ask_reach(trial, arm, request);
}

static void is_repeatable(Trial *trial, const ArmFixture *arm)
{
    static const char *const kinds[] = {"no", "yes"};
    ReachRequest request = draw_any_request(trial, arm);
    trial_scope(trial, "before");
    Reached first = ask_after_others(trial, arm, request, false);
    trial_scope(trial, "between");
    Reached second =
        ask_after_others(trial, arm, request, trial_choose(trial, "similar", kinds, 2));
    bool is_same = has_same_bits(&first.answer, &second.answer) ||
                   (!(arm->abilities & SUBJECT_STRICT) && is_alike(arm, &first, &second));
    if (!is_same && !(arm->abilities & SUBJECT_START))
        trial_explain(trial,
                      "a solver that starts from its last answer should take `start` instead");
    trial_measure(trial, !is_same);
}

const ArmProperty arm_reach_answer_properties[] = {
    {{"arm.reach.finite",
      "Every answer is finite, also at zero distance, at full reach and straight up or down.",
      "faults", 0},
     answers_are_finite},
    {{"arm.reach.legal", "Every answer is within the joint limits.", "deg", ARM_LIMIT_SLACK_DEG},
     answers_are_legal,
     SUBJECT_LIMITS},
    {{"arm.reach.too_near",
      "A target too near the shoulder does not fold the arm beyond its limits.", "cm",
      ARM_EXACT_CM},
     respects_near_edge,
     SUBJECT_LIMITS},
    {{"arm.reach.reachable_is_true",
      "An answer reported as reachable misses by no more than the stated 0.05 cm.", "cm",
      ARM_EXACT_CM},
     reachable_means_hit,
     SUBJECT_REACHABLE},
    {{"arm.reach.hit_is_reachable", "An answer that hits its position is reported as reachable.",
      "faults", 0},
     hit_means_reachable,
     SUBJECT_REACHABLE},
    {{"arm.reach.limited_is_true",
      "An answer reported as limited has missed, or has a joint on a limit.", "deg", ARM_EXACT_DEG},
     limited_has_cause,
     SUBJECT_LIMITED},
    {{"arm.reach.miss_is_limited",
      "An answer that misses by more than the stated 0.05 cm is reported as limited.", "cm",
      ARM_EXACT_CM},
     miss_is_limited,
     SUBJECT_LIMITED},
    {{"arm.reach.reported_error", "The reported position error is the measured one.", "cm",
      ARM_EXACT_CM},
     reports_true_error,
     SUBJECT_ERROR},
    {{"arm.reach.reported_angles", "The reported direction and twist errors are the measured ones.",
      "deg", ARM_EXACT_DEG},
     reports_true_angles,
     SUBJECT_ORIENTATION | SUBJECT_ANGLE_ERRORS},
    {{"arm.reach.repeatable",
      "A request gets the same answer again, whatever was asked in between.", "faults", 0},
     is_repeatable},
    {{0}},
};
