/* The whole jack-in in the reference scene at 120 Hz, and single frames at ports near it. */
#include "base/memory.h"
#include "suites/arm/draw.h"
#include "suites/arm/jack_case.h"

#define MAX_STEP_DEG 6

enum { RATE_HZ = 120, FRAME_COUNT = 576, FIRST_FEED_FRAME = 120, LAST_FEED_FRAME = 492 };

static void holds_socket(Trial *trial, const ArmFixture *arm)
{
    ArmSide side = (ArmSide)trial_fixed_case(trial, "side", arm_side_names, 2);
    JackCase jack = jack_case(arm, side, ARM_POSE_IDLE, reference_socket(&arm->rig));
    explain_jack_case(trial, &jack);
    JackMoment moment;
    for (int frame = FIRST_FEED_FRAME; frame <= LAST_FEED_FRAME; frame++) {
        if (!try_jack(trial, &jack, (double)frame / RATE_HZ, &moment))
            return;
        trial_measure(trial, vec3_distance(moment.hand.origin, jack.socket.origin));
    }
}

static void add_row(Text *rows, double time_s, const ArmPose *pose)
{
    text_addf(rows, "%.6g %.6g %.6g %.6g %.6g %.6g %.6g\n", time_s, pose->shoulder_yaw_deg,
              pose->shoulder_pitch_deg, pose->shoulder_roll_deg, pose->elbow_flex_deg,
              pose->wrist_roll_deg, pose->wrist_flex_deg);
}

static void is_smooth(Trial *trial, const ArmFixture *arm)
{
    ArmPoseName name = trial_fixed_case(trial, "from", arm_pose_names, ARM_POSE_NAME_COUNT);
    JackCase jack = jack_case(arm, arm->rig.side, name, reference_socket(&arm->rig));
    explain_jack_case(trial, &jack);
    ArmPose last = jack.request.from;
    JackMoment moment;
    Text rows = {0};
    double worst_deg = 0, worst_s = 0;
    for (int frame = 0; frame <= FRAME_COUNT + 1; frame++) {
        double time_s = (double)frame / RATE_HZ;
        if (!try_jack(trial, &jack, time_s, &moment))
            break;
        double step = judge_step_deg(&arm->rig, &last, &moment.state.pose);
        trial_measure(trial, step);
        if (step > worst_deg)
            worst_deg = step, worst_s = time_s;
        last = moment.state.pose;
        if (trial_explaining(trial))
            add_row(&rows, time_s, &last);
    }
    trial_explain(trial, "the largest step is %.6g deg, in the frame up to %.6g s", worst_deg,
                  worst_s);
    if (rows.length)
        trial_attach_plot(trial, "jack_curves", "The joints through one jack-in, at 120 Hz.",
                          text_string(&rows));
    text_free(&rows);
}

/* A wrist without a sideways joint rolls ever faster as its roll nears 90 degrees, and some ports
 * lead it there. So away from the reference this is a rate. */
static void counts_jerks(Trial *trial, const ArmFixture *arm)
{
    const ArmRig *rig = &arm->rig;
    double room_cm = arm_upper_cm(rig) / 10;
    ArmPose turn = {0};
    turn.shoulder_yaw_deg = trial_draw(trial, "port_yaw_deg", -5, 5);
    turn.shoulder_pitch_deg = trial_draw(trial, "port_pitch_deg", -5, 5);
    Affine reference = reference_socket(rig), move = judge_shoulder(&turn);
    move.origin.x = trial_draw(trial, "port_x_cm", -room_cm, room_cm);
    move.origin.y = trial_draw(trial, "port_y_cm", -room_cm, room_cm);
    move.origin.z = trial_draw(trial, "port_z_cm", -room_cm, room_cm);
    ArmSide side = draw_side(trial);
    ArmPoseName name = draw_pose_name(trial, "from");
    JackCase jack = jack_case(arm, side, name, affine_mul(&reference, &move));
    explain_jack_case(trial, &jack);
    double time_s = draw_jack_time_s(trial, JACK_RAISE, JACK_LOWER);
    ArmPose before = ask_jack(trial, &jack, time_s).state.pose;
    ArmPose after = ask_jack(trial, &jack, time_s + 1.0 / RATE_HZ).state.pose;
    trial_measure(trial, worse(0, judge_step_deg(rig, &before, &after) - MAX_STEP_DEG));
}

const ArmProperty arm_jack_scene_properties[] = {
    {{"arm.jack.reference",
      "In the reference scene the fingertip is on the socket in every frame of the feed.", "cm",
      1e-9},
     holds_socket,
     .fixed_cases = 2,
     .given_rig_only = true},
    {{"arm.jack.smooth",
      "In the reference scene, from each named pose, no joint moves more than 6 degrees in a 120 "
      "Hz step.",
      "deg", MAX_STEP_DEG},
     is_smooth,
     .fixed_cases = ARM_POSE_NAME_COUNT,
     .given_rig_only = true},
    {{"arm.jack.jerks",
      "At ports near the reference, few 120 Hz steps move a joint more than 6 degrees.",
      "share of cases", 0.02, .is_rate = true},
     counts_jerks,
     .given_rig_only = true},
    {{0}},
};
