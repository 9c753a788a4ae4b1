/* Blends between legal poses, however the time is cut into frames. */
#include <assert.h>

#include "base/memory.h"
#include "suites/arm/ask.h"
#include "suites/arm/draw.h"

#define AGREE_DEG 1e-9
#define USUAL_S 0.35
#define LONGEST_S 0.5

enum { MAX_UNEVEN_STEPS = 12, MAX_HZ = 240, MAX_STEPS = 256 };

typedef struct Frames {
    double steps_s[MAX_STEPS];
    int count;
} Frames;

static double draw_duration_s(Trial *trial, const char *name)
{
    static const char *const labels[] = {"0.35 s", "0.5 s"};
    return trial_choose(trial, name, labels, 2) ? LONGEST_S : USUAL_S;
}

/* One that takes no time. */
static BlendRequest draw_ends(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = {.from = draw_legal_pose(trial, &arm->rig, "from")};
    blend.to = draw_legal_pose(trial, &arm->rig, "to");
    explain_pose(trial, "from", &blend.from);
    explain_pose(trial, "to", &blend.to);
    return blend;
}

static BlendRequest draw_blend(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_ends(trial, arm);
    blend.duration_s = draw_duration_s(trial, "duration");
    return blend;
}

/* Whole frames, then what is left. At most a second. */
static void steady_frames(Frames *frames, double time_s, int rate_hz)
{
    int whole = (int)(time_s * rate_hz);
    assert(whole < MAX_STEPS);
    for (frames->count = 0; frames->count < whole; frames->count++)
        frames->steps_s[frames->count] = 1.0 / rate_hz;
    frames->steps_s[frames->count++] = fmax(0, time_s - (double)whole / rate_hz);
}

/* Frames that add up to `time_s`. Uneven ones may be of no length, or take all the time left. */
static void draw_frames(Trial *trial, double time_s, Frames *frames)
{
    static const char *const kinds[] = {"steady", "uneven"};
    static const char *const shares[MAX_UNEVEN_STEPS - 1] = {
        "share_1", "share_2", "share_3", "share_4",  "share_5", "share_6",
        "share_7", "share_8", "share_9", "share_10", "share_11"};
    if (trial_choose(trial, "frames", kinds, 2) == 0) {
        steady_frames(frames, time_s, trial_draw_int(trial, "rate_hz", 30, MAX_HZ));
        return;
    }
    frames->count = trial_draw_int(trial, "steps", 1, MAX_UNEVEN_STEPS);
    for (int i = 0; i < frames->count; i++) {
        frames->steps_s[i] =
            i + 1 < frames->count ? time_s * trial_draw(trial, shares[i], 0, 1) : time_s;
        time_s -= frames->steps_s[i];
    }
}

static ArmPose pose_after(Trial *trial, const ArmFixture *arm, BlendRequest blend,
                          const Frames *frames)
{
    blend.steps_s = frames->steps_s;
    blend.step_count = frames->count;
    return ask_blend(trial, arm, &blend);
}

static ArmPose pose_at(Trial *trial, const ArmFixture *arm, BlendRequest blend, double time_s)
{
    blend.steps_s = &time_s;
    blend.step_count = 1;
    return ask_blend(trial, arm, &blend);
}

static double draw_time(Trial *trial, const BlendRequest *blend)
{
    return trial_draw(trial, "time_s", 0, blend->duration_s);
}

static void is_repeatable(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    BlendRequest back = {.from = blend.to, .to = blend.from, .duration_s = USUAL_S};
    Frames frames;
    draw_frames(trial, draw_time(trial, &blend), &frames);
    /* Each answer follows a call of the case's own, so that it fails alone if state is kept. */
    pose_at(trial, arm, blend, 2 * LONGEST_S);
    ArmPose first = pose_after(trial, arm, blend, &frames);
    pose_at(trial, arm, back, 0.1);
    ArmPose second = pose_after(trial, arm, blend, &frames);
    trial_measure(trial, !judge_same_bits(&first, &second, sizeof first) ||
                             isnan(judge_excess_deg(&arm->rig, &first)));
}

static void ignores_frame_split(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    double time_s = trial_draw(trial, "time_s", 0, 1.25 * blend.duration_s);
    Frames frames;
    draw_frames(trial, time_s, &frames);
    ArmPose whole = pose_at(trial, arm, blend, time_s);
    ArmPose split = pose_after(trial, arm, blend, &frames);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &whole, &split));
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
        ArmPose pose;
        Error error;
        if (!subject_ask(arm->subject, &blend_operation, &blend, &pose, &error))
            return false;
        text_addf(rows, "%d %.6g %.6g\n", rate_hz, (double)done / rate_hz, pose.elbow_flex_deg);
    }
    return true;
}

static void attach_curves(Trial *trial, const ArmFixture *arm, BlendRequest blend)
{
    static const int rates_hz[] = {MAX_HZ, 120, 60, 30};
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
                          .duration_s = USUAL_S};
    ArmPose poses[2];
    for (int i = 0; i < 2; i++) {
        Frames frames = {.count = i ? 24 : 6};
        for (int step = 0; step < frames.count; step++)
            frames.steps_s[step] = 0.2 / frames.count;
        poses[i] = pose_after(trial, arm, blend, &frames);
    }
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &poses[0], &poses[1]));
    if (trial_explaining(trial))
        attach_curves(trial, arm, blend);
}

static void starts_where_it_was(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    ArmPose pose = pose_at(trial, arm, blend, 0);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &pose, &blend.from));
}

/* Two poses drawn apart are almost never equal, and a slerp divides by the angle between them. */
static void stays_put(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = {.from = draw_legal_pose(trial, &arm->rig, NULL), .duration_s = USUAL_S};
    blend.to = blend.from;
    explain_pose(trial, "from and to", &blend.from);
    ArmPose pose = pose_at(trial, arm, blend, draw_time(trial, &blend));
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &pose, &blend.from));
}

/* A microsecond over, so that rounding in the sum of the frames cannot leave it short. */
static double draw_time_past(Trial *trial, double duration_s)
{
    return duration_s + 1e-6 + trial_draw(trial, "overrun_s", 0, 0.4);
}

static void arrives_exactly(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    Frames frames;
    draw_frames(trial, draw_time_past(trial, blend.duration_s), &frames);
    ArmPose pose = pose_after(trial, arm, blend, &frames);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &pose, &blend.to));
}

/* Until some time has passed, either end is a fair answer; 0 / 0 is not. */
static void arrives_at_once(Trial *trial, const ArmFixture *arm)
{
    static const char *const steps[] = {"no time", "one frame"};
    BlendRequest blend = draw_ends(trial, arm);
    bool ticked = trial_choose(trial, "after", steps, COUNT_OF(steps));
    double time_s = ticked ? 1.0 / trial_draw_int(trial, "rate_hz", 30, MAX_HZ) : 0;
    ArmPose pose = pose_at(trial, arm, blend, time_s);
    bool waits = !ticked && judge_pose_gap_deg(&arm->rig, &pose, &blend.from) <= arm->tolerance_deg;
    trial_measure(trial, waits ? 0 : judge_pose_gap_deg(&arm->rig, &pose, &blend.to));
}

enum { CHANNEL_COUNT = 6 + ARM_FINGER_COUNT };

/* How far each thing that a blend interpolates is between two poses. */
static void channel_gaps_deg(const ArmRig *rig, const ArmPose *a, const ArmPose *b,
                             double gaps[CHANNEL_COUNT])
{
    gaps[0] = vec3_distance(judge_swing_deg(a), judge_swing_deg(b));
    gaps[1] = fabs(wrap_deg(judge_roll_deg(a) - judge_roll_deg(b)));
    gaps[2] = fabs(a->elbow_flex_deg - b->elbow_flex_deg);
    gaps[3] = fabs(a->wrist_roll_deg - b->wrist_roll_deg);
    gaps[4] = fabs(a->wrist_flex_deg - b->wrist_flex_deg);
    gaps[5] =
        degrees(vec3_distance(a->shoulder_shift_cm, b->shoulder_shift_cm) / arm_upper_cm(rig));
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        gaps[6 + finger] = fabs(a->finger_curl[finger] - b->finger_curl[finger]) *
                           judge_full_curl_deg(rig, finger);
}

/* Swing and roll cannot be told apart when the arm points straight back. */
static bool discard_if_backward(Trial *trial, const BlendRequest *blend)
{
    bool backward = fmax(vec3_length(judge_swing_deg(&blend->from)),
                         vec3_length(judge_swing_deg(&blend->to))) > 179;
    if (backward)
        trial_discard(trial);
    return backward;
}

static void keeps_below_peak_speed(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    double time_s = draw_time(trial, &blend), step_s = trial_draw(trial, "step_s", 0, 1.0 / 30);
    if (discard_if_backward(trial, &blend))
        return;
    ArmPose before = pose_at(trial, arm, blend, time_s);
    ArmPose after = pose_at(trial, arm, blend, time_s + step_s);
    double whole[CHANNEL_COUNT], moved[CHANNEL_COUNT];
    channel_gaps_deg(&arm->rig, &blend.from, &blend.to, whole);
    channel_gaps_deg(&arm->rig, &before, &after, moved);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        trial_measure(trial, worse(0, moved[i] - 1.5 * whole[i] * step_s / blend.duration_s));
}

static void follows_smoothstep(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    double time_s = draw_time(trial, &blend), t = time_s / blend.duration_s;
    if (discard_if_backward(trial, &blend))
        return;
    ArmPose pose = pose_at(trial, arm, blend, time_s);
    double weight = 3 * t * t - 2 * t * t * t;
    double whole[CHANNEL_COUNT], gone[CHANNEL_COUNT], left[CHANNEL_COUNT];
    channel_gaps_deg(&arm->rig, &blend.from, &blend.to, whole);
    channel_gaps_deg(&arm->rig, &blend.from, &pose, gone);
    channel_gaps_deg(&arm->rig, &pose, &blend.to, left);
    trial_explain(trial, "every joint should be %.9g of the way", weight);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        trial_measure(trial, worse(fabs(gone[i] - weight * whole[i]),
                                   fabs(left[i] - (1 - weight) * whole[i])));
}

static void roll_goes_short_way(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    if (discard_if_backward(trial, &blend))
        return;
    ArmPose pose = pose_at(trial, arm, blend, draw_time(trial, &blend));
    double from = judge_roll_deg(&blend.from), now = judge_roll_deg(&pose),
           to = judge_roll_deg(&blend.to);
    trial_explain(trial,
                  "about its own length, the upper arm goes from %.6g to %.6g deg by way of %.6g",
                  from, to, now);
    trial_measure(trial, worse(0, fabs(wrap_deg(now - from)) + fabs(wrap_deg(to - now)) -
                                      fabs(wrap_deg(to - from))));
}

static void stays_legal(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm);
    Frames frames;
    draw_frames(trial, trial_draw(trial, "time_s", 0, 1.25 * blend.duration_s), &frames);
    ArmPose pose = pose_after(trial, arm, blend, &frames);
    trial_measure(trial, judge_excess_deg(&arm->rig, &pose));
}

/* The blend with a new goal after its first step. */
static BlendRequest draw_retarget(Trial *trial, const ArmFixture *arm, BlendRequest blend)
{
    blend.retargets = true;
    blend.retarget_after = 1;
    blend.retarget_to = draw_legal_pose(trial, &arm->rig, "retarget");
    blend.retarget_duration_s = USUAL_S;
    explain_pose(trial, "then to", &blend.retarget_to);
    return blend;
}

static void retargets_without_snap(Trial *trial, const ArmFixture *arm)
{
    BlendRequest blend = draw_blend(trial, arm), retargeted = draw_retarget(trial, arm, blend);
    double time_s = draw_time(trial, &blend);
    /* The step of no length shows a snap that waits for the next frame. */
    Frames frames = {{time_s, 0}, 2};
    ArmPose before = pose_at(trial, arm, blend, time_s);
    ArmPose after = pose_after(trial, arm, retargeted, &frames);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &before, &after));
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
    double later_s = trial_draw(trial, "later_s", 0, LONGEST_S);
    fresh.from = pose_after(trial, arm, blend, &frames);
    retargeted.retarget_after = frames.count;
    frames.steps_s[frames.count++] = later_s;
    ArmPose expected = pose_at(trial, arm, fresh, later_s);
    ArmPose pose = pose_after(trial, arm, retargeted, &frames);
    trial_measure(trial, judge_pose_gap_deg(&arm->rig, &pose, &expected));
}

const ArmProperty arm_blend_properties[] = {
    {{"arm.blend.repeatable", "A blend gives the same bits again, whatever was blended in between.",
      "faults", 0},
     is_repeatable},
    {{"arm.blend.frame_split",
      "The pose depends on the time passed, and not on how frames split it.", "deg", AGREE_DEG},
     ignores_frame_split},
    {{"arm.blend.frame_rates", "0.2 s in 6 steps and in 24 steps give the same pose.", "deg",
      AGREE_DEG},
     six_steps_equal_24,
     .fixed_cases = 1},
    {{"arm.blend.starts", "A blend starts at the pose that the arm had.", "deg", AGREE_DEG},
     starts_where_it_was},
    {{"arm.blend.stays_put", "A blend to the pose that the arm already has does not move it.",
      "deg", AGREE_DEG},
     stays_put},
    {{"arm.blend.arrives", "Once its time is up, a blend is exactly at its goal.", "deg", 0},
     arrives_exactly},
    {{"arm.blend.zero_duration", "A blend that takes no time is at its goal by the first frame.",
      "deg", AGREE_DEG},
     arrives_at_once},
    {{"arm.blend.speed", "No joint moves faster than 1.5 times its mean speed.", "deg", AGREE_DEG},
     keeps_below_peak_speed},
    {{"arm.blend.smoothstep", "Swing, roll and every other joint follow a smoothstep of the time.",
      "deg", AGREE_DEG},
     follows_smoothstep},
    {{"arm.blend.short_way", "The shoulder rolls the short way round.", "deg", AGREE_DEG},
     roll_goes_short_way},
    {{"arm.blend.legal", "A blend between legal poses is legal throughout.", "deg",
      ARM_LIMIT_SLACK_DEG},
     stays_legal,
     SUBJECT_LIMITS},
    {{"arm.blend.retarget_holds", "Changing the goal part-way does not move the arm.", "deg",
      AGREE_DEG},
     retargets_without_snap,
     SUBJECT_RETARGET},
    {{"arm.blend.retarget_continues",
      "After a change of goal, the arm moves as in a new blend from where it was.", "deg",
      AGREE_DEG},
     retarget_starts_afresh,
     SUBJECT_RETARGET},
    {{0}},
};
