/* The jack-in, one moment a case, over random ports and starting poses on either side. How a
 * subject eases within a phase, and where it gets ready, are its own affair. */
#include "suites/arm/draw.h"
#include "suites/arm/jack_case.h"

/* This near to the end of a phase, rounding may put a clock on either side of it. */
#define EDGE_S 1e-6

static JackCase draw_reachable(Trial *trial, const ArmFixture *arm)
{
    return draw_jack_case(trial, arm, draw_socket(trial, &arm->rig));
}

/* A port in or out of range, facing any way. */
static JackCase draw_any(Trial *trial, const ArmFixture *arm)
{
    static const char *const ports[] = {"from a pose", "anywhere"};
    if (trial_choose(trial, "port", ports, 2) == 0)
        return draw_reachable(trial, arm);
    Affine socket = judge_rotation(draw_orientation(trial));
    socket.origin = draw_point(trial, arm->ranges[ARM_FINGERTIP].far_cm);
    return draw_jack_case(trial, arm, socket);
}

/* For what the port and the pose have no say in. */
static JackCase draw_named(Trial *trial, const ArmFixture *arm)
{
    ArmSide side = draw_side(trial);
    ArmPoseName name = draw_pose_name(trial, "from");
    JackCase jack = jack_case(arm, side, name, reference_socket(&arm->rig));
    explain_jack_case(trial, &jack);
    return jack;
}

static void keeps_time(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_named(trial, arm);
    int phase = trial_choose(trial, "phase", jack_phase_names, JACK_PHASE_COUNT);
    double end_s = phase == JACK_DONE ? 60 : jack_starts_s[phase + 1];
    double time_s =
        lerp(jack_starts_s[phase] + EDGE_S, end_s - EDGE_S, trial_draw(trial, "share", 0, 1));
    trial_measure(trial, (int)ask_jack(trial, &jack, time_s).state.phase != phase);
}

static void is_pure(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_reachable(trial, arm);
    double time_s = draw_jack_time_s(trial, JACK_RAISE, JACK_LOWER);
    JackCase other =
        jack_case(arm, jack.side, ARM_POSE_IDLE, judge_fingertip(&arm->rig, &jack.request.home));
    JackState first = ask_jack(trial, &jack, time_s).state;
    if (!try_jack(trial, &other, trial_draw(trial, "other_time_s", 0, 5), &(JackMoment){0}))
        return;
    JackState second = ask_jack(trial, &jack, time_s).state;
    trial_measure(trial, !judge_same_bits(&first.pose, &second.pose, sizeof(ArmPose)) ||
                             first.phase != second.phase || first.reachable != second.reachable ||
                             first.reach_error_cm != second.reach_error_cm);
}

static void starts_and_ends(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_any(trial, arm);
    double over_s = jack_starts_s[JACK_DONE] + EDGE_S + trial_draw(trial, "overrun_s", 0, 1);
    JackMoment start = ask_jack(trial, &jack, 0), end = ask_jack(trial, &jack, over_s);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &start.state.pose, &jack.request.from));
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &end.state.pose, &jack.request.home));
}

static double detour(double from, double now, double to)
{
    return fabs(now - from) + fabs(to - now) - fabs(to - from);
}

static void moves_in_joint_space(Trial *trial, const ArmFixture *arm)
{
    static const char *const phases[] = {"raise", "lower"};
    /* At the reference port, where the joints at the standoff are well determined. */
    JackCase jack = draw_jack_case(trial, arm, reference_socket(&arm->rig));
    bool lowers = trial_choose(trial, "phase", phases, 2);
    JackPhase phase = lowers ? JACK_LOWER : JACK_RAISE;
    JackMoment inner = ask_jack(trial, &jack, jack_starts_s[lowers ? JACK_LOWER : JACK_REACH]);
    JackMoment moment = ask_jack(trial, &jack, draw_jack_time_s(trial, phase, phase));
    const ArmPose *a = &inner.state.pose, *now = &moment.state.pose;
    const ArmPose *b = lowers ? &jack.request.home : &jack.request.from;
    trial_measure(trial, detour(a->elbow_flex_deg, now->elbow_flex_deg, b->elbow_flex_deg));
    trial_measure(trial, detour(a->wrist_roll_deg, now->wrist_roll_deg, b->wrist_roll_deg));
    trial_measure(trial, detour(a->wrist_flex_deg, now->wrist_flex_deg, b->wrist_flex_deg));
}

/* Measures how far the fingertip is from the line from a reachable point to a hand, and gives the
 * share of the way to its nearest point. A solver that cannot touch the line comes as near to it as
 * it can, and the point nearest to it is then out of reach as well: so the miss counts wherever a
 * legal pose touches that point. */
static double measure_off_line(Trial *trial, const ArmRig *rig, Vec3 from_cm, const Affine *to,
                               Vec3 tip_cm)
{
    Vec3 way = vec3_sub(to->origin, from_cm);
    double square = vec3_dot(way, way);
    double share = square > 0 ? clamp(vec3_dot(vec3_sub(tip_cm, from_cm), way) / square, 0, 1) : 0;
    Affine nearest = *to;
    nearest.origin = vec3_add_scaled(from_cm, way, share);
    bool owed = share == 0 || socket_allows(rig, &nearest, 0);
    if (!owed)
        trial_explain(trial, "the limits excuse a miss at this point of the line");
    trial_measure(trial, owed ? vec3_distance(tip_cm, nearest.origin) : 0);
    return share;
}

static Affine standoff(const JackCase *jack)
{
    Affine hand = jack->socket;
    hand.origin = affine_point(&hand, vec3(-jack->request.standoff_cm, 0, 0));
    return hand;
}

/* The socket whose standoff is `hand`. */
static Affine socket_before(const ArmRig *rig, Affine hand)
{
    hand.origin = affine_point(&hand, vec3(jack_standoff_cm(rig), 0, 0));
    return hand;
}

static void reaches_in_a_line(Trial *trial, const ArmFixture *arm)
{
    Affine socket = socket_before(&arm->rig, draw_socket(trial, &arm->rig));
    JackCase jack = draw_jack_case(trial, arm, socket);
    Affine end = standoff(&jack);
    JackMoment ready = ask_jack(trial, &jack, jack_starts_s[JACK_REACH]);
    JackMoment moment = ask_jack(trial, &jack, draw_jack_time_s(trial, JACK_REACH, JACK_REACH));
    JackMoment arrived = ask_jack(trial, &jack, jack_starts_s[JACK_PLUG]);
    measure_off_line(trial, &arm->rig, ready.hand.origin, &end, moment.hand.origin);
    trial_measure(trial, vec3_distance(arrived.hand.origin, end.origin));
}

static void comes_all_the_way_out(Trial *trial, const ArmFixture *arm)
{
    Affine hand = draw_socket(trial, &arm->rig);
    JackCase jack = draw_jack_case(trial, arm, socket_before(&arm->rig, hand));
    JackMoment moment = ask_jack(trial, &jack, jack_starts_s[JACK_LOWER]);
    trial_measure(trial, vec3_distance(moment.hand.origin, hand.origin));
}

static double draw_time_in_or_out_s(Trial *trial)
{
    static const char *const phases[] = {"plug", "withdraw"};
    JackPhase phase = trial_choose(trial, "phase", phases, 2) ? JACK_WITHDRAW : JACK_PLUG;
    return draw_jack_time_s(trial, phase, phase);
}

static void stays_on_axis(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_reachable(trial, arm);
    Affine end = standoff(&jack);
    JackMoment moment = ask_jack(trial, &jack, draw_time_in_or_out_s(trial));
    double out = measure_off_line(trial, &arm->rig, jack.socket.origin, &end, moment.hand.origin);
    double turn_deg = judge_turn_between_deg(&jack.socket, &moment.hand);
    if (!trial_failed(trial) && turn_deg > fmax(REACH_TOLERANCE_DEG, arm->tolerance_deg) &&
        socket_allows(&arm->rig, &jack.socket, out * jack.request.standoff_cm))
        trial_fail(trial, "the hand is %.9g deg from the socket's rotation", turn_deg);
}

static void never_passes_socket(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_reachable(trial, arm);
    JackMoment moment = ask_jack(trial, &jack, draw_jack_time_s(trial, JACK_PLUG, JACK_WITHDRAW));
    trial_measure(trial, worse(0, judge_within(&jack.socket, moment.hand.origin).x));
}

static JackMoment ask_feeding(Trial *trial, const JackCase *jack)
{
    double time_s = lerp(jack_starts_s[JACK_FEED] + EDGE_S, jack_starts_s[JACK_WITHDRAW] - EDGE_S,
                         trial_draw(trial, "share", 0, 1));
    return ask_jack(trial, jack, time_s);
}

static void holds_socket(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_reachable(trial, arm);
    JackMoment moment = ask_feeding(trial, &jack);
    trial_measure(trial, vec3_distance(moment.hand.origin, jack.socket.origin));
}

static void holds_rotation(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_reachable(trial, arm);
    JackMoment moment = ask_feeding(trial, &jack);
    trial_measure(trial, judge_turn_between_deg(&jack.socket, &moment.hand));
}

static void has_plug_shape(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_named(trial, arm);
    JackMoment moment = ask_jack(trial, &jack, draw_jack_time_s(trial, JACK_PLUG, JACK_WITHDRAW));
    const double *plug = arm->rig.recipes[ARM_POSE_PLUG].finger_curl;
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        trial_measure(trial, fabs(moment.state.pose.finger_curl[i] - plug[i]) *
                                 judge_full_curl_deg(&arm->rig, i));
}

static void stays_legal(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_any(trial, arm);
    JackMoment moment = ask_jack(trial, &jack, draw_jack_time_s(trial, JACK_RAISE, JACK_LOWER));
    trial_measure(trial, judge_excess_deg(&arm->rig, &moment.state.pose));
}

/* On a limit, the solver may change elbows from one moment to the next. */
static Affine draw_roomy_socket(Trial *trial, const ArmRig *rig)
{
    ArmRig inner = *rig;
    ArmLimits *limits = &inner.limits;
    ArmRange *ranges[] = {&limits->elbow_flex_deg, &limits->wrist_roll_deg,
                          &limits->wrist_flex_deg};
    for (int i = 0; i < 3; i++)
        *ranges[i] = (ArmRange){lerp(ranges[i]->min, ranges[i]->max, 0.03),
                                lerp(ranges[i]->min, ranges[i]->max, 0.97)};
    limits->shoulder_cone_deg *= 0.97;
    return draw_socket(trial, &inner);
}

static void joins_phases(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    int phase = trial_choose(trial, "start of", jack_phase_names, JACK_PHASE_COUNT);
    bool at_standoff = phase == JACK_PLUG || phase == JACK_LOWER;
    bool at_socket = phase == JACK_FEED || phase == JACK_WITHDRAW;
    Affine hand = draw_roomy_socket(trial, rig);
    if ((at_standoff || at_socket) && !socket_allows(rig, &hand, 0)) {
        trial_discard(trial);
        return;
    }
    JackCase jack = draw_jack_case(trial, arm, at_standoff ? socket_before(rig, hand) : hand);
    double time_s = jack_starts_s[phase];
    JackMoment before = ask_jack(trial, &jack, fmax(0, time_s - EDGE_S));
    JackMoment after = ask_jack(trial, &jack, time_s + EDGE_S);
    trial_measure(trial, judge_pose_gap_deg(rig, &before.state.pose, &after.state.pose));
}

static void refuses_far_port(Trial *trial, const ArmFixture *arm)
{
    Affine socket = judge_rotation(draw_orientation(trial));
    socket.origin = vec3_scale(draw_direction(trial, 180), arm->ranges[ARM_FINGERTIP].far_cm + 40);
    JackCase jack = jack_case(arm, draw_side(trial), ARM_POSE_IDLE, socket);
    explain_jack_case(trial, &jack);
    trial_measure(trial, ask_feeding(trial, &jack).state.reachable);
}

static void reports_its_miss(Trial *trial, const ArmFixture *arm)
{
    JackCase jack = draw_any(trial, arm);
    JackMoment moment = ask_feeding(trial, &jack);
    double miss_cm = vec3_distance(moment.hand.origin, jack.socket.origin);
    trial_measure(trial, fabs(moment.state.reach_error_cm - miss_cm));
    if (fabs(miss_cm - REACH_TOLERANCE_CM) > arm->tolerance_cm &&
        moment.state.reachable != (miss_cm < REACH_TOLERANCE_CM))
        trial_fail(trial, "a miss of %.9g cm is reported as %s", miss_cm,
                   moment.state.reachable ? "reachable" : "unreachable");
}

const ArmProperty arm_jack_properties[] = {
    {{"arm.jack.phases",
      "Raise, reach, plug, feed, withdraw and lower end at 0.3, 0.7, 1, 4.1, 4.45 and 4.8 s.",
      "faults", 0},
     keeps_time},
    {{"arm.jack.pure",
      "A moment of a jack-in gives the same bits again, whatever was asked in between.", "faults",
      0},
     is_pure},
    {{"arm.jack.ends", "A jack-in starts at the pose that the arm had, and ends at its home pose.",
      "deg", 1e-9},
     starts_and_ends},
    {{"arm.jack.joint_space",
      "While raising and lowering, the elbow and the wrist go straight from end to end.", "deg",
      ARM_EXACT_DEG},
     moves_in_joint_space},
    {{"arm.jack.approach",
      "The fingertip goes in a straight line to the standoff on the port's axis.", "cm",
      ARM_EXACT_CM},
     reaches_in_a_line},
    {{"arm.jack.on_axis",
      "The hand goes in and out on the port's axis, and turned as the socket is.", "cm",
      ARM_EXACT_CM},
     stays_on_axis},
    {{"arm.jack.withdraws", "The fingertip is back at the standoff before the arm is lowered.",
      "cm", ARM_EXACT_CM},
     comes_all_the_way_out},
    {{"arm.jack.never_past", "The fingertip never goes past the socket.", "cm", ARM_EXACT_CM},
     never_passes_socket},
    {{"arm.jack.on_socket",
      "The fingertip is on any socket that a legal pose reaches, for the whole feed.", "cm",
      ARM_EXACT_CM},
     holds_socket},
    {{"arm.jack.along_axis",
      "The hand lies along the socket's axis, with its twist, for the whole feed.", "deg",
      ARM_EXACT_DEG},
     holds_rotation},
    {{"arm.jack.plug_shape", "The fingers have the plug shape from the standoff in and out again.",
      "deg", 1e-9},
     has_plug_shape},
    {{"arm.jack.legal", "A jack-in is legal throughout, wherever the port is.", "deg",
      ARM_LIMIT_SLACK_DEG},
     stays_legal,
     SUBJECT_LIMITS},
    {{"arm.jack.seams", "No joint jumps where one phase gives way to the next.", "deg",
      REACH_TOLERANCE_DEG},
     joins_phases},
    {{"arm.jack.too_far", "A port 40 cm beyond the arm's reach is unreachable.", "faults", 0},
     refuses_far_port},
    {{"arm.jack.reported_error",
      "During the feed, the error and the reachability reported are the measured ones.", "cm",
      ARM_EXACT_CM},
     reports_its_miss},
    {{0}},
};
