/* The controller, driven as a game would drive it. */
#include "base/memory.h"
#include "suites/arm/ask.h"
#include "suites/arm/carrier.h"
#include "suites/arm/draw.h"
#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"

#define AGREE_DEG 1e-9
#define JACK_S 4.8
/* Longer than any blend. */
#define SETTLE_S 0.6

static void places_parts(Trial *trial, const ArmFixture *arm)
{
    ArmMount mount = arm_mount_default(&arm->rig);
    mount.side = draw_side(trial);
    Driven it = drive_new(arm, &mount);
    it.calls->set_pose(&it.arm, draw_pose_name(trial, "to"));
    it.calls->tick(&it.arm, trial_draw(trial, "time_s", 0, SETTLE_S));
    explain_pose(trial, "pose", &it.arm.pose);
    evidence_note_pose(trial, mount.side, &it.arm.pose);
    ArmPlacement placement;
    Affine parts[ARM_PART_COUNT];
    it.calls->place(&it.arm, &placement);
    judge_parts(&arm->rig, &it.arm.pose, parts);
    /* The pivot, and a point off all three axes, which moves with any turn but one. */
    Vec3 lever_cm = {3, 2, 1};
    for (int i = 0; i < ARM_PART_COUNT; i++) {
        Affine part = judge_mirror(mount.side, &parts[i]);
        const ArmFrame *placed = &placement.parts[i];
        trial_measure(trial, worse(vec3_distance(placed->origin_cm, part.origin),
                                   vec3_distance(arm_frame_point(placed, lever_cm),
                                                 affine_point(&part, lever_cm))));
    }
}

/* Measures the distance between two hands, and fails the case if they are turned differently. */
static void expect_hand(Trial *trial, const Affine *hand, const Affine *goal)
{
    double miss_cm = vec3_distance(hand->origin, goal->origin);
    double turn_deg = judge_turn_between_deg(hand, goal);
    trial_explain(trial, "in the world the hand is %.9g cm and %.9g deg from its goal", miss_cm,
                  turn_deg);
    trial_measure(trial, miss_cm);
    if (!(turn_deg <= REACH_TOLERANCE_DEG))
        trial_fail(trial, "the hand is turned %.9g deg from its goal", turn_deg);
}

static Affine effector_in_world(const ArmRig *rig, const ArmMount *mount, const ArmPose *pose,
                                ArmEffector effector)
{
    Affine hand = judge_fingertip(rig, pose);
    hand.origin =
        affine_point(&hand, vec3_sub(rig->effector_cm[effector], rig->effector_cm[ARM_FINGERTIP]));
    return judge_in_world(mount, &hand);
}

static void reaches_in_world(Trial *trial, const ArmFixture *arm)
{
    ArmMount mount = draw_mount(trial, &arm->rig);
    ArmPose pose = draw_legal_arm(trial, &arm->rig);
    ArmEffector effector = draw_effector(trial, arm);
    Affine goal = effector_in_world(&arm->rig, &mount, &pose, effector);
    Quat orientation = quat_from_axes(goal.x, goal.y, goal.z);
    Driven it = drive_new(arm, &mount);
    it.calls->reach_world(&it.arm, effector, vec3_scale(goal.origin, 0.01), &orientation, NULL);
    it.calls->tick(&it.arm, SETTLE_S);
    Affine hand = effector_in_world(&arm->rig, &mount, &it.arm.pose, effector);
    expect_hand(trial, &hand, &goal);
}

/* In the reference scene, from rest in a named pose. */
static void start_jack(Trial *trial, const ArmFixture *arm, ArmPoseName name, Driven *it)
{
    ArmScene scene = arm_reference_scene(&arm->rig);
    *it = drive_new(arm, &scene.mount);
    it->calls->set_pose(&it->arm, name);
    it->calls->tick(&it->arm, SETTLE_S);
    if (!it->calls->jack_start(&it->arm, &scene.port))
        trial_fail(trial, "the jack-in did not start");
}

/* Gives 1 if the step from `before_s` to `after_s` had the wrong events or activity, or else 0. */
static int tick_faults(Trial *trial, Driven *it, double step_s, double before_s, double after_s)
{
    double plugged_s = jack_starts_s[JACK_FEED];
    unsigned expected = (before_s < plugged_s && after_s >= plugged_s ? ARM_EVENT_PLUGGED : 0) |
                        (before_s < JACK_S && after_s >= JACK_S ? ARM_EVENT_FINISHED : 0);
    unsigned events = it->calls->tick(&it->arm, step_s);
    if (events == expected && it->arm.jack.active == (after_s < JACK_S))
        return 0;
    trial_explain(trial, "from %.9g to %.9g s: %splugged, %sfinished, and %s", before_s, after_s,
                  events & ARM_EVENT_PLUGGED ? "" : "not ",
                  events & ARM_EVENT_FINISHED ? "" : "not ",
                  it->arm.jack.active ? "still active" : "no longer active");
    return 1;
}

static const char *const rate_names[] = {"1 Hz",  "5 Hz",  "24 Hz",  "30 Hz",  "50 Hz",  "60 Hz",
                                         "72 Hz", "90 Hz", "120 Hz", "144 Hz", "165 Hz", "240 Hz"};

static void lasts_its_time(Trial *trial, const ArmFixture *arm)
{
    int rate = trial_fixed_case(trial, "rate", rate_names, COUNT_OF(rate_names));
    double rate_hz = strtod(rate_names[rate], NULL);
    Driven it;
    start_jack(trial, arm, ARM_POSE_IDLE, &it);
    int faults = 0;
    for (int frame = 0; frame < 6 * rate_hz && faults < 3; frame++)
        faults += tick_faults(trial, &it, 1 / rate_hz, frame / rate_hz, (frame + 1) / rate_hz);
    trial_measure(trial, faults);
}

/* Whole milliseconds, so that the judge's clock is exact and often lands on an event. */
static void fires_events_once(Trial *trial, const ArmFixture *arm)
{
    static const char *const steps[] = {"step_1_ms", "step_2_ms", "step_3_ms"};
    Driven it;
    start_jack(trial, arm, ARM_POSE_IDLE, &it);
    int faults = 0, now_ms = 0;
    for (size_t i = 0; i < COUNT_OF(steps) + 2; i++) {
        int step_ms = i < COUNT_OF(steps) ? trial_draw_int(trial, steps[i], 0, 5000 >> i) : 5000;
        faults += tick_faults(trial, &it, step_ms / 1e3, now_ms / 1e3, (now_ms + step_ms) / 1e3);
        now_ms += step_ms;
    }
    trial_measure(trial, faults);
}

/* Gives the named pose that it started from. */
static ArmPoseName draw_jack_under_way(Trial *trial, const ArmFixture *arm, Driven *it)
{
    ArmPoseName name = draw_pose_name(trial, "from");
    start_jack(trial, arm, name, it);
    it->calls->tick(&it->arm, fmin(draw_jack_time_s(trial, JACK_RAISE, JACK_LOWER), JACK_S - 1e-6));
    return name;
}

/* Against a twin that was left alone: a frame later, and when all is over. */
static void expect_undisturbed(Trial *trial, const ArmFixture *arm, Driven *it, Driven *twin)
{
    static const double steps_s[] = {1.0 / 60, JACK_S, SETTLE_S};
    for (size_t i = 0; i < COUNT_OF(steps_s); i++) {
        if (it->calls->tick(&it->arm, steps_s[i]) != twin->calls->tick(&twin->arm, steps_s[i]))
            trial_fail(trial, "the events changed");
        trial_measure(trial, judge_pose_gap_deg(&arm->rig, &it->arm.pose, &twin->arm.pose));
    }
}

static void ignores_requests(Trial *trial, const ArmFixture *arm)
{
    static const char *const kinds[] = {"pose", "curl", "reach", "world reach"};
    Driven it;
    draw_jack_under_way(trial, arm, &it);
    Driven twin = it;
    int kind = trial_choose(trial, "request", kinds, COUNT_OF(kinds));
    ReachRequest reach = {ARM_PIVOT, vec3(arm_upper_cm(&arm->rig), 0, 0)};
    bool taken = kind == 0   ? it.calls->set_pose(&it.arm, draw_pose_name(trial, "to"))
                 : kind == 1 ? it.calls->set_curl(&it.arm, ARM_INDEX, 1)
                 : kind == 2 ? it.calls->reach(&it.arm, &reach, NULL)
                             : it.calls->reach_world(&it.arm, ARM_PALM, vec3(0, 0, 0), NULL, NULL);
    if (taken)
        trial_fail(trial, "the request was taken");
    expect_undisturbed(trial, arm, &it, &twin);
}

static void refuses_second_start(Trial *trial, const ArmFixture *arm)
{
    Driven it;
    draw_jack_under_way(trial, arm, &it);
    Driven twin = it;
    ArmPort port = it.arm.jack.port;
    port.socket_m.y += trial_draw(trial, "moved_m", -0.1, 0.1);
    if (it.calls->jack_start(&it.arm, &port))
        trial_fail(trial, "the second start was taken");
    expect_undisturbed(trial, arm, &it, &twin);
}

static void aborts(Trial *trial, const ArmFixture *arm)
{
    Driven it;
    ArmPose home = arm_named_pose(&arm->rig, draw_jack_under_way(trial, arm, &it));
    ArmPose before = it.arm.pose;
    if (!it.calls->jack_abort(&it.arm) || it.arm.jack.active)
        trial_fail(trial, "the jack-in went on");
    /* A step too short to blend in shows a snap that waits for the next frame. */
    unsigned events = it.calls->tick(&it.arm, 1e-12);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &it.arm.pose, &before));
    events |= it.calls->tick(&it.arm, SETTLE_S);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &it.arm.pose, &home));
    if (events | it.calls->tick(&it.arm, JACK_S))
        trial_fail(trial, "an event fired after the abort");
    if (it.calls->jack_abort(&it.arm))
        trial_fail(trial, "a second abort was taken");
}

/* Moves and turns the mount so that `pose` has its fingertip in `socket`, a frame in the
 * world. Thus the carrier goes anywhere from which the port can be held. */
static void carry(const ArmRig *rig, const ArmPose *pose, const Affine *socket, ArmMount *mount)
{
    ArmMount still = {.rotation = quat_identity(), mount->shoulder_cm, mount->side};
    Affine hand = judge_fingertip(rig, pose), from_eye = judge_in_world(&still, &hand);
    Affine to_eye = affine_inverse(&from_eye), camera = affine_mul(socket, &to_eye);
    mount->eye_m = vec3_scale(camera.origin, 0.01);
    mount->rotation = quat_from_axes(camera.x, camera.y, camera.z);
}

static void holds_on_carrier(Trial *trial, const ArmFixture *arm)
{
    static const char *const orders[] = {"before the tick", "after the tick"};
    const ArmRig *rig = &arm->rig;
    ArmMount mount = draw_mount(trial, rig);
    ArmPort port = port_before(rig, &mount);
    /* The thumb is turned up by 20 degrees, on either side. */
    Affine socket = judge_shoulder(
        &(ArmPose){degrees(atan2(port.inward.y, port.inward.x)),
                   degrees(atan2(port.inward.z, hypot(port.inward.x, port.inward.y))),
                   mount.side == ARM_LEFT ? -20 : 20});
    socket.origin = vec3_scale(port.socket_m, 100);
    Driven it = drive_new(arm, &mount);
    it.calls->jack_start(&it.arm, &port);
    it.calls->tick(&it.arm, trial_draw(trial, "time_s", 1, 4));
    ArmPose held = draw_legal_arm(trial, rig);
    carry(rig, &held, &socket, &mount);
    bool moves_last = trial_choose(trial, "moves", orders, 2);
    if (!moves_last)
        it.calls->set_mount(&it.arm, &mount);
    it.calls->tick(&it.arm, 1.0 / 60);
    if (moves_last)
        it.calls->set_mount(&it.arm, &mount);
    Affine hand = effector_in_world(rig, &mount, &it.arm.pose, ARM_FINGERTIP);
    expect_hand(trial, &hand, &socket);
}

static void shows_mode(Trial *trial, const ArmFixture *arm)
{
    int number = trial_fixed_case(trial, "case", NULL, ARM_MODE_COUNT * ARM_MODE_COUNT);
    ArmMode first = number / ARM_MODE_COUNT, second = number % ARM_MODE_COUNT;
    trial_explain(trial, "pointing on foot, then %s, then %s", arm_mode_names[first],
                  arm_mode_names[second]);
    ArmMount mount = arm_mount_default(&arm->rig);
    Driven it = drive_new(arm, &mount);
    it.calls->set_pose(&it.arm, ARM_POSE_POINT);
    it.calls->set_mode(&it.arm, first);
    it.calls->tick(&it.arm, SETTLE_S);
    it.calls->set_mode(&it.arm, second);
    it.calls->tick(&it.arm, SETTLE_S);
    ArmPose expected = arm_named_pose(&arm->rig, second == ARM_SEATED  ? ARM_POSE_HIDDEN
                                                 : first == ARM_SEATED ? ARM_POSE_IDLE
                                                                       : ARM_POSE_POINT);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &it.arm.pose, &expected));
}

const ArmProperty arm_controller_properties[] = {
    {{"arm.controller.parts", "The parts are where the pose says, also during a blend.", "cm",
      ARM_EXACT_CM},
     places_parts},
    {{"arm.controller.world_reach", "A reach in the world lands there, wherever the camera is.",
      "cm", ARM_EXACT_CM},
     reaches_in_world},
    {{"arm.controller.duration",
      "At each frame rate a jack-in lasts 4.8 s, and each event fires once, in its frame.",
      "faults"},
     lasts_its_time,
     .fixed_cases = COUNT_OF(rate_names),
     .given_rig_only = true},
    {{"arm.controller.events",
      "With uneven, empty and overlong frames too, each event fires once, in its frame.", "faults",
      0},
     fires_events_once},
    {{"arm.controller.ignores_requests",
      "A pose, curl or reach asked for during a jack-in is ignored.", "deg", 0},
     ignores_requests},
    {{"arm.controller.second_start", "A second start during a jack-in is refused.", "deg", 0},
     refuses_second_start},
    {{"arm.controller.abort", "An abort goes back to the named pose, with no jump and no event.",
      "deg", AGREE_DEG},
     aborts},
    {{"arm.controller.carrier",
      "The hand holds the socket, twisted 20 degrees, however its carrier moves and pitches.", "cm",
      ARM_EXACT_CM},
     holds_on_carrier},
    {{"arm.controller.modes",
      "Sitting hides the arm, getting up shows idle, and otherwise a pose stays.", "deg",
      AGREE_DEG},
     shows_mode,
     .fixed_cases = ARM_MODE_COUNT * ARM_MODE_COUNT},
    {{0}},
};
