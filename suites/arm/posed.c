#include "suites/arm/posed.h"

#include "arm/blend.h"
#include "suites/arm/draw.h"
#include "suites/arm/evidence.h"
#include "suites/arm/jack_case.h"

Posed ask_posed_named(Trial *trial, const ArmFixture *arm, ArmPoseName name)
{
    ArmPose pose = ask_named_pose(trial, arm, name);
    return (Posed){pose, false, ask_forward(trial, arm, arm->rig.side, pose)};
}

void measure_posed(Trial *trial, const ArmFixture *arm, const Posed *posed, PosedMeasure *measure)
{
    trial_measure(trial, measure(trial, &arm->rig, posed));
    evidence_note_view(trial, arm->rig.side, &posed->pose, posed->jacking);
}

void measure_pose(Trial *trial, const ArmFixture *arm, ArmPose pose, bool jacking,
                  PosedMeasure *measure)
{
    Posed posed = {pose, jacking, ask_forward(trial, arm, arm->rig.side, pose)};
    measure_posed(trial, arm, &posed, measure);
}

void measure_each_named(Trial *trial, const ArmFixture *arm, PosedMeasure *measure)
{
    Posed posed = ask_posed_named(trial, arm, fixed_pose_name(trial, ARM_POSE_NAME_COUNT));
    measure_posed(trial, arm, &posed, measure);
}

void measure_any_blend(Trial *trial, const ArmFixture *arm, PosedMeasure *measure)
{
    ArmPoseName from = draw_pose_name(trial, "from");
    ArmPoseName to = draw_pose_name(trial, "to");
    double time_s = trial_draw(trial, "time_s", 0, arm_blend_duration_s(to));
    BlendRequest blend = {
        .duration_s = arm_blend_duration_s(to), .steps_s = &time_s, .step_count = 1};
    blend.from = ask_named_pose(trial, arm, from);
    blend.to = ask_named_pose(trial, arm, to);
    measure_pose(trial, arm, ask_blend(trial, arm, &blend).pose, false, measure);
}

void measure_any_jack(Trial *trial, const ArmFixture *arm, JackPhase first, JackPhase last,
                      PosedMeasure *measure)
{
    JackCase jack =
        jack_case(arm, arm->rig.side, draw_pose_name(trial, "from"), reference_socket(&arm->rig));
    JackMoment moment = ask_jack(trial, &jack, draw_jack_time_s(trial, first, last));
    measure_pose(trial, arm, moment.state.pose, true, measure);
}
