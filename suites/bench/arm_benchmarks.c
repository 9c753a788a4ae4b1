/* A subject's operations, on inputs made from legal poses. The checks are coarse: they keep a
 * subject that does no work from being fast, and leave accuracy to the properties. */
#include <inttypes.h>
#include <string.h>

#include "arm/blend.h"
#include "arm/natural.h"
#include "base/memory.h"
#include "base/random.h"
#include "os/file.h"
#include "suites/arm/ask.h"
#include "suites/arm/jack_case.h"
#include "suites/bench/suite.h"

enum { INPUTS = 128, BLEND_FRAMES = 10 };
static const double FRAME_S = 1.0 / 60;

/* Where an answer becomes wrong, and how many may be. */
typedef struct Slack {
    double share_of_arm, deg;
    int most_wrong;
} Slack;

/* For a strict subject, and for whatever needs no search. */
static const Slack TIGHT = {0.01, 2, INPUTS / 10};
/* A solver with few iterations stops short, and stalls where the arm is folded or meets a limit.
 * One that does no work misses nearly every target by more. */
static const Slack LOOSE = {0.05, 10, INPUTS / 4};
/* A declared accuracy adds to that, but cannot make every answer right. */
static const double MOST_ACCURACY_SHARE = 0.1, MOST_ACCURACY_DEG = 20;
/* Of each joint's way to another pose: more than a frame moves it, so that a start is no answer. */
static const double START_SHARE = 0.25;

typedef union Request {
    ReachRequest reach;
    ForwardRequest forward;
    BlendRequest blend;
    JackMomentRequest moment;
} Request;

typedef union Answer {
    ReachAnswer reach;
    ArmPlacement placement;
    Posture blended;
    JackState jack;
} Answer;

typedef struct Cases Cases;

typedef struct Kind {
    const char *name;     /* with a number that rises when its inputs change */
    ArmEffector effector; /* the one that it prefers */
    void (*draw)(Cases *cases, int i, Random *random);
    const Operation *operation;
    /* How wrong an answer is: above 1 is wrong. */
    double (*fault)(const Cases *cases, int i);
} Kind;

struct Cases {
    const Kind *kind;
    Subject *subject;
    const ArmRig *rig;
    ArmEffector effector;
    double arm_cm; /* from the shoulder to the pivot */
    bool is_strict;
    Slack slack;
    double frames_s[BLEND_FRAMES];
    ArmPose poses[INPUTS];
    Posture starts[INPUTS];
    Request requests[INPUTS];
    Answer answers[INPUTS];
};

static double draw_within(Random *random, ArmRange range)
{
    return random_between(random, range.min, range.max);
}

static ArmPose draw_pose(Random *random, const ArmRig *rig)
{
    const ArmLimits *limits = &rig->limits;
    double swing = radians(random_between(random, 0, limits->shoulder_cone_deg));
    double toward = random_between(random, -PI, PI);
    ArmPose pose = {.shoulder_yaw_deg = degrees(atan2(sin(swing) * cos(toward), cos(swing))),
                    .shoulder_pitch_deg = degrees(asin(sin(swing) * sin(toward)))};
    pose.shoulder_roll_deg = random_between(random, -180, 180);
    pose.elbow_flex_deg = draw_within(random, limits->elbow_flex_deg);
    pose.wrist_roll_deg = draw_within(random, limits->wrist_roll_deg);
    pose.wrist_flex_deg = draw_within(random, limits->wrist_flex_deg);
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        pose.finger_curl[finger] = random_unit(random);
    return pose;
}

static Vec3 judged_effector_cm(const Cases *cases, const ArmPose *pose)
{
    return judge_reach_cm(cases->rig, pose, cases->effector);
}

/* Any other pole might leave no legal pose on the target. */
static Vec3 pole_of(const ArmRig *rig, const ArmPose *pose)
{
    JudgedArm arm = judge_arm(rig, pose);
    Vec3 hand_cm = arm.hand.origin, axis = vec3_unit_or(hand_cm, vec3(1, 0, 0));
    Vec3 aside_cm = vec3_reject(arm.elbow_cm, axis);
    return natural_pole_cm(rig, hand_cm, vec3_unit_or(aside_cm, natural_bend(rig->side, hand_cm)));
}

/* As in a game, near the answer. It has its own draws, so that all solvers get the same targets. */
static Posture start_near(const ArmRig *rig, const ArmPose *pose, int i)
{
    Random random = random_stream(1, (uint64_t)i);
    ArmPose other = draw_pose(&random, rig), start = arm_pose_mix(pose, &other, START_SHARE);
    return posture_of_pose(rig, &start);
}

static void draw_position(Cases *cases, int i, Random *random)
{
    (void)random;
    const ArmPose *pose = &cases->poses[i];
    ReachRequest *request = &cases->requests[i].reach;
    *request = (ReachRequest){cases->effector, judged_effector_cm(cases, pose)};
    if (cases->subject->abilities & SUBJECT_POLE)
        request->pole_cm = pole_of(cases->rig, pose);
    if (cases->subject->abilities & SUBJECT_START) {
        cases->starts[i] = start_near(cases->rig, pose, i);
        request->start = &cases->starts[i];
    }
}

static void draw_far(Cases *cases, int i, Random *random)
{
    cases->requests[i].reach =
        (ReachRequest){cases->effector, judged_effector_cm(cases, &cases->poses[i])};
    Vec3 *target_cm = &cases->requests[i].reach.target_cm;
    double straight_cm = range_longest_cm(cases->rig, cases->effector);
    *target_cm = vec3_scale(vec3_unit_or(*target_cm, vec3(1, 0, 0)),
                            straight_cm * random_between(random, 1.01, 2));
}

static void draw_exact(Cases *cases, int i, Random *random)
{
    draw_position(cases, i, random);
    cases->requests[i].reach.has_orientation = true;
    cases->requests[i].reach.orientation = arm_hand_frame(cases->rig, &cases->poses[i]).rotation;
}

static void draw_fallback(Cases *cases, int i, Random *random)
{
    draw_exact(cases, i, random);
    Quat *orientation = &cases->requests[i].reach.orientation;
    *orientation = quat_mul(*orientation, quat_from_rotation_vector(vec3(0, 0, PI)));
}

/* The answer must come as near as the pose that the target was made from, with whole bones. */
static double fault_beyond(const Cases *cases, int i, double allowed_cm)
{
    const ArmRig *rig = cases->rig;
    JudgedArm arm = answered_arm(cases->rig, cases->subject->abilities, &cases->answers[i].reach);
    Vec3 target_cm = cases->requests[i].reach.target_cm;
    double stretch_cm = fabs(vec3_length(arm.elbow_cm) - arm_upper_cm(rig)) +
                        fabs(vec3_distance(arm.elbow_cm, arm.hand.origin) - arm_lower_cm(rig));
    double miss_cm = vec3_distance(judge_effector_cm(rig, &arm.hand, cases->effector), target_cm) -
                     vec3_distance(judged_effector_cm(cases, &cases->poses[i]), target_cm);
    return worse((miss_cm - allowed_cm) / cases->slack.share_of_arm,
                 stretch_cm / TIGHT.share_of_arm) /
           cases->arm_cm;
}

/* At worst it stops where it begins to soften. */
static double softness_cm(const Cases *cases, int i)
{
    double soft_from = cases->subject->terms.soft_from;
    double reach_cm = vec3_length(judge_arm(cases->rig, &cases->poses[i]).hand.origin);
    return cases->is_strict || soft_from == 0 ? 0 : fmax(0, reach_cm - soft_from * cases->arm_cm);
}

static double position_fault(const Cases *cases, int i)
{
    return fault_beyond(cases, i, softness_cm(cases, i));
}

static double exact_fault(const Cases *cases, int i)
{
    Affine asked = judge_rotation(cases->requests[i].reach.orientation);
    JudgedArm arm = answered_arm(cases->rig, cases->subject->abilities, &cases->answers[i].reach);
    return worse(position_fault(cases, i),
                 judge_turn_between_deg(&asked, &arm.hand) / cases->slack.deg);
}

/* Only a strict subject must put the position first. Another may place its wrist for the turn that
 * it was asked for, and then clamp the turn. */
static double fallback_fault(const Cases *cases, int i)
{
    double hand_cm = vec3_length(cases->rig->effector_cm[cases->effector]);
    return fault_beyond(cases, i, softness_cm(cases, i) + (cases->is_strict ? 0 : 2 * hand_cm));
}

static void draw_forward(Cases *cases, int i, Random *random)
{
    (void)random;
    cases->requests[i].forward = (ForwardRequest){ARM_RIGHT, cases->poses[i]};
}

static double forward_fault(const Cases *cases, int i)
{
    Affine parts[ARM_PART_COUNT];
    judge_parts(cases->rig, &cases->poses[i], parts);
    double miss_cm = 0;
    for (int part = 0; part < ARM_PART_COUNT; part++)
        miss_cm = worse(miss_cm, vec3_distance(parts[part].origin,
                                               cases->answers[i].placement.parts[part].origin_cm));
    return miss_cm / (TIGHT.share_of_arm * cases->arm_cm);
}

static void draw_blend(Cases *cases, int i, Random *random)
{
    cases->requests[i].blend =
        (BlendRequest){cases->poses[i], draw_pose(random, cases->rig), 2 * BLEND_FRAMES * FRAME_S,
                       cases->frames_s, BLEND_FRAMES};
}

/* The elbow after the same time in one frame, or NaN. */
static double flex_at_once_deg(const Cases *cases, BlendRequest request)
{
    double time_s = BLEND_FRAMES * FRAME_S;
    request.steps_s = &time_s;
    request.step_count = 1;
    Posture posture = {0};
    return subject_ask(cases->subject, &blend_operation, &request, &posture, &(Error){0})
               ? posture.pose.elbow_flex_deg
               : NAN;
}

/* Half the time has passed. On a curve of its own, the elbow need only be on its way, and as far
 * on at any frame rate. */
static double blend_fault(const Cases *cases, int i)
{
    const double least_share = 1e-3, most_overshoot = 0.25;
    const BlendRequest *request = &cases->requests[i].blend;
    const ArmPose *pose = &cases->answers[i].blended.pose;
    double from_deg = request->from.elbow_flex_deg, way_deg = request->to.elbow_flex_deg - from_deg;
    double off_deg = fabs(pose->elbow_flex_deg - from_deg - way_deg / 2);
    if (!arm_pose_is_finite(pose))
        return NAN;
    if (cases->is_strict || cases->subject->terms.curve != CURVE_OWN || fabs(way_deg) < TIGHT.deg)
        return off_deg / TIGHT.deg;
    double off_share = off_deg / fabs(way_deg);
    bool is_at_an_end = fabs(off_share - 0.5) < least_share;
    return worse(is_at_an_end ? 2 : off_share / (0.5 + most_overshoot),
                 fabs(flex_at_once_deg(cases, *request) - pose->elbow_flex_deg) / TIGHT.deg);
}

static double jack_time_s(int i)
{
    return jack_starts_s[JACK_DONE] * (i + 0.5) / INPUTS;
}

static void draw_jack(Cases *cases, int i, Random *random)
{
    const ArmPose *plugged = &cases->poses[i];
    ArmPose from = draw_pose(random, cases->rig);
    JackSocket socket = {arm_effector_cm(cases->rig, plugged, ARM_FINGERTIP),
                         arm_hand_frame(cases->rig, plugged).rotation};
    cases->requests[i].moment = (JackMomentRequest){
        cases->rig->side, jack_request(cases->rig, &from, &from, socket), jack_time_s(i)};
}

static double jack_fault(const Cases *cases, int i)
{
    const ArmPose *pose = &cases->answers[i].jack.pose;
    if (jack_time_s(i) < jack_starts_s[JACK_FEED] || jack_time_s(i) >= jack_starts_s[JACK_WITHDRAW])
        return arm_pose_is_finite(pose) ? 0 : NAN;
    return vec3_distance(judged_effector_cm(cases, pose),
                         cases->requests[i].moment.jack.socket.position_cm) /
           (cases->slack.share_of_arm * cases->arm_cm);
}

static bool pass(void *state, Error *error)
{
    Cases *cases = state;
    for (int i = 0; i < INPUTS; i++)
        if (!subject_ask(cases->subject, cases->kind->operation, &cases->requests[i],
                         &cases->answers[i], error))
            return false;
    return true;
}

static bool check(void *state, Error *error)
{
    Cases *cases = state;
    int wrong = 0, not_finite = 0;
    for (int i = 0; i < INPUTS; i++) {
        double fault = cases->kind->fault(cases, i);
        not_finite += !isfinite(fault);
        wrong += !(fault <= 1);
    }
    memset(cases->answers, 0, sizeof cases->answers);
    if (!not_finite && wrong <= cases->slack.most_wrong)
        return true;
    return error_set(error,
                     "%d of %d answers are %s, so their speed means nothing; 'rigproof run' with "
                     "this subject shows what is wrong",
                     not_finite ? not_finite : wrong, INPUTS,
                     not_finite ? "not finite" : "far from right");
}

/* To six digits, so that rounding in another build leaves it the same arm. */
static uint32_t arm_hash(const ArmRig *rig, ArmEffector effector)
{
    const ArmLimits *limits = &rig->limits;
    const double numbers[] = {rig->side,
                              arm_upper_cm(rig),
                              arm_lower_cm(rig),
                              vec3_length(rig->effector_cm[effector]),
                              limits->shoulder_cone_deg,
                              limits->elbow_flex_deg.min,
                              limits->elbow_flex_deg.max,
                              limits->wrist_roll_deg.min,
                              limits->wrist_roll_deg.max,
                              limits->wrist_flex_deg.min,
                              limits->wrist_flex_deg.max};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        text_addf(&text, "%.6g ", numbers[i]);
    uint64_t hash = content_hash(text.data, text.length);
    text_free(&text);
    return (uint32_t)hash;
}

/* A pivot is what plain solvers have in common, and a fingertip is what makes an orientation hard.
 * A subject that lacks the preferred one reaches with its palm, or else with the other. */
static ArmEffector effector_for(const Kind *kind, const Subject *subject)
{
    if (kind->operation != &reach_operation ||
        subject->abilities & subject_effector_ability(kind->effector))
        return kind->effector;
    if (subject->abilities & SUBJECT_PALM)
        return ARM_PALM;
    return kind->effector == ARM_PIVOT ? ARM_FINGERTIP : ARM_PIVOT;
}

static Slack slack_for(const Cases *cases)
{
    const Terms *terms = &cases->subject->terms;
    if (cases->is_strict)
        return TIGHT;
    return (Slack){LOOSE.share_of_arm +
                       fmin(terms->accuracy_cm / cases->arm_cm, MOST_ACCURACY_SHARE),
                   LOOSE.deg + fmin(terms->accuracy_deg, MOST_ACCURACY_DEG), LOOSE.most_wrong};
}

static bool open_cases(const void *definition, Subject *subject, TimedWork *work, Error *error)
{
    (void)error;
    const Kind *kind = definition;
    ArmEffector effector = effector_for(kind, subject);
    const ArmRig *rig = &subject->rig;
    Cases *cases = NEW(Cases, 1);
    *cases = (Cases){kind, subject, rig, effector};
    cases->arm_cm = arm_length_cm(rig);
    cases->is_strict = subject->abilities & SUBJECT_STRICT;
    cases->slack = slack_for(cases);
    for (int i = 0; i < BLEND_FRAMES; i++)
        cases->frames_s[i] = FRAME_S;
    Random random = {1};
    for (int i = 0; i < INPUTS; i++) {
        cases->poses[i] = draw_pose(&random, rig);
        kind->draw(cases, i, &random);
    }
    *work = (TimedWork){"", INPUTS, .state = cases, pass, check, free};
    text_put(work->workload, sizeof work->workload, "%s, %s, arm %08" PRIx32, kind->name,
             arm_effector_names[effector], arm_hash(rig, effector));
    return true;
}

const Benchmark arm_benchmarks[] = {
    {"bench.reach.position", "A reach for a position that a legal pose touches.", SUBJECT_REACH,
     open_cases, &(Kind){"position 1", ARM_PIVOT, draw_position, &reach_operation, position_fault}},
    {"bench.reach.far", "A reach for a position beyond the arm's length.", SUBJECT_REACH,
     open_cases, &(Kind){"far 1", ARM_PIVOT, draw_far, &reach_operation, position_fault}},
    {"bench.reach.exact", "A reach for the position and orientation of a legal pose.",
     SUBJECT_REACH | SUBJECT_ORIENTATION, open_cases,
     &(Kind){"exact 1", ARM_FINGERTIP, draw_exact, &reach_operation, exact_fault}},
    {"bench.reach.fallback", "A reach for a legal pose's position, with the hand turned backward.",
     SUBJECT_REACH | SUBJECT_ORIENTATION | SUBJECT_LIMITS, open_cases,
     &(Kind){"fallback 1", ARM_FINGERTIP, draw_fallback, &reach_operation, fallback_fault}},
    {"bench.arm.forward", "Forward kinematics: placing every part of a pose.", SUBJECT_FORWARD,
     open_cases,
     &(Kind){"forward 1", ARM_FINGERTIP, draw_forward, &forward_operation, forward_fault}},
    {"bench.arm.blend", "Ten frames of a blend, and the pose after them.", SUBJECT_BLEND,
     open_cases, &(Kind){"blend 1", ARM_FINGERTIP, draw_blend, &blend_operation, blend_fault}},
    {"bench.arm.jack", "One moment of a jack-in, from any of its phases.", SUBJECT_JACK, open_cases,
     &(Kind){"jack 1", ARM_FINGERTIP, draw_jack, &jack_operation, jack_fault}},
    {0},
};
