#include "suites/arm/blend_case.h"

#include <assert.h>

#include "suites/arm/draw.h"
#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"

enum { MAX_UNEVEN_STEPS = 12 };

double draw_duration_s(Trial *trial, const char *name)
{
    static const char *const labels[] = {"0.35 s", "0.5 s"};
    return trial_choose(trial, name, labels, 2) ? BLEND_LONGEST_S : BLEND_USUAL_S;
}

BlendRequest draw_ends(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = {.from = draw_legal_pose(trial, &arm->rig, "from")};
    blend.to = draw_legal_pose(trial, &arm->rig, "to");
    explain_pose(trial, "from", &blend.from);
    explain_pose(trial, "to", &blend.to);
    return blend;
}

BlendRequest draw_blend(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_ends(trial, arm);
    blend.duration_s = draw_duration_s(trial, "duration");
    return blend;
}

/* A microsecond over, so that rounding in the sum of the frames cannot leave it short. */
double draw_time_past(Trial *trial, double duration_s)
{
    return duration_s + 1e-6 + trial_draw(trial, "overrun_s", 0, 0.4);
}

void steady_frames(Frames *frames, double time_s, int rate_hz)
{
    int whole = (int)(time_s * rate_hz);
    assert(whole < BLEND_MAX_STEPS);
    for (frames->count = 0; frames->count < whole; frames->count++)
        frames->steps_s[frames->count] = 1.0 / rate_hz;
    frames->steps_s[frames->count++] = fmax(0, time_s - (double)whole / rate_hz);
}

void draw_frames(Trial *trial, double time_s, Frames *frames)
{
    static const char *const kinds[] = {"steady", "uneven"};
    static const char *const shares[MAX_UNEVEN_STEPS - 1] = {
        "share_1", "share_2", "share_3", "share_4",  "share_5", "share_6",
        "share_7", "share_8", "share_9", "share_10", "share_11"};
    if (trial_choose(trial, "frames", kinds, 2) == 0) {
        steady_frames(frames, time_s, trial_draw_int(trial, "rate_hz", 30, BLEND_MAX_HZ));
        return;
    }
    frames->count = trial_draw_int(trial, "steps", 1, MAX_UNEVEN_STEPS);
    for (int i = 0; i < frames->count; i++) {
        frames->steps_s[i] =
            i + 1 < frames->count ? time_s * trial_draw(trial, shares[i], 0, 1) : time_s;
        time_s -= frames->steps_s[i];
    }
}

Posture blend_after(Trial *trial, const ArmFixture *arm, BlendRequest blend, const Frames *frames)
{
    blend.steps_s = frames->steps_s;
    blend.step_count = frames->count;
    return ask_blend(trial, arm, &blend);
}

Posture blend_at(Trial *trial, const ArmFixture *arm, BlendRequest blend, double time_s)
{
    blend.steps_s = &time_s;
    blend.step_count = 1;
    return ask_blend(trial, arm, &blend);
}

double draw_time(Trial *trial, const BlendRequest *blend)
{
    return trial_draw(trial, "time_s", 0, blend->duration_s);
}

double blend_gap_deg(const ArmFixture *arm, const Posture *answer, const ArmPose *pose)
{
    return judge_posture_gap_deg(&arm->rig, answer, &(Posture){.pose = *pose});
}

void measure_blend_gap(Trial *trial, const ArmFixture *arm, const Posture *answer,
                       const ArmPose *pose)
{
    double gap_deg = blend_gap_deg(arm, answer, pose);
    evidence_note_pose(trial, arm->rig.side, pose);
    evidence_caption(trial, "where it should be: a joint is %.3g deg from here", gap_deg);
    trial_measure(trial, gap_deg);
}
