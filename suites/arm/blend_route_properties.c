/* The way that a blend takes between its ends. Its curve and its path are its own, unless it
 * declares the curve or is strict. Shoulders are compared as rotations, never by their angles. */
#include "base/memory.h"
#include "suites/arm/blend_case.h"
#include "suites/arm/draw.h"
#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"
#include "suites/arm/film.h"
#include "suites/arm/jump.h"
#include "suites/arm/undeclared.h"

/* Nearer to half a turn, either way round is the short one. */
#define MOST_APART_DEG 170.0
/* Float32 cannot tell which way is shorter within some 0.00002 degrees of half a turn. */
#define HALF_TURN_MARGIN_DEG 0.001

static Posture quietly_at(Trial *trial, const ArmFixture *arm, BlendRequest blend, double time_s)
{
    blend.steps_s = &time_s;
    blend.step_count = 1;
    Posture posture = ask_blend_quietly(trial, arm, &blend);
    if (arm_pose_is_finite(&posture.pose))
        return posture;
    explain_blended(trial, arm, "answer", &posture);
    trial_fail(trial, "the answer after %.9g s is not finite", time_s);
    end_case();
}

/* Half a turn apart, both ways round are as short, and rounding picks one afresh in each frame.
 * Every blend of quaternions has this singular place; only a strict one is asked to settle it. */
static bool has_no_short_way(const ArmFixture *arm, const BlendRequest *blend)
{
    Posture from = posture_of_pose(&arm->rig, &blend->from);
    from.is_by_rotations = true;
    return !(arm->abilities & SUBJECT_STRICT) &&
           blend_gap_deg(arm, &from, &blend->to) > 180 - HALF_TURN_MARGIN_DEG;
}

static void never_jumps(Trial *trial, const ArmFixture *arm)
{
    enum { STEPS = 16, HALVINGS = 16 };
    const double step_s = 0.005;
    BlendRequest blend = draw_blend(trial, arm);
    double from_s = fmax(0, draw_time(trial, &blend) - STEPS * step_s / 2), steps_deg[STEPS];
    if (has_no_short_way(arm, &blend)) {
        trial_discard(trial);
        return;
    }
    Posture postures[STEPS + 1];
    int at = 0;
    for (int i = 0; i <= STEPS; i++)
        postures[i] = quietly_at(trial, arm, blend, from_s + i * step_s);
    for (int i = 0; i < STEPS; i++) {
        steps_deg[i] = judge_posture_gap_deg(&arm->rig, &postures[i], &postures[i + 1]);
        at = steps_deg[i] > steps_deg[at] ? i : at;
    }
    /* A file cannot bisect, so there a jump must stand out among the steps. */
    bool bisects = !arm->subject->driver->is_file;
    at = bisects ? at : jump_among(steps_deg, STEPS);
    trial_measure(trial, 0);
    /* A blend that arrives within the first step makes it stand out too. */
    if (at < 0 || (!bisects && at == 0 && from_s > 0))
        return;
    Posture ends[] = {postures[at], postures[at + 1]};
    double times_s[] = {from_s + at * step_s, from_s + (at + 1) * step_s};
    for (int i = 0; bisects && i < HALVINGS; i++) {
        double time_s = (times_s[0] + times_s[1]) / 2;
        Posture middle = quietly_at(trial, arm, blend, time_s);
        int nearer = judge_posture_gap_deg(&arm->rig, &ends[0], &middle) >
                     judge_posture_gap_deg(&arm->rig, &middle, &ends[1]);
        ends[nearer] = middle;
        times_s[nearer] = time_s;
    }
    double jump_deg = judge_posture_gap_deg(&arm->rig, &ends[0], &ends[1]);
    trial_explain(trial, "a joint turns %.3g deg in %.2g s, at %.6g s of a blend of %g s", jump_deg,
                  times_s[1] - times_s[0], times_s[0], blend.duration_s);
    explain_blended(trial, arm, "before", &ends[0]);
    explain_blended(trial, arm, "after", &ends[1]);
    evidence_caption(trial, "an instant later: a joint turns %.3g deg", jump_deg);
    if (!bisects)
        film_postures(trial, arm, postures, STEPS + 1, from_s, step_s, at, at + 1);
    blend.steps_s = &times_s[1];
    blend.step_count = 1;
    film_blend(trial, &blend, times_s[0]);
    trial_measure(trial, jump_deg);
}

/* A cone closes the way round the back, so with limits a yaw stays in front. */
static BlendRequest draw_one_turn(Trial *trial, const ArmFixture *arm)
{
    static const char *const turns[] = {"roll", "yaw"};
    BlendRequest blend = {.from = draw_legal_arm(trial, &arm->rig), .duration_s = BLEND_USUAL_S};
    blend.to = blend.from;
    bool yaws = trial_choose(trial, "turn", turns, COUNT_OF(turns));
    double turn_deg = trial_draw(trial, "turn_deg", -MOST_APART_DEG, MOST_APART_DEG);
    double *angle_deg = yaws ? &blend.to.shoulder_yaw_deg : &blend.to.shoulder_roll_deg;
    double front_deg = fmin(arm->rig.limits.shoulder_cone_deg, MOST_APART_DEG);
    if (yaws && (arm->abilities & SUBJECT_LIMITS)) {
        blend.from.shoulder_yaw_deg = clamp(*angle_deg, -front_deg, front_deg);
        *angle_deg = clamp(blend.from.shoulder_yaw_deg + turn_deg, -front_deg, front_deg);
        blend.from.shoulder_pitch_deg = blend.to.shoulder_pitch_deg = 0;
    } else {
        *angle_deg = wrap_deg(*angle_deg + turn_deg);
    }
    explain_pose(trial, "from", &blend.from);
    explain_pose(trial, "to", &blend.to);
    return blend;
}

/* A quaternion that is followed without a change of sign ends on the far side of its start only if
 * it went the long way, whatever its path and however it overshot. */
static void goes_short_way_round(Trial *trial, const ArmFixture *arm)
{
    enum { STEPS = 32 };
    BlendRequest blend = draw_one_turn(trial, arm);
    Affine upper = judge_shoulder(&blend.from);
    Quat start = quat_from_axes(upper.x, upper.y, upper.z), followed = start;
    Posture postures[STEPS + 1] = {{.pose = blend.from}};
    for (int i = 1; i <= STEPS; i++) {
        postures[i] = quietly_at(trial, arm, blend, blend.duration_s * i / STEPS);
        upper = judge_shoulder(&postures[i].pose);
        Quat now = quat_from_axes(upper.x, upper.y, upper.z);
        followed = quat_scale(now, quat_dot(now, followed) < 0 ? -1 : 1);
    }
    double turned_deg = 2 * degrees(acos(clamp(quat_dot(start, followed), -1, 1)));
    trial_explain(trial, "the upper arm turns %.4g deg, and the short way is %.4g deg", turned_deg,
                  fmin(turned_deg, 360 - turned_deg));
    evidence_note_pose(trial, arm->rig.side, &blend.from);
    evidence_caption(trial, "the start");
    explain_blended(trial, arm, "half-way", &postures[STEPS / 2]);
    evidence_caption(trial, "half-way through a turn of %.0f deg", turned_deg);
    film_postures(trial, arm, postures, STEPS + 1, 0, blend.duration_s / STEPS, 0, STEPS / 2);
    trial_measure(trial, turned_deg);
}

static const char *lacks_curve(const ArmFixture *arm)
{
    return arm->subject->terms.curve == CURVE_OWN ? UNDECLARED_CURVE : NULL;
}

/* One joint moves, so that every path is the same. */
static BlendRequest draw_one_joint(Trial *trial, const ArmFixture *arm)
{
    static const char *const joints[] = {"elbow", "shoulder roll", "wrist roll", "wrist flex",
                                         "curl"};
    const ArmLimits *limits = &arm->rig.limits;
    BlendRequest blend = {.from = draw_legal_arm(trial, &arm->rig)};
    ArmPose *to = &blend.to;
    *to = blend.from;
    double *values[] = {&to->elbow_flex_deg, &to->shoulder_roll_deg, &to->wrist_roll_deg,
                        &to->wrist_flex_deg, &to->finger_curl[ARM_INDEX]};
    const ArmRange ranges[] = {limits->elbow_flex_deg,
                               {-180, 180},
                               limits->wrist_roll_deg,
                               limits->wrist_flex_deg,
                               {0, 0.5}};
    int joint = trial_choose(trial, "joint", joints, COUNT_OF(joints));
    *values[joint] = clamp(draw_within(trial, "to", ranges[joint]), *values[joint] - MOST_APART_DEG,
                           *values[joint] + MOST_APART_DEG);
    blend.duration_s = draw_duration_s(trial, "duration");
    explain_pose(trial, "from", &blend.from);
    explain_pose(trial, "to", to);
    return blend;
}

static void follows_declared_curve(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_one_joint(trial, arm);
    double time_s = draw_time(trial, &blend), t = time_s / blend.duration_s;
    double weight = arm->subject->terms.curve == CURVE_LINEAR ? t : 3 * t * t - 2 * t * t * t;
    Posture answer = blend_at(trial, arm, blend, time_s),
            from = posture_of_pose(&arm->rig, &blend.from);
    from.is_by_rotations = answer.is_by_rotations;
    double whole_deg = blend_gap_deg(arm, &from, &blend.to), half_rad = radians(whole_deg) / 2;
    double gone_deg = blend_gap_deg(arm, &answer, &blend.from);
    double left_deg = blend_gap_deg(arm, &answer, &blend.to);
    /* Engines often weight the two quaternions and normalise, which is not quite even in angle. */
    double normalised_deg =
        2 * degrees(atan2(weight * sin(half_rad), 1 - weight + weight * cos(half_rad)));
    trial_explain(trial, "the joint has gone %.6g of %.6g deg, and a %s curve gives %.6g", gone_deg,
                  whole_deg, curve_names[arm->subject->terms.curve], weight * whole_deg);
    trial_measure(trial, fabs(gone_deg + left_deg - whole_deg));
    trial_measure(trial,
                  fmin(fabs(gone_deg - weight * whole_deg), fabs(gone_deg - normalised_deg)));
}

enum { CHANNEL_COUNT = 5 + ARM_FINGER_COUNT };

/* How far each thing that a blend interpolates is between two poses; the shoulder comes first. */
static void channel_gaps_deg(const ArmRig *rig, const ArmPose *a, const ArmPose *b,
                             double gaps[CHANNEL_COUNT])
{
    Affine upper_a = judge_shoulder(a), upper_b = judge_shoulder(b);
    gaps[0] = judge_turn_between_deg(&upper_a, &upper_b);
    gaps[1] = fabs(a->elbow_flex_deg - b->elbow_flex_deg);
    gaps[2] = fabs(a->wrist_roll_deg - b->wrist_roll_deg);
    gaps[3] = fabs(a->wrist_flex_deg - b->wrist_flex_deg);
    gaps[4] =
        degrees(vec3_distance(a->shoulder_shift_cm, b->shoulder_shift_cm) / arm_upper_cm(rig));
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        gaps[5 + finger] = fabs(a->finger_curl[finger] - b->finger_curl[finger]) *
                           judge_full_curl_deg(rig, finger);
}

/* Swing and roll cannot be told apart when the arm points straight back. */
static bool discard_if_backward(Trial *trial, const BlendRequest *blend)
{
    bool backward = fmax(vec3_length(judge_swing_deg(&blend->from)),
                         vec3_length(judge_swing_deg(&blend->to))) > 179;
    if (backward)
        trial_discard(trial);
    return backward;
}

static double roll_between_deg(const BlendRequest *blend)
{
    return wrap_deg(judge_roll_deg(&blend->to) - judge_roll_deg(&blend->from));
}

static void keeps_below_peak_speed(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    double time_s = draw_time(trial, &blend), step_s = trial_draw(trial, "step_s", 0, 1.0 / 30);
    if (discard_if_backward(trial, &blend))
        return;
    ArmPose before = blend_at(trial, arm, blend, time_s).pose;
    ArmPose after = blend_at(trial, arm, blend, time_s + step_s).pose;
    double whole[CHANNEL_COUNT], moved[CHANNEL_COUNT];
    channel_gaps_deg(&arm->rig, &blend.from, &blend.to, whole);
    channel_gaps_deg(&arm->rig, &before, &after, moved);
    /* The core swings and rolls at once, which is further than the least turn. */
    whole[0] = vec3_distance(judge_swing_deg(&blend.from), judge_swing_deg(&blend.to)) +
               fabs(roll_between_deg(&blend));
    for (int i = 0; i < CHANNEL_COUNT; i++)
        trial_measure(trial, worse(0, moved[i] - 1.5 * whole[i] * step_s / blend.duration_s));
}

/* From an upper arm whose swing and roll are each `weight` of the way. */
static double shoulder_miss_deg(const BlendRequest *blend, double weight, double roll_deg,
                                const ArmPose *pose)
{
    Vec3 swing_deg = vec3_lerp(judge_swing_deg(&blend->from), judge_swing_deg(&blend->to), weight);
    Affine swing = judge_turn(vec3_unit_or(swing_deg, vec3(0, 0, 1)), vec3_length(swing_deg));
    Affine roll = judge_turn(vec3(1, 0, 0), -(judge_roll_deg(&blend->from) + weight * roll_deg));
    Affine expected = affine_mul(&swing, &roll), upper = judge_shoulder(pose);
    return judge_turn_between_deg(&expected, &upper);
}

static bool is_half_turn(double roll_deg)
{
    return 180 - fabs(roll_deg) < BLEND_AGREE_DEG;
}

static void follows_smoothstep(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    double time_s = draw_time(trial, &blend), t = time_s / blend.duration_s;
    if (discard_if_backward(trial, &blend))
        return;
    ArmPose pose = blend_at(trial, arm, blend, time_s).pose;
    double weight = 3 * t * t - 2 * t * t * t, roll_deg = roll_between_deg(&blend);
    double whole[CHANNEL_COUNT], gone[CHANNEL_COUNT], left[CHANNEL_COUNT];
    channel_gaps_deg(&arm->rig, &blend.from, &blend.to, whole);
    channel_gaps_deg(&arm->rig, &blend.from, &pose, gone);
    channel_gaps_deg(&arm->rig, &pose, &blend.to, left);
    trial_explain(trial, "every joint should be %.9g of the way", weight);
    double miss_deg = shoulder_miss_deg(&blend, weight, roll_deg, &pose);
    if (is_half_turn(roll_deg))
        miss_deg = fmin(
            miss_deg, shoulder_miss_deg(&blend, weight, roll_deg - copysign(360, roll_deg), &pose));
    trial_measure(trial, miss_deg);
    for (int i = 1; i < CHANNEL_COUNT; i++)
        trial_measure(trial, worse(fabs(gone[i] - weight * whole[i]),
                                   fabs(left[i] - (1 - weight) * whole[i])));
}

/* Measures the least turn that would bring the roll onto the short arc. */
static void roll_goes_short_way(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    if (discard_if_backward(trial, &blend))
        return;
    ArmPose pose = blend_at(trial, arm, blend, draw_time(trial, &blend)).pose;
    double from = judge_roll_deg(&blend.from), now = judge_roll_deg(&pose),
           arc = roll_between_deg(&blend);
    trial_explain(trial,
                  "about its own length, the upper arm goes from %.6g to %.6g deg by way of %.6g",
                  from, judge_roll_deg(&blend.to), now);
    double outside_deg = fabs(wrap_deg(now - from - arc / 2)) - fabs(arc / 2);
    trial_measure(trial, is_half_turn(arc) && !isnan(now) ? 0 : worse(0, outside_deg));
}

static void stays_legal(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    Frames frames;
    draw_frames(trial, trial_draw(trial, "time_s", 0, 1.25 * blend.duration_s), &frames);
    Posture pose = blend_after(trial, arm, blend, &frames);
    trial_measure(trial, judge_excess_deg(&arm->rig, &pose.pose));
}

/* The shortest turn between two legal poses may leave the cone. */
static const char *lacks_named_limits(const ArmFixture *arm)
{
    return arm->subject->terms.names_limits || (arm->abilities & SUBJECT_STRICT)
               ? NULL
               : UNDECLARED_LIMITS;
}

const ArmProperty arm_blend_route_properties[] = {
    {{"arm.blend.jumps", "No joint jumps during a blend.", "deg", 2, 1000},
     never_jumps,
     .given_rig_only = true,
     .filed_cases = 100,
     .in_files_from = 2},
    {{"arm.blend.short_way_round",
      "Between poses that differ only in roll or only in yaw, a blend never goes the long way "
      "round.",
      "deg", 180, 500},
     goes_short_way_round,
     .given_rig_only = true,
     .filed_cases = 50,
     .in_files_from = 2},
    {{"arm.blend.curve", "A joint that moves alone follows the declared curve.", "deg",
      BLEND_AGREE_DEG},
     follows_declared_curve,
     .given_rig_only = true,
     .lack = lacks_curve,
     .in_files_from = 2},
    {{"arm.blend.speed", "No joint moves faster than 1.5 times its mean speed.", "deg",
      BLEND_AGREE_DEG},
     keeps_below_peak_speed,
     SUBJECT_STRICT},
    {{"arm.blend.smoothstep", "Swing, roll and every other joint follow a smoothstep of the time.",
      "deg", BLEND_AGREE_DEG},
     follows_smoothstep,
     SUBJECT_STRICT},
    {{"arm.blend.short_way", "The shoulder rolls the short way round.", "deg", BLEND_AGREE_DEG},
     roll_goes_short_way,
     SUBJECT_STRICT},
    {{"arm.blend.legal", "A blend between legal poses is legal throughout.", "deg",
      ARM_LIMIT_SLACK_DEG},
     stays_legal,
     SUBJECT_LIMITS,
     .lack = lacks_named_limits},
    {{0}},
};
