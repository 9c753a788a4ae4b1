/* The reach solver beside KDL's LMA, on the default rig, with the three effectors in turn.
 * KDL knows nothing of limits, so it has the easier problem. Both are judged by where forward
 * kinematics puts the poses that they give. */
#include <string.h>

#include "arm/kinematics.h"
#include "arm/reach.h"
#include "base/memory.h"
#include "base/random.h"
#include "solver/codec.h"
#include "suites/arm/judge.h"
#include "tests/peers/kdl_peer.h"
#include "tests/peers/race.h"

/* KDL stops at an error of 1e-5, in metres and hundredths of a radian. */
#define KDL_CM 1.1e-3
#define KDL_RAD 1.1e-3
#define OUR_CM 1e-8
#define OUR_RAD 1e-6

/* KDL takes over ten times as long to give up as to converge. */
enum { MOST_UNREACHABLE = 150 };

typedef enum Orientation { LEGAL, IMPOSSIBLE, NONE } Orientation;

typedef struct Kind {
    const char *name;
    Orientation orientation;
    bool reachable;
} Kind;

static const Kind kinds[] = {
    {"reach.legal_orientation", LEGAL, true},
    {"reach.fallback_reachable", IMPOSSIBLE, true},
    {"reach.fallback_unreachable", IMPOSSIBLE, false},
    {"reach.position_only", NONE, true},
};

typedef struct Case {
    ReachRequest request;
    RigproofReach kdl_request;
    ArmPose ours;
    RigproofPose kdl;
    bool converged;
} Case;

typedef struct Course {
    const ArmRig *rig;
    KdlPeer *kdl;
    Case *cases;
    int count;
} Course;

static double draw_within(Random *random, ArmRange range)
{
    return random_between(random, range.min, range.max);
}

static ArmFrame draw_hand(Random *random, const ArmRig *rig, const ArmLimits *limits)
{
    ArmPose pose = {0};
    do {
        pose.shoulder_yaw_deg = random_between(random, -180, 180);
        pose.shoulder_pitch_deg = degrees(asin(random_between(random, -1, 1)));
    } while (arm_shoulder_swing_deg(&pose) > limits->shoulder_cone_deg);
    pose.shoulder_roll_deg = random_between(random, -180, 180);
    pose.elbow_flex_deg = draw_within(random, limits->elbow_flex_deg);
    pose.wrist_roll_deg = draw_within(random, limits->wrist_roll_deg);
    pose.wrist_flex_deg = draw_within(random, limits->wrist_flex_deg);
    return arm_hand_frame(rig, &pose);
}

static ReachRequest draw_request(Random *random, const ArmRig *rig, const Kind *kind,
                                 ArmEffector effector)
{
    static const ArmLimits unlimited = {180, {0, 180}, {-180, 180}, {-180, 180}};
    ArmFrame hand = draw_hand(random, rig, &rig->limits);
    ReachRequest request = {effector, arm_frame_point(&hand, rig->effector_cm[effector]),
                            kind->orientation != NONE, hand.rotation};
    if (!kind->reachable) {
        double straight_cm =
            arm_upper_cm(rig) + arm_lower_cm(rig) + vec3_length(rig->effector_cm[effector]);
        request.target_cm = vec3_scale(vec3_unit_or(request.target_cm, vec3(1, 0, 0)),
                                       straight_cm * random_between(random, 1.01, 2));
    }
    if (kind->orientation == IMPOSSIBLE) {
        do
            request.orientation = draw_hand(random, rig, &unlimited).rotation;
        while (!arm_reach(rig, &request).limited);
    }
    return request;
}

/* KDL spends 500 iterations on a request that it cannot solve, which would flatter us. So those
 * are left out, except where no request can be solved. */
static void draw_cases(Course *course, const Kind *kind)
{
    Random random = random_stream(1, (uint64_t)(kind - kinds));
    for (int i = 0; i < course->count;) {
        ReachRequest request =
            draw_request(&random, course->rig, kind, (ArmEffector)(i % ARM_EFFECTOR_COUNT));
        Vec3 at = request.target_cm;
        Quat q = request.orientation;
        Case *one = &course->cases[i];
        *one = (Case){request,
                      {.size = sizeof(RigproofReach),
                       .effector = (int32_t)request.effector,
                       .target_cm = {at.x, at.y, at.z},
                       .orientation = {q.x, q.y, q.z, q.w},
                       .has_orientation = request.has_orientation}};
        i += !kind->reachable || kdl_peer_solve(course->kdl, &one->kdl_request, &one->kdl);
    }
}

static bool run_ours(void *state, int passes, double *cpu_s, Error *error)
{
    (void)error;
    Course *course = state;
    double start_s = race_cpu_s();
    while (passes-- > 0)
        for (Case *one = course->cases; one < course->cases + course->count; one++)
            one->ours = arm_reach(course->rig, &one->request).pose;
    *cpu_s = race_cpu_s() - start_s;
    return true;
}

static bool run_kdl(void *state, int passes, double *cpu_s, Error *error)
{
    (void)error;
    Course *course = state;
    double start_s = race_cpu_s();
    while (passes-- > 0)
        for (Case *one = course->cases; one < course->cases + course->count; one++)
            one->converged = kdl_peer_solve(course->kdl, &one->kdl_request, &one->kdl);
    *cpu_s = race_cpu_s() - start_s;
    return true;
}

typedef struct Miss {
    double cm, rad;
} Miss;

static Miss miss_of(const ArmRig *rig, const ReachRequest *request, const ArmPose *pose)
{
    ArmFrame hand = arm_hand_frame(rig, pose);
    Vec3 effector_cm = arm_frame_point(&hand, rig->effector_cm[request->effector]);
    return (Miss){vec3_distance(effector_cm, request->target_cm),
                  request->has_orientation ? quat_distance_rad(hand.rotation, request->orientation)
                                           : 0};
}

/* Ours must be legal and hit all that can be hit. Where KDL converges it must hit the same, and
 * cannot have done so legally with an orientation that we gave up. Out of range it never
 * converges, and a legal pose of its own must come no nearer than ours. */
static void judge(const ArmRig *rig, const Kind *kind, const Case *one, Race *race)
{
    ArmPose pose;
    _Static_assert(sizeof pose == sizeof one->kdl, "the two poses have one layout");
    memcpy(&pose, &one->kdl, sizeof pose);
    Miss ours = miss_of(rig, &one->request, &one->ours), kdl = miss_of(rig, &one->request, &pose);
    bool kdl_legal = judge_excess_deg(rig, &pose) <= ARM_LIMIT_SLACK_DEG;
    bool agrees = judge_excess_deg(rig, &one->ours) <= ARM_LIMIT_SLACK_DEG &&
                  (!kind->reachable || ours.cm <= OUR_CM) &&
                  (kind->orientation == IMPOSSIBLE || ours.rad <= OUR_RAD);
    if (one->converged)
        agrees = agrees && kind->reachable && kdl.cm <= KDL_CM && kdl.rad <= KDL_RAD;
    if (kdl_legal)
        agrees = agrees && ours.cm <= kdl.cm + OUR_CM &&
                 (!one->converged || ours.rad <= radians(REACH_TOLERANCE_DEG) + KDL_RAD);
    race->answers++;
    race->compared += one->converged || kdl_legal;
    race->disagreed += !agrees;
}

bool race_reach(const RacePlan *plan, Races *races, Error *error)
{
    ArmRig rig = arm_rig_default();
    LibraryRig shown = library_rig_new(&rig);
    Course course = {&rig, kdl_peer_new(&shown.value), NEW(Case, (size_t)plan->requests),
                     plan->requests};
    bool ran = true;
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds) && ran; kind++) {
        Race *race = APPEND(races->items, races->count);
        *race = (Race){kind->name, "kdl-lma"};
        course.count = kind->reachable || plan->requests < MOST_UNREACHABLE ? plan->requests
                                                                            : MOST_UNREACHABLE;
        draw_cases(&course, kind);
        ran = race_run(race, plan, (Runner){run_ours, &course, course.count},
                       (Runner){run_kdl, &course, course.count}, error);
        for (int i = 0; i < course.count; i++)
            judge(&rig, kind, &course.cases[i], race);
    }
    free(course.cases);
    kdl_peer_free(course.kdl);
    library_rig_free(&shown);
    return ran;
}
