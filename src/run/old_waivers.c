/* A waiver of the first edition covers the findings that its property shows in its region, in every
 * property that has since learnt to see them. It covers no fault of a pose or a clip. */
#include "base/memory.h"
#include "run/body_waivers.h"
#include "suites/skin/judge.h"

/* Two editions measure one fault about alike, but no more than that. */
static const double WORSE_THAN_OLD = 1.25;

/* The errors that the first edition's lint counted. */
static const char *const first_lint_codes[] = {
    "adrift-piece",   "bad-sum",      "joint-out-of-range", "negative-weight", "non-finite-weight",
    "parked-in-hand", "slipped-skin", "torn-at-rest",       "zero-sum"};

bool property_is_unchanged(const char *property)
{
    return text_starts_with(property, "skin.named_") || text_equal(property, "skin.lever");
}

/* Later rules see more of the same fault, and other faults. Where the first edition's rules have
 * given way to them, they are all that is left to go by. Gives what the first edition's count. */
static double keep_first_lint_rules(Findings *notes)
{
    Findings first = {0}, later = {0};
    double errors = 0;
    FOR_EACH (const Finding, finding, notes->items, notes->count) {
        bool is_first = false;
        for (size_t i = 0; i < COUNT_OF(first_lint_codes); i++)
            is_first |= text_equal(finding->rule->code, first_lint_codes[i]);
        Findings *kind = is_first ? &first : &later;
        *APPEND(kind->items, kind->count) = *finding;
        errors += is_first ? (double)finding->count : 0;
    }
    free(notes->items);
    *notes = first.count ? first : later;
    findings_free(first.count ? &later : &first);
    return errors;
}

static char *growth_of(const Waiver *waiver, double value, int64_t extent)
{
    if (value > WORSE_THAN_OLD * waiver->value)
        return text_format("it measured %.4g, and now %.4g", waiver->value, value);
    if ((double)extent > WORSE_THAN_OLD * (double)waiver->extent)
        return text_format("its extent grew from %lld to %lld", (long long)waiver->extent,
                           (long long)extent);
    return NULL;
}

/* Leaves the region's faults in the view's notes. Gives how they grew as a new string, or NULL. */
static char *measure_region(SkinView *view, const Waiver *waiver)
{
    double value = skin_view_measure(view, waiver->input).value;
    if (text_equal(waiver->property, "skin.lint"))
        return growth_of(waiver, keep_first_lint_rules(&view->notes), 0);
    /* A proof now turns more joints, and counts what it found before it stopped. */
    if (text_equal(waiver->property, "skin.proof"))
        return NULL;
    char *growth = growth_of(waiver, value, skin_view_extent(view));
    if (!view->notes.failed)
        judge_every_case(&view->check);
    return growth;
}

/* One body's old waivers, and for each diagnosis what they came to. */
typedef struct OldWaivers {
    const BodyChecks *checks;
    const Waiver *items;
    size_t count;
    bool *covers;   /* a row of diagnoses for each waiver */
    bool *is_worse; /* each diagnosis */
} OldWaivers;

/* The same of what the finding has gained outside the regions of the waiver's property. */
static char *measure_beyond(const OldWaivers *old, const Waiver *waiver, const Check *check,
                            const Diagnosis *diagnosis)
{
    const Body *body = old->checks->skin->character->body;
    Region regions[FOCUS_MAX_REGIONS - 2];
    size_t count = 0;
    FOR_EACH (const Waiver, other, old->items, old->count)
        if (text_equal(other->property, waiver->property) && count < COUNT_OF(regions))
            regions[count++] = waiver_region(other);
    Cover elsewhere = cover_new(body, (Moment){0});
    skin_exam_cover(old->checks->exam, diagnosis, waiver->property, &elsewhere);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        elsewhere.vertices[vertex] = !elsewhere.vertices[vertex];
    SkinView *view = skin_view_outside(check, regions, count, &elsewhere, 1);
    view->skin.notes = &view->notes;
    double value = judge_every_case(&view->check);
    char *growth = growth_of(waiver, value, waiver->extent + skin_view_extent(view));
    skin_view_free(view);
    cover_free(&elsewhere);
    return growth;
}

static const Check *check_named(const SkinExam *exam, const char *property)
{
    FOR_EACH (const Check, check, exam->checks.checks, exam->checks.count)
        if (text_equal(check->property.name, property))
            return check->skip || check->cannot_tell ? NULL : check;
    return NULL;
}

/* For a fault that only rare poses show, it holds as in its own edition. */
static void hold_region(const BodyChecks *checks, const Waiver *waiver)
{
    for (size_t i = checks->first; i < checks->end; i++)
        if (text_equal(checks->plan->checks.checks[i].property.name, waiver->property))
            ruling_hold(plan_need_ruling(checks->plan, i), waiver, waiver->value);
}

static void match_waiver(const OldWaivers *old, const Waiver *waiver, const Check *check)
{
    const BodyChecks *checks = old->checks;
    const Diagnoses *diagnoses = &checks->exam->diagnoses;
    Region region = waiver_region(waiver);
    SkinView *view = skin_view_new(check, &region, NULL, 0, true);
    char *growth = measure_region(view, waiver);
    bool is_needed = false;
    for (size_t i = 0; i < diagnoses->count; i++) {
        const Diagnosis *diagnosis = &diagnoses->items[i];
        /* The first edition saw only the tears of a bad pose or clip, so no one has waived that. */
        if (diagnosis_is_of_motion(diagnosis) ||
            !skin_exam_includes(checks->exam, diagnosis, &view->notes))
            continue;
        is_needed = old->covers[(size_t)(waiver - old->items) * diagnoses->count + i] = true;
        char *why = growth || !property_is_unchanged(waiver->property)
                        ? text_copy(growth)
                        : measure_beyond(old, waiver, check, diagnosis);
        if (why && !old->is_worse[i])
            finding_refuse_waiver(checks, waiver, diagnosis, why);
        old->is_worse[i] |= why != NULL;
        free(why);
    }
    if (!is_needed && !view->notes.failed)
        waiver_warn(checks, waiver, "is no longer needed: its region passes now, so remove it");
    else if (!is_needed && !growth)
        hold_region(checks, waiver);
    free(growth);
    skin_view_free(view);
}

void apply_old_waivers(const BodyChecks *checks, const Waiver *waivers, size_t count)
{
    const Diagnoses *diagnoses = &checks->exam->diagnoses;
    OldWaivers old = {checks, waivers, count, NEW(bool, count * diagnoses->count),
                      NEW(bool, diagnoses->count)};
    FOR_EACH (const Waiver, waiver, waivers, count) {
        const Check *check = check_named(checks->exam, waiver->property);
        if (region_unknown_bone(checks->skin->character, waiver_region(waiver)))
            waiver_warn(checks, waiver, "covers nothing: the body lacks one of its bones");
        else if (check)
            match_waiver(&old, waiver, check);
    }
    /* One fault had several waivers, and is waived only if it has outgrown none. */
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < diagnoses->count; j++)
            if (old.covers[i * diagnoses->count + j] && !old.is_worse[j])
                finding_waive(checks, &waivers[i], &diagnoses->items[j]);
    free(old.covers);
    free(old.is_worse);
}
