/* A subject's operations, on inputs made from legal poses. The checks are coarse: they keep a
 * subject that does no work from being fast, and leave accuracy to the properties. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "os/file.h"
#include "suites/arm/jack_case.h"
#include "suites/arm/judge.h"
#include "suites/bench/suite.h"

/* An iterative solver may miss a few. */
enum { INPUTS = 128, MOST_WRONG = INPUTS / 10, BLEND_FRAMES = 10 };
static const double WRONG_SHARE_OF_ARM = 0.01, WRONG_DEG = 2, FRAME_S = 1.0 / 60;

typedef union Request {
    ReachRequest reach;
    BlendRequest blend;
    JackRequest jack;
} Request;

typedef union Answer {
    ReachAnswer reach;
    ArmPlacement placement;
    ArmPose pose;
    JackState jack;
} Answer;

typedef struct Course Course;

typedef struct Kind {
    const char *name; /* with a number that rises when its inputs change */
    void (*draw)(Course *course, int i, Random *random);
    bool (*ask)(Course *course, int i, Error *error);
    /* How wrong an answer is: above 1 is wrong. */
    double (*fault)(const Course *course, int i);
} Kind;

struct Course {
    const Kind *kind;
    Subject *subject;
    const ArmRig *rig;
    ArmEffector effector;
    double wrong_cm;
    double frames_s[BLEND_FRAMES];
    ArmPose poses[INPUTS];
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

static Vec3 judged_effector_cm(const Course *course, const ArmPose *pose)
{
    JudgedArm arm = judge_arm(course->rig, pose);
    return affine_point(&arm.hand, course->rig->effector_cm[course->effector]);
}

static void draw_position(Course *course, int i, Random *random)
{
    (void)random;
    course->requests[i].reach =
        (ReachRequest){course->effector, judged_effector_cm(course, &course->poses[i])};
}

static void draw_far(Course *course, int i, Random *random)
{
    draw_position(course, i, random);
    Vec3 *target_cm = &course->requests[i].reach.target_cm;
    double straight_cm = arm_upper_cm(course->rig) + arm_lower_cm(course->rig) +
                         vec3_length(course->rig->effector_cm[course->effector]);
    *target_cm = vec3_scale(vec3_unit_or(*target_cm, vec3(1, 0, 0)),
                            straight_cm * random_between(random, 1.01, 2));
}

static void draw_exact(Course *course, int i, Random *random)
{
    draw_position(course, i, random);
    course->requests[i].reach.has_orientation = true;
    course->requests[i].reach.orientation = arm_hand_frame(course->rig, &course->poses[i]).rotation;
}

static void draw_fallback(Course *course, int i, Random *random)
{
    draw_exact(course, i, random);
    Quat *orientation = &course->requests[i].reach.orientation;
    *orientation = quat_mul(*orientation, quat_from_rotation_vector(vec3(0, 0, PI)));
}

static bool ask_reach(Course *course, int i, Error *error)
{
    return course->subject->operations->reach(course->subject, &course->requests[i].reach,
                                              &course->answers[i].reach, error);
}

/* The answer must come as near as the pose that the target was made from, with whole bones. */
static double position_fault(const Course *course, int i)
{
    const ReachAnswer *answer = &course->answers[i].reach;
    Vec3 target_cm = course->requests[i].reach.target_cm, at_cm = answer->hand_cm;
    double stretch_cm = 0;
    if (course->subject->abilities & SUBJECT_JOINTS)
        at_cm = judged_effector_cm(course, &answer->pose);
    else
        stretch_cm = fabs(vec3_length(answer->elbow_cm) - arm_upper_cm(course->rig)) +
                     fabs(vec3_distance(answer->elbow_cm, at_cm) - arm_lower_cm(course->rig));
    double known_cm = vec3_distance(judged_effector_cm(course, &course->poses[i]), target_cm);
    return worse(vec3_distance(at_cm, target_cm) - known_cm, stretch_cm) / course->wrong_cm;
}

static double exact_fault(const Course *course, int i)
{
    Affine asked = judge_rotation(course->requests[i].reach.orientation);
    JudgedArm arm = judge_arm(course->rig, &course->answers[i].reach.pose);
    return worse(position_fault(course, i), judge_turn_between_deg(&asked, &arm.hand) / WRONG_DEG);
}

static bool ask_forward(Course *course, int i, Error *error)
{
    return course->subject->operations->forward(course->subject, ARM_RIGHT, &course->poses[i],
                                                &course->answers[i].placement, error);
}

static double forward_fault(const Course *course, int i)
{
    Affine parts[ARM_PART_COUNT];
    judge_parts(course->rig, &course->poses[i], parts);
    double miss_cm = 0;
    for (int part = 0; part < ARM_PART_COUNT; part++)
        miss_cm = worse(miss_cm, vec3_distance(affine_point(&parts[part], vec3(0, 0, 0)),
                                               course->answers[i].placement.parts[part].origin_cm));
    return miss_cm / course->wrong_cm;
}

static void draw_blend(Course *course, int i, Random *random)
{
    course->requests[i].blend =
        (BlendRequest){course->poses[i], draw_pose(random, course->rig), 2 * BLEND_FRAMES * FRAME_S,
                       course->frames_s, BLEND_FRAMES};
}

static bool ask_blend(Course *course, int i, Error *error)
{
    return course->subject->operations->blend(course->subject, &course->requests[i].blend,
                                              &course->answers[i].pose, error);
}

/* Half the time has passed. */
static double blend_fault(const Course *course, int i)
{
    const BlendRequest *request = &course->requests[i].blend;
    const ArmPose *pose = &course->answers[i].pose;
    double middle_deg = (request->from.elbow_flex_deg + request->to.elbow_flex_deg) / 2;
    return arm_pose_is_finite(pose) ? fabs(pose->elbow_flex_deg - middle_deg) / WRONG_DEG : NAN;
}

static double jack_time_s(int i)
{
    return jack_starts_s[JACK_DONE] * (i + 0.5) / INPUTS;
}

static void draw_jack(Course *course, int i, Random *random)
{
    const ArmPose *plugged = &course->poses[i];
    ArmPose from = draw_pose(random, course->rig);
    JackSocket socket = {arm_effector_cm(course->rig, plugged, ARM_FINGERTIP),
                         arm_hand_frame(course->rig, plugged).rotation};
    course->requests[i].jack = jack_request(course->rig, &from, &from, socket);
}

static bool ask_moment(Course *course, int i, Error *error)
{
    return course->subject->operations->jack(course->subject, course->rig->side,
                                             &course->requests[i].jack, jack_time_s(i),
                                             &course->answers[i].jack, error);
}

static double jack_fault(const Course *course, int i)
{
    const ArmPose *pose = &course->answers[i].jack.pose;
    if (jack_time_s(i) < jack_starts_s[JACK_FEED] || jack_time_s(i) >= jack_starts_s[JACK_WITHDRAW])
        return arm_pose_is_finite(pose) ? 0 : NAN;
    return vec3_distance(judged_effector_cm(course, pose),
                         course->requests[i].jack.socket.position_cm) /
           course->wrong_cm;
}

static bool pass(void *state, Error *error)
{
    Course *course = state;
    for (int i = 0; i < INPUTS; i++)
        if (!course->kind->ask(course, i, error))
            return false;
    return true;
}

static bool check(void *state, Error *error)
{
    Course *course = state;
    int wrong = 0, not_finite = 0;
    for (int i = 0; i < INPUTS; i++) {
        double fault = course->kind->fault(course, i);
        not_finite += !isfinite(fault);
        wrong += !(fault <= 1);
    }
    memset(course->answers, 0, sizeof course->answers);
    if (!not_finite && wrong <= MOST_WRONG)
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

static bool open_course(const Kind *kind, ArmEffector effector, Subject *subject, TimedWork *work)
{
    const ArmRig *rig = &subject->rig;
    Course *course = NEW(Course, 1);
    course->kind = kind;
    course->subject = subject;
    course->rig = rig;
    course->effector = effector;
    course->wrong_cm = WRONG_SHARE_OF_ARM * (arm_upper_cm(rig) + arm_lower_cm(rig));
    for (int i = 0; i < BLEND_FRAMES; i++)
        course->frames_s[i] = FRAME_S;
    Random random = {1};
    for (int i = 0; i < INPUTS; i++) {
        course->poses[i] = draw_pose(&random, rig);
        if (kind->draw)
            kind->draw(course, i, &random);
    }
    *work = (TimedWork){"", INPUTS, .state = course, pass, check, free};
    text_put(work->workload, sizeof work->workload, "%s, %s, arm %08" PRIx32, kind->name,
             arm_effector_names[effector], arm_hash(rig, effector));
    return true;
}

/* The first of these that the subject has: a pivot is what plain solvers have in common, and a
 * fingertip is what makes an orientation hard. */
static ArmEffector effector_from(const Subject *subject, ArmEffector first, ArmEffector last)
{
    if (subject->abilities & subject_effector_ability(first))
        return first;
    return subject->abilities & SUBJECT_PALM ? ARM_PALM : last;
}

#define OPENER(function, first, last, ...)                                                         \
    static bool function(Subject *subject, TimedWork *work, Error *error)                          \
    {                                                                                              \
        (void)error;                                                                               \
        static const Kind kind = {__VA_ARGS__};                                                    \
        bool reaches = kind.ask == ask_reach;                                                      \
        return open_course(&kind, reaches ? effector_from(subject, first, last) : (first),         \
                           subject, work);                                                         \
    }

OPENER(open_position, ARM_PIVOT, ARM_FINGERTIP, "position 1", draw_position, ask_reach,
       position_fault)
OPENER(open_far, ARM_PIVOT, ARM_FINGERTIP, "far 1", draw_far, ask_reach, position_fault)
OPENER(open_exact, ARM_FINGERTIP, ARM_PIVOT, "exact 1", draw_exact, ask_reach, exact_fault)
OPENER(open_fallback, ARM_FINGERTIP, ARM_PIVOT, "fallback 1", draw_fallback, ask_reach,
       position_fault)
OPENER(open_forward, ARM_FINGERTIP, ARM_FINGERTIP, "forward 1", NULL, ask_forward, forward_fault)
OPENER(open_blend, ARM_FINGERTIP, ARM_FINGERTIP, "blend 1", draw_blend, ask_blend, blend_fault)
OPENER(open_jack, ARM_FINGERTIP, ARM_FINGERTIP, "jack 1", draw_jack, ask_moment, jack_fault)

const Benchmark arm_benchmarks[] = {
    {"bench.reach.position", "A reach for a position that a legal pose touches.", SUBJECT_REACH,
     open_position},
    {"bench.reach.far", "A reach for a position beyond the arm's length.", SUBJECT_REACH, open_far},
    {"bench.reach.exact", "A reach for the position and orientation of a legal pose.",
     SUBJECT_REACH | SUBJECT_ORIENTATION | SUBJECT_JOINTS, open_exact},
    {"bench.reach.fallback", "A reach for a legal pose's position, with the hand turned backward.",
     SUBJECT_REACH | SUBJECT_ORIENTATION | SUBJECT_JOINTS | SUBJECT_LIMITS, open_fallback},
    {"bench.arm.forward", "Forward kinematics: placing every part of a pose.", SUBJECT_FORWARD,
     open_forward},
    {"bench.arm.blend", "Ten frames of a blend, and the pose after them.", SUBJECT_BLEND,
     open_blend},
    {"bench.arm.jack", "One moment of a jack-in, from any of its phases.", SUBJECT_JACK, open_jack},
    {0},
};
