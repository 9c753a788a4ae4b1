#include "suites/skin/view.h"

#include "base/memory.h"
#include "harness/case.h"
#include "suites/skin/judge.h"

SkinView *skin_view_new(const Check *check, const Region *only, const Region *except, size_t count,
                        bool takes_notes)
{
    const SkinFixture *whole = check->fixture;
    SkinView *view = NEW(SkinView, 1);
    *view = (SkinView){*check, *whole, *whole->character,
                       focus_new(whole->character, only, except, count)};
    view->character.focus = view->focus;
    view->skin.character = &view->character;
    view->skin.inspector = inspector_new(&view->character);
    view->skin.sweep = inspector_sweep(view->skin.inspector);
    view->skin.notes = takes_notes ? &view->notes : NULL;
    view->check.fixture = &view->skin;
    /* The lanes hold the whole of the hands. */
    view->check.run_batch = NULL;
    return view;
}

void skin_view_free(SkinView *view)
{
    if (!view)
        return;
    findings_free(&view->notes);
    inspector_free(view->skin.inspector);
    focus_free(view->focus);
    free(view);
}

static size_t count_of(const Body *body, RuleSubject subject)
{
    return subject == OF_VERTICES ? body->vertex_count : body->node_count;
}

bool *skin_view_faulty(const SkinView *view, RuleSubject subject)
{
    bool *faulty = NEW(bool, count_of(view->character.body, subject));
    for (size_t i = 0; i < view->notes.count; i++) {
        const Finding *finding = &view->notes.items[i];
        if (finding->rule->severity == SEVERITY_ERROR && finding->rule->subject == subject)
            for (size_t j = 0; j < finding->count; j++)
                faulty[finding->items[j]] = true;
    }
    return faulty;
}

static int64_t count_notes(const SkinView *view)
{
    int64_t count = 0;
    for (RuleSubject subject = OF_VERTICES; subject <= OF_BONES; subject++) {
        bool *faulty = skin_view_faulty(view, subject);
        for (size_t i = 0; i < count_of(view->character.body, subject); i++)
            count += faulty[i];
        free(faulty);
    }
    return count;
}

RegionMeasure skin_view_measure(const SkinView *view, const cJSON *input)
{
    Trial *trial = NEW(Trial, 1);
    trial_begin(trial, 0, view->check.property.limit, (Random){0});
    trial->source = SOURCE_STORED;
    trial->stored = input;
    view->check.run(&view->check, trial);
    trial_end(trial);
    const Case *record = &trial->record;
    RegionMeasure measure = {record->value, case_failed(record),
                             !record->adjusted && record->status != CASE_DISCARDED};
    free(trial);
    return measure;
}

RegionMeasure skin_measure_region(const Check *check, const cJSON *input, Region region)
{
    SkinView *view = skin_view_new(check, &region, NULL, 0, true);
    /* Waivers store the extent, so it is counted at the thresholds, whatever `limits` says. */
    view->character.limits = NULL;
    RegionMeasure measure = skin_view_measure(view, input);
    /* No seed chooses named poses and clips, so harm in any of them counts. */
    double worst = check->fixed_cases > 1 ? judge_every_case(&view->check) : -INFINITY;
    if (worst != -INFINITY)
        measure = (RegionMeasure){worse(measure.value, worst), true, measure.fits};
    measure.extent = count_notes(view);
    skin_view_free(view);
    return measure;
}
