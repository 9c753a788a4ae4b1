#include "suites/arm/miss.h"

/* An effector off the forearm's line gets a little further if the wrist bends to line it up. */
static double wrist_gain_cm(const ArmRig *rig, ArmEffector effector)
{
    return range_free_miss_cm(rig, effector, vec3(range_longest_cm(rig, effector), 0, 0));
}

/* At worst it stops where it begins to soften. A hand that is told how to turn adds no reach. */
double miss_shortfall_cm(const ArmFixture *arm, const ReachRequest *request)
{
    if (arm->abilities & SUBJECT_STRICT)
        return 0;
    const ArmRig *rig = &arm->rig;
    Vec3 offset_cm = judge_mirror_point(rig->side, rig->effector_cm[request->effector]);
    Vec3 goal_cm =
        vec3_sub(request->target_cm, judge_mirror_point(rig->side, request->shoulder_shift_cm));
    double full_cm = arm_length_cm(rig), stiff_cm = 0;
    if (request->has_orientation) {
        Affine hand = judge_rotation(request->orientation);
        goal_cm = vec3_sub(goal_cm, affine_vector(&hand, offset_cm));
    } else {
        double gain_cm = wrist_gain_cm(rig, request->effector);
        double past_cm = vec3_length(goal_cm) - arm->ranges[request->effector].far_cm;
        stiff_cm = clamp(past_cm + gain_cm, 0, gain_cm);
        full_cm += vec3_length(offset_cm);
    }
    return fmax(stiff_cm, fmin(vec3_length(goal_cm), full_cm) - arm->soft_from * full_cm);
}

/* An iterative solver stops when the miss is within its accuracy, as single precision has it. */
static double less_rounding_cm(const ArmFixture *arm, double miss_cm)
{
    bool is_rounding = !(arm->abilities & SUBJECT_STRICT) && miss_cm > arm->accuracy_cm &&
                       miss_cm <= arm->accuracy_cm + fmin(ARM_FLOAT_CM, arm->accuracy_cm);
    return is_rounding ? arm->accuracy_cm : worse(0, miss_cm);
}

/* The nearest that the limits let the effector come to the shoulder, on a straight wrist too. */
static double folded_within_limits_cm(const ArmFixture *arm, ArmEffector effector)
{
    ArmPose folded = {.elbow_flex_deg = arm->rig.limits.elbow_flex_deg.max};
    return fmax(arm->ranges[effector].near_cm,
                vec3_length(range_on_upper_arm(&arm->rig, &folded, effector)));
}

/* Finding the very nearest pose is a habit of the built-in core. Any solver must hit what it can
 * and point at what is too far, but may clamp in its own way where a limit or a fold stops it. */
static double allowed_if_not_strict_cm(const ArmFixture *arm, const ReachRequest *request,
                                       double least_cm)
{
    const double clamping_factor = 3;
    const ArmRig *rig = &arm->rig;
    const EffectorRange *range = &arm->ranges[request->effector];
    bool limited = arm->abilities & SUBJECT_LIMITS;
    double distance_cm = vec3_length(request->target_cm);
    double folded_cm = limited ? folded_within_limits_cm(arm, request->effector)
                               : range_free_miss_cm(rig, request->effector, vec3(0, 0, 0));
    if (distance_cm < folded_cm + REACH_TOLERANCE_CM)
        return INFINITY;
    /* The usual pole may ask for an elbow that the limits forbid. */
    if (limited && (arm->abilities & SUBJECT_POLE) && vec3_length(request->pole_cm) == 0 &&
        !range_allows_any_elbow(rig, request->target_cm))
        return INFINITY;
    bool is_blocked = limited && least_cm > fmax(0, distance_cm - range->far_cm) + ARM_FLOAT_CM;
    return (is_blocked ? clamping_factor : 1) * least_cm + miss_shortfall_cm(arm, request);
}

void ask_miss_beyond(Trial *trial, const ArmFixture *arm, ReachRequest request, double allowed_cm)
{
    Reached reached = ask_reach(trial, arm, request);
    bool limited = arm->abilities & SUBJECT_LIMITS;
    if (!limited)
        allowed_cm =
            fmin(allowed_cm, range_free_miss_cm(&arm->rig, request.effector, request.target_cm));
    trial_explain(trial, "%s comes within %.9g cm",
                  limited ? "a legal pose" : "an arm without limits", allowed_cm);
    if (!(arm->abilities & SUBJECT_STRICT))
        allowed_cm = allowed_if_not_strict_cm(arm, &request, allowed_cm);
    trial_measure(trial, less_rounding_cm(arm, reached.miss_cm - allowed_cm));
    /* A larger miss is no habit. */
    if (trial_explaining(trial) && trial_failed(trial) && !(arm->abilities & SUBJECT_STRICT) &&
        reached.miss_cm - allowed_cm < 0.05 * arm_length_cm(&arm->rig))
        trial_explain(trial, "if it is iterative, declare its `accuracy`; if it holds back from "
                             "full reach, `soft_from`");
}

double miss_known_cm(const ArmFixture *arm, const ReachRequest *request)
{
    const ArmRig *rig = &arm->rig;
    ArmEffector effector = request->effector;
    if (effector == ARM_PIVOT)
        return range_pivot_miss_cm(rig, request->target_cm);
    Vec3 local =
        range_at_distance(rig, &arm->ranges[effector], effector, vec3_length(request->target_cm));
    return range_miss_cm(rig, local, request->target_cm);
}

double miss_of_hand_cm(const ArmFixture *arm, const ReachRequest *request, const Reached *reached)
{
    double lever_cm = vec3_length(arm->rig.effector_cm[ARM_FINGERTIP]);
    return worse(less_rounding_cm(arm, reached->miss_cm - miss_shortfall_cm(arm, request)),
                 lever_cm * radians(reached->turn_miss_deg - arm->accuracy_deg));
}

double miss_stated_cm(const ArmFixture *arm)
{
    return arm->abilities & SUBJECT_STRICT ? REACH_TOLERANCE_CM
                                           : fmax(REACH_TOLERANCE_CM, arm->accuracy_cm);
}

bool miss_is_on_edge(const ArmFixture *arm, ArmEffector effector, double distance_cm)
{
    const EffectorRange *range = &arm->ranges[effector];
    ArmRange inner = {range->near_cm + arm->tolerance_cm, range->far_cm - arm->tolerance_cm};
    return judge_outside(distance_cm, inner) > 0;
}
