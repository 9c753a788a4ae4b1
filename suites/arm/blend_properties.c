/* Blends between legal poses, however the time is cut into frames. */
#include "base/memory.h"
#include "suites/arm/blend_case.h"
#include "suites/arm/draw.h"
#include "suites/arm/explain.h"
#include "suites/arm/undeclared.h"

static void is_repeatable(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    BlendRequest back = {.from = blend.to, .to = blend.from, .duration_s = BLEND_USUAL_S};
    Frames frames;
    draw_frames(trial, draw_time(trial, &blend), &frames);
    /* Each answer follows a call of the case's own, so that it fails alone if state is kept. */
    blend_at(trial, arm, blend, 2 * BLEND_LONGEST_S);
    Posture first = blend_after(trial, arm, blend, &frames);
    blend_at(trial, arm, back, 0.1);
    Posture second = blend_after(trial, arm, blend, &frames);
    bool is_same = arm->abilities & SUBJECT_STRICT
                       ? judge_same_bits(&first.pose, &second.pose, sizeof first.pose)
                       : judge_posture_gap_deg(&arm->rig, &first, &second) <= arm->tolerance_deg;
    trial_measure(trial, !is_same || isnan(judge_excess_deg(&arm->rig, &first.pose)));
}

static void ignores_frame_split(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    double time_s = trial_draw(trial, "time_s", 0, 1.25 * blend.duration_s);
    Frames frames;
    draw_frames(trial, time_s, &frames);
    Posture whole = blend_at(trial, arm, blend, time_s);
    Posture split = blend_after(trial, arm, blend, &frames);
    trial_measure(trial, judge_posture_gap_deg(&arm->rig, &whole, &split));
}

/* Rows of "rate, time, elbow", straight from the subject so that they add no explanation. Gives
 * false when it has no answer, as a file of answers has none to these requests. */
static bool add_curve(Text *rows, const ArmFixture *arm, BlendRequest blend, int rate_hz)
{
    Frames frames;
    steady_frames(&frames, 1.2 * blend.duration_s, rate_hz);
    for (int done = 0; done < frames.count; done++) {
        /* The curve starts with one step of no length. */
        blend.steps_s = done ? frames.steps_s : (const double[]){0};
        blend.step_count = done ? done : 1;
        Posture posture;
        Error error;
        if (!subject_ask(arm->subject, &blend_operation, &blend, &posture, &error))
            return false;
        text_addf(rows, "%d %.6g %.6g\n", rate_hz, (double)done / rate_hz,
                  posture.pose.elbow_flex_deg);
    }
    return true;
}

static void attach_curves(Trial *trial, const ArmFixture *arm, BlendRequest blend)
{
    static const int rates_hz[] = {BLEND_MAX_HZ, 120, 60, 30};
    Text rows = {0};
    bool whole = true;
    for (size_t i = 0; whole && i < COUNT_OF(rates_hz); i++)
        whole = add_curve(&rows, arm, blend, rates_hz[i]);
    if (whole)
        trial_attach_plot(
            trial, "blend_curves",
            "The elbow during one blend, at four frame rates. All should lie on one curve.",
            text_string(&rows));
    text_free(&rows);
}

static void six_steps_equal_24(Trial *trial, const ArmFixture *arm)
{
    trial_fixed_case(trial, "case", NULL, 1);
    const ArmLimits *limits = &arm->rig.limits;
    BlendRequest blend = {.from = {0, 0, 0, limits->elbow_flex_deg.min, limits->wrist_roll_deg.min,
                                   limits->wrist_flex_deg.min},
                          .to = {limits->shoulder_cone_deg / 2,
                                 0,
                                 90,
                                 limits->elbow_flex_deg.max,
                                 limits->wrist_roll_deg.max,
                                 limits->wrist_flex_deg.max,
                                 {1, 1, 1, 1, 1}},
                          .duration_s = BLEND_USUAL_S};
    Posture poses[2];
    for (int i = 0; i < 2; i++) {
        Frames frames = {.count = i ? 24 : 6};
        for (int step = 0; step < frames.count; step++)
            frames.steps_s[step] = 0.2 / frames.count;
        poses[i] = blend_after(trial, arm, blend, &frames);
    }
    trial_measure(trial, judge_posture_gap_deg(&arm->rig, &poses[0], &poses[1]));
    if (trial_explaining(trial))
        attach_curves(trial, arm, blend);
}

static void starts_where_it_was(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    Posture pose = blend_at(trial, arm, blend, 0);
    measure_blend_gap(trial, arm, &pose, &blend.from);
}

/* Two poses drawn apart are almost never equal, and a slerp divides by the angle between them. */
static void stays_put(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = {.from = draw_legal_pose(trial, &arm->rig, NULL),
                          .duration_s = BLEND_USUAL_S};
    blend.to = blend.from;
    explain_pose(trial, "from and to", &blend.from);
    Posture pose = blend_at(trial, arm, blend, draw_time(trial, &blend));
    measure_blend_gap(trial, arm, &pose, &blend.from);
}

static void arrives_exactly(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    Frames frames;
    draw_frames(trial, draw_time_past(trial, blend.duration_s), &frames);
    Posture pose = blend_after(trial, arm, blend, &frames);
    measure_blend_gap(trial, arm, &pose, &blend.to);
}

/* Until some time has passed, either end is a fair answer; 0 / 0 is not. */
static void arrives_at_once(Trial *trial, const ArmFixture *arm)
{
    static const char *const steps[] = {"no time", "one frame"};
    BlendRequest blend = draw_ends(trial, arm);
    bool ticked = trial_choose(trial, "after", steps, COUNT_OF(steps));
    double time_s = ticked ? 1.0 / trial_draw_int(trial, "rate_hz", 30, BLEND_MAX_HZ) : 0;
    Posture pose = blend_at(trial, arm, blend, time_s);
    bool waits = !ticked && blend_gap_deg(arm, &pose, &blend.from) <= arm->tolerance_deg;
    trial_measure(trial, waits ? 0 : blend_gap_deg(arm, &pose, &blend.to));
}

const ArmProperty arm_blend_properties[] = {
    {{"arm.blend.repeatable", "A blend gives the same pose again, whatever was blended in between.",
      "faults", 0},
     is_repeatable},
    {{"arm.blend.frame_split",
      "The pose depends on the time passed, and not on how frames split it.", "deg",
      BLEND_AGREE_DEG},
     ignores_frame_split},
    {{"arm.blend.frame_rates", "0.2 s in 6 steps and in 24 steps give the same pose.", "deg",
      BLEND_AGREE_DEG},
     six_steps_equal_24,
     .fixed_cases = 1},
    {{"arm.blend.starts", "A blend starts at the pose that the arm had.", "deg", BLEND_AGREE_DEG},
     starts_where_it_was},
    {{"arm.blend.stays_put", "A blend to the pose that the arm already has does not move it.",
      "deg", BLEND_AGREE_DEG},
     stays_put},
    {{"arm.blend.arrives", "Once its time is up, a blend is exactly at its goal.", "deg", 0},
     arrives_exactly},
    {{"arm.blend.zero_duration", "A blend that takes no time is at its goal by the first frame.",
      "deg", BLEND_AGREE_DEG},
     arrives_at_once},
    {{0}},
};
