/* A clip is judged at its worst moment. */
#include "harness/pattern.h"
#include "suites/skin/clips.h"
#include "suites/skin/judge.h"

static Inspection at_moment(const SkinFixture *skin, const Motion *motion, double time_s)
{
    return (Inspection){skin->inspector, IN_CLIP, skin_clips_pose(skin, motion, time_s),
                        skin->clips->cannot_tell, .measure_only = !skin->notes};
}

/* Gives its time, and adds the warning of the first moment that has one. */
static double find_worst_moment(const SkinFixture *skin, const Motion *motion, Text *warning)
{
    double worst = -INFINITY, worst_s = 0;
    for (size_t i = 0; i < motion->sample_count && !isnan(worst); i++) {
        double time_s = motion->samples_s[i];
        Findings findings = skin_inspect_all(NULL, at_moment(skin, motion, time_s));
        if (!(findings.measure <= worst)) {
            worst = findings.measure;
            worst_s = time_s;
        }
        Text own = {0};
        if (!warning->length)
            findings_add_warnings(&findings, &own);
        if (own.length)
            text_addf(warning, "at %.4g s, %s", time_s, own.data);
        text_free(&own);
        if (skin->notes)
            findings_merge(skin->notes, &findings);
        findings_free(&findings);
    }
    return worst_s;
}

static void run(const Check *check, Trial *trial)
{
    const SkinFixture *skin = check->fixture;
    const SkinClips *clips = skin->clips;
    int index =
        trial_fixed_case(trial, "clip", (const char *const *)clips->labels, (int)clips->count);
    const SweptClip *clip = &clips->items[index];
    Text warning = {0};
    double time_s = find_worst_moment(skin, &clip->motion, &warning);
    if (clip->frozen_count > 0)
        text_addf(&warning, "%s%zu finger tracks are frozen", warning.length ? "; " : "",
                  clip->frozen_count);
    if (warning.length)
        trial_warn(trial, "%s: %s", clips->labels[index], warning.data);
    text_free(&warning);
    const char *layer = clips->layer.name;
    trial_explain(trial, "the worst of its %zu moments is at %.6g s%s%s", clip->motion.sample_count,
                  time_s, layer ? ", under the pose " : "", layer ? layer : "");
    judge_case(trial, skin, NULL, at_moment(skin, &clip->motion, time_s));
}

Check clips_check(const SkinFixture *skin)
{
    Check check = {{CLIPS_PROPERTY,
                    "No moment of any clip tears a hand, opens a seam in it or shreds it.",
                    "× allowed", 1},
                   .run = run};
    if (!skin)
        return check;
    const SkinClips *clips = skin->clips;
    const Character *character = skin->character;
    const char *unclear = skin->inspector->cannot_tell;
    bool moves = clips->layer.name || clips->cannot_tell;
    for (size_t i = 0; i < clips->count; i++)
        moves |= motion_drives_hand(&clips->items[i].motion, character) ||
                 motion_drives_chosen(&clips->items[i].motion, character);
    const cJSON *limit = pattern_limit_for(character->limits, CLIPS_PROPERTY);
    if (limit)
        property_set_limit(&check.property, limit->valuedouble);
    check.fixed_cases = (int)clips->count;
    /* Without hands only clips move the skin, so a skip would let the run pass on lint alone. */
    if (!moves && !unclear && character->hands.count == 0)
        check.cannot_tell =
            "no clip drives a chosen joint; name a file of clips that do with --clip-from";
    else if (clips->count == 0)
        check.skip = "the body has no clips; name a file of them with --clip-from";
    else if (!moves && !unclear)
        check.skip = "no clip drives a wrist or finger; hold a pose over them with --layer";
    else
        check.cannot_tell = unclear ? unclear : clips->cannot_tell;
    return check;
}
