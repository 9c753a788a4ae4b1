#include "suites/arm/jack_case.h"

#include "suites/arm/ask.h"
#include "suites/arm/draw.h"
#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"

const double jack_starts_s[JACK_PHASE_COUNT] = {0, 0.3, 0.7, 1.0, 4.1, 4.45, 4.8};

ArmSide draw_side(Trial *trial)
{
    return (ArmSide)trial_choose(trial, "side", arm_side_names, 2);
}

Affine judge_fingertip(const ArmRig *rig, const ArmPose *pose)
{
    Affine hand = judge_right_arm(rig, pose).hand;
    hand.origin = affine_point(&hand, rig->effector_cm[ARM_FINGERTIP]);
    return hand;
}

Affine draw_socket(Trial *trial, const ArmRig *rig)
{
    trial_scope(trial, "plugged");
    ArmPose pose = draw_legal_arm(trial, rig);
    trial_scope(trial, NULL);
    return judge_fingertip(rig, &pose);
}

/* The wall faces the camera's yaw, so only the twist tells one side from the other. */
Affine reference_socket(const ArmRig *rig)
{
    ArmScene scene = arm_reference_scene(rig);
    Affine camera = judge_rotation(scene.mount.rotation), to_camera = affine_inverse(&camera);
    Affine in_world = judge_turn(vec3(1, 0, 0), -20), socket = affine_mul(&to_camera, &in_world);
    Vec3 from_eye_cm = vec3_scale(vec3_sub(scene.port.socket_m, scene.mount.eye_m), 100);
    socket.origin = vec3_sub(judge_mirror_point(rig->side, judge_within(&camera, from_eye_cm)),
                             scene.mount.shoulder_cm);
    return socket;
}

bool socket_allows(const ArmRig *rig, const Affine *socket, double out_cm)
{
    Affine hand = judge_mirror(rig->side, socket);
    return range_allows(rig,
                        &(ReachRequest){ARM_FINGERTIP, affine_point(&hand, vec3(-out_cm, 0, 0)),
                                        true, quat_from_axes(hand.x, hand.y, hand.z)});
}

/* Few engines can shift a shoulder, so that is left to the controller's properties. */
static JackCase between(const ArmFixture *arm, ArmSide side, ArmPose from, ArmPose home,
                        Affine socket)
{
    from.shoulder_shift_cm = home.shoulder_shift_cm = vec3(0, 0, 0);
    Affine sided = judge_mirror(side, &socket);
    JackSocket given = {sided.origin, quat_from_axes(sided.x, sided.y, sided.z)};
    return (JackCase){arm, side, jack_request(&arm->rig, &from, &home, given), socket};
}

JackCase jack_case(const ArmFixture *arm, ArmSide side, ArmPoseName name, Affine socket)
{
    ArmPose pose = arm_named_pose(&arm->rig, name);
    return between(arm, side, pose, pose, socket);
}

/* Curls in even steps across the hand, for two draws in place of five. */
static ArmPose draw_end(Trial *trial, const ArmRig *rig, const char *scope)
{
    trial_scope(trial, scope);
    ArmPose pose = draw_legal_arm(trial, rig);
    double thumb = trial_draw(trial, "thumb_curl", 0, 1);
    double little = trial_draw(trial, "little_curl", 0, 1);
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        pose.finger_curl[i] = clamp(lerp(thumb, little, i / (ARM_FINGER_COUNT - 1.0)), 0, 1);
    trial_scope(trial, NULL);
    return pose;
}

JackCase draw_jack_case(Trial *trial, const ArmFixture *arm, Affine socket)
{
    ArmSide side = draw_side(trial);
    ArmPose from = draw_end(trial, &arm->rig, "from");
    JackCase jack = between(arm, side, from, draw_end(trial, &arm->rig, "home"), socket);
    explain_jack_case(trial, &jack);
    return jack;
}

double draw_jack_time_s(Trial *trial, JackPhase first, JackPhase last)
{
    /* By phase, or the long feed would take most cases. */
    int phase = (int)first;
    if (last > first)
        phase += trial_choose(trial, "phase", jack_phase_names + first, (int)(last - first) + 1);
    return lerp(jack_starts_s[phase], jack_starts_s[phase + 1], trial_draw(trial, "share", 0, 1));
}

void explain_jack_case(Trial *trial, const JackCase *jack)
{
    if (!trial_explaining(trial))
        return;
    Affine socket = judge_mirror(jack->side, &jack->socket);
    trial_explain(trial,
                  "request: the %s arm to a socket at " POINT " cm, going in along " POINT
                  " from %.9g cm out",
                  arm_side_names[jack->side], XYZ(socket.origin), XYZ(socket.x),
                  jack->request.standoff_cm);
    explain_pose(trial, "from", &jack->request.from);
    explain_pose(trial, "home", &jack->request.home);
}

bool try_jack(Trial *trial, const JackCase *jack, double time_s, JackMoment *moment)
{
    const ArmFixture *arm = jack->arm;
    *moment = (JackMoment){0};
    if (!try_ask(trial, arm, &jack_operation,
                 &(JackMomentRequest){jack->side, jack->request, time_s}, &moment->state))
        return false;
    /* Not every claim reads every number, and a subject that moved its shoulder could reach
     * anything. */
    if (!fields_are_finite(jack_operation.answer, &moment->state))
        trial_fail(trial, "the answer at %.9g s holds a number that is not finite", time_s);
    else if (vec3_length(moment->state.pose.shoulder_shift_cm) > arm->tolerance_cm)
        trial_fail(trial, "the subject shifted the shoulder");
    moment->hand = judge_fingertip(&arm->rig, &moment->state.pose);
    evidence_note_jack(trial, jack->side, &jack->socket, &moment->state.pose, time_s);
    return true;
}

JackMoment ask_jack(Trial *trial, const JackCase *jack, double time_s)
{
    JackMoment moment;
    if (!try_jack(trial, jack, time_s, &moment))
        end_case();
    if (!trial_explaining(trial))
        return moment;
    const JackState *state = &moment.state;
    Vec3 tip = judge_within(&jack->socket, moment.hand.origin);
    trial_explain(trial, "at %.9g s: reported as %s, %s, error %.9g cm", time_s,
                  jack_phase_names[state->phase], state->reachable ? "reachable" : "unreachable",
                  state->reach_error_cm);
    explain_pose(trial, "answer", &state->pose);
    trial_explain(trial,
                  "measured: the fingertip is %.9g cm out and %.9g cm off the axis, and the hand "
                  "%.9g deg from the socket's rotation",
                  0.0 - tip.x, hypot(tip.y, tip.z),
                  judge_turn_between_deg(&jack->socket, &moment.hand));
    return moment;
}
