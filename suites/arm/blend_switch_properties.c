/* Blends whose goal changes part-way. */
#include "suites/arm/blend_case.h"
#include "suites/arm/draw.h"
#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"
#include "suites/arm/film.h"

/* The blend with a new goal after its first step. */
static BlendRequest draw_retarget(Trial *trial, const ArmFixture *arm, BlendRequest blend)
{
    blend.retargets = true;
    blend.retarget_after = 1;
    blend.retarget_to = draw_legal_pose(trial, &arm->rig, "retarget");
    blend.retarget_duration_s = BLEND_USUAL_S;
    explain_pose(trial, "then to", &blend.retarget_to);
    return blend;
}

static void retargets_without_snap(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm), retargeted = draw_retarget(trial, arm, blend);
    double time_s = draw_time(trial, &blend);
    /* The step of no length shows a snap that waits for the next frame. */
    Frames frames = {{time_s, 0}, 2};
    Posture before = blend_at(trial, arm, blend, time_s);
    Posture after = blend_after(trial, arm, retargeted, &frames);
    double snap_deg = judge_posture_gap_deg(&arm->rig, &before, &after);
    evidence_caption(trial, "the same instant, with a new goal: a joint turns %.3g deg", snap_deg);
    retargeted.steps_s = frames.steps_s;
    retargeted.step_count = frames.count;
    film_blend(trial, &retargeted, time_s);
    trial_measure(trial, snap_deg);
}

static void retarget_starts_afresh(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm), retargeted = draw_retarget(trial, arm, blend);
    retargeted.retarget_duration_s = draw_duration_s(trial, "new_duration");
    BlendRequest fresh = {.to = retargeted.retarget_to,
                          .duration_s = retargeted.retarget_duration_s};
    /* The first blend may be over by then. */
    double time_s = trial_draw(trial, "time_s", 0, 1.25 * blend.duration_s);
    Frames frames = {.count = trial_draw_int(trial, "steps", 1, 3)};
    for (int i = 0; i < frames.count; i++)
        frames.steps_s[i] = time_s / frames.count;
    double later_s = trial_draw(trial, "later_s", 0, BLEND_LONGEST_S);
    fresh.from = blend_after(trial, arm, blend, &frames).pose;
    retargeted.retarget_after = frames.count;
    frames.steps_s[frames.count++] = later_s;
    Posture expected = blend_at(trial, arm, fresh, later_s);
    Posture pose = blend_after(trial, arm, retargeted, &frames);
    trial_measure(trial, judge_posture_gap_deg(&arm->rig, &pose, &expected));
}

static void retarget_arrives(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_retarget(trial, arm, draw_blend(trial, arm));
    Frames frames = {{trial_draw(trial, "time_s", 0, 1.25 * blend.duration_s)}, 2};
    frames.steps_s[1] = draw_time_past(trial, blend.retarget_duration_s);
    Posture pose = blend_after(trial, arm, blend, &frames);
    measure_blend_gap(trial, arm, &pose, &blend.retarget_to);
}

const ArmProperty arm_blend_switch_properties[] = {
    {{"arm.blend.retarget_holds", "Changing the goal part-way does not move the arm.", "deg",
      BLEND_AGREE_DEG},
     retargets_without_snap,
     SUBJECT_RETARGET},
    {{"arm.blend.retarget_continues",
      "After a change of goal, the arm moves as in a new blend from where it was.", "deg",
      BLEND_AGREE_DEG},
     retarget_starts_afresh,
     SUBJECT_RETARGET | SUBJECT_STRICT},
    {{"arm.blend.retarget_arrives",
      "After a change of goal, the arm arrives at the new one in time.", "deg", BLEND_AGREE_DEG},
     retarget_arrives,
     SUBJECT_RETARGET,
     .in_files_from = 2},
    {{0}},
};
