#include "suites/skin/suite.h"

#include "base/memory.h"
#include "suites/skin/clips.h"
#include "suites/skin/evidence.h"
#include "suites/skin/judge.h"
#include "suites/skin/reach.h"

static void run_at_rest(const Check *check, Trial *trial)
{
    judge_case(trial, check->fixture, check->definition, (Inspection){.occasion = AT_REST});
}

static void run_named_pose(const Check *check, Trial *trial)
{
    const SkinFixture *skin = check->fixture;
    const HandPose *pose;
    const Posed *posed = skin_draw_pose_of(trial, skin, &skin->shipped, &pose);
    judge_case(trial, skin, check->definition,
               (Inspection){NULL, IN_NAMED_POSE, posed, .moment = {pose->name}, .pose = pose});
    if (text_equal(check->property.name, "skin.named_poses"))
        evidence_of_sound_pose(trial, skin, posed);
}

static void run_whole_clip(const Check *check, Trial *trial)
{
    const SkinFixture *skin = check->fixture;
    const char *name;
    Playback playback = skin_draw_clip(trial, skin, &name);
    judge_case(trial, skin, check->definition,
               (Inspection){NULL, IN_CLIP, .moment = {NULL, name, NAN, playback.layer}, &playback,
                            playback.layer});
}

static void run_random_pose(const Check *check, Trial *trial)
{
    const SkinFixture *skin = check->fixture;
    const CheckRow *row = check->definition;
    Posed *posed = skin_draw_random_joints(trial, skin, row->turns_only_hands);
    (row->skin ? row->skin : sweep_skin)(skin->sweep, skin->character, posed);
    judge_case(trial, skin, row, (Inspection){NULL, IN_RANDOM_POSE, posed});
}

static void run_random_poses(const Check *check, Trial *const *trials, int count)
{
    const CheckRow *row = check->definition;
    double measures[TRIAL_MAX_BATCH];
    row->measure_lanes(skin_draw_random_poses(trials, count, check->fixture, row->turns_only_hands),
                       count, measures);
    for (int i = 0; i < count; i++)
        trial_measure(trials[i], measures[i]);
}

/* plan_conclude keeps what these find from failing a run. */
static void run_staged_pose(const Check *check, Trial *trial)
{
    const SkinFixture *skin = check->fixture;
    const HandPose *pose;
    const Posed *posed = skin_draw_pose_of(trial, skin, &skin->staged, &pose);
    const char *why = hand_pose_cannot_tell(pose, skin->character);
    if (why)
        trial_fail(trial, "the pose %s", why);
    else
        judge_case(trial, skin, NULL,
                   (Inspection){NULL, IN_STAGED_POSE, posed, .moment = {pose->name}, .pose = pose});
}

static const char *const *shipped_names(const Check *check)
{
    return ((const SkinFixture *)check->fixture)->shipped.names;
}

static const char *const *staged_names(const Check *check)
{
    return ((const SkinFixture *)check->fixture)->staged.names;
}

static Check staged_check(const SkinFixture *skin)
{
    Check check = {
        {STAGED_PROPERTY, "No staged pose would fail a check if it were shipped.", SHARE_UNIT, 1},
        .run = run_staged_pose,
        .case_names = staged_names,
        .case_kind = KIND_STAGED_POSE};
    if (skin) {
        check.fixed_cases = (int)skin->staged.count;
        check.skip = skin->staged.problem            ? skin->staged.problem
                     : skin->inspector->cannot_tell  ? skin->inspector->cannot_tell
                     : !skin->character->hands.count ? "the body has no hands to pose"
                                                     : NULL;
    }
    return check;
}

static void fit_to_body(const SkinFixture *skin, Occasion occasion, Check *check)
{
    const CheckRow *row = check->definition;
    check->fixed_cases = occasion == AT_REST         ? 1
                         : occasion == IN_NAMED_POSE ? (int)skin->shipped.count
                                                     : 0;
    if (occasion == IN_NAMED_POSE) {
        check->case_names = shipped_names;
        check->case_kind = KIND_POSE;
    }
    if (occasion == IN_CLIP)
        fit_to_clips(skin, check);
    if (occasion == IN_REACH)
        fit_to_reacher(skin, check);
    if (occasion == IN_CLIP || occasion == IN_REACH || row->check->needs_no_hands)
        return;
    check->cannot_tell = skin->inspector->cannot_tell;
    /* Chosen joints can be turned without hands. */
    bool needs_hands =
        occasion == IN_RANDOM_POSE ? row->turns_only_hands : !row->turns_joints_itself;
    if (!check->cannot_tell && needs_hands && skin->character->hands.count == 0) {
        check->skip =
            occasion == AT_REST ? "the body has no hands" : "the body has no hands to pose";
    } else if (row->check->has_own_doubts) {
        Findings findings = skin_inspect(row, (Inspection){skin->inspector, .measure_only = true});
        check->cannot_tell = findings.failed ? NULL : findings.cannot_tell;
        findings_free(&findings);
    } else if (occasion == IN_NAMED_POSE && !check->cannot_tell) {
        check->cannot_tell = skin->shipped.problem;
        check->doubt_cause = check->cannot_tell ? CAUSE_POSE : 0;
    }
}

static Check claim_check(const SkinFixture *skin, const CheckRow *row, Occasion occasion)
{
    static void (*const runs[])(const Check *, Trial *) = {[AT_REST] = run_at_rest,
                                                           [IN_NAMED_POSE] = run_named_pose,
                                                           [IN_RANDOM_POSE] = run_random_pose,
                                                           [IN_REACH] = run_reach,
                                                           [IN_CLIP] = run_whole_clip};
    const Claim *claim = &row->check->claims[occasion];
    Check check = {{claim->property, claim->text, row->check->unit,
                    skin_check_limit(row->check, skin ? skin->character : NULL, occasion),
                    claim->cases, .is_measure = row->check->is_measure},
                   .definition = row,
                   .run = runs[occasion]};
    if (occasion == IN_RANDOM_POSE && row->measure_lanes)
        check.run_batch = run_random_poses;
    if (skin)
        fit_to_body(skin, occasion, &check);
    return check;
}

static void add_check(const SkinFixture *skin, Check check, CheckList *list)
{
    check.fixture = skin;
    check.body = skin ? skin->name : NULL;
    *APPEND(list->checks, list->count) = check;
}

/* skin.clips says once for all why no clip is judged. Our own poses are not the user's to mend. */
static bool has_cases(const SkinFixture *skin, const CheckRow *row, Occasion occasion)
{
    if (skin && occasion == IN_REACH)
        return skin->reacher;
    if (skin && occasion == IN_CLIP)
        return !claim_check(skin, row, occasion).skip;
    return !skin || occasion != IN_NAMED_POSE || !row->check->spares_built_in_poses ||
           !skin->shipped.poses->is_built_in;
}

void skin_add_checks(const SkinFixture *skin, CheckList *list)
{
    add_check(skin, clips_check(skin), list);
    for (const CheckRow *row = skin_checks; row->check; row++)
        for (Occasion occasion = AT_REST; occasion <= IN_CLIP; occasion++)
            if (row->check->claims[occasion].property && has_cases(skin, row, occasion))
                add_check(skin, claim_check(skin, row, occasion), list);
    if (!skin || skin->staged.count || skin->staged.problem)
        add_check(skin, staged_check(skin), list);
}

Findings skin_judge_shipped(const SkinFixture *skin)
{
    Findings findings = {.cannot_tell = skin->inspector->cannot_tell};
    SkinFixture noting = *skin;
    noting.notes = &findings;
    CheckList list = {0};
    if (!findings.cannot_tell)
        skin_add_checks(&noting, &list);
    for (size_t i = 0; i < list.count; i++) {
        const Check *check = &list.checks[i];
        bool is_due = check->run == run_at_rest ? skin->character->body->engine != ENGINE_GLTF
                                                : check->run != run_random_pose;
        if (!is_due || check->skip)
            continue;
        if (!check->cannot_tell)
            judge_every_case(check);
        else if (!findings.cannot_tell)
            findings.cannot_tell = check->cannot_tell;
    }
    free(list.checks);
    return findings;
}
