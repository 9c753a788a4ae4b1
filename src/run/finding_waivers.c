#include "run/finding_waivers.h"

#include "base/memory.h"
#include "suites/skin/judge.h"

/* Exporting a model again moves a finding's border a little. */
static const double WORSE_HARM = 1.1, WORSE_EXTENT = 1.05;
/* Two editions measure one fault about alike, but no more than that. */
static const double WORSE_THAN_OLD = 1.25;

/* The errors that the first edition's lint counted. */
static const char *const first_lint_codes[] = {
    "adrift-piece",   "bad-sum",      "joint-out-of-range", "negative-weight", "non-finite-weight",
    "parked-in-hand", "slipped-skin", "torn-at-rest",       "zero-sum"};

/* The checks of one body. */
typedef struct Hearing {
    Plan *plan;
    size_t first, end;
    const SkinFixture *skin;
    SkinExam *exam;
} Hearing;

static Moment moment_of(const Waiver *waiver)
{
    return (Moment){waiver->pose, waiver->clip};
}

static const char *property_at(const Hearing *hearing, size_t index)
{
    return hearing->plan->checks.checks[index].property.name;
}

/* Where to say what concerns no one property: the waiver's own, or else the first that runs. */
static Ruling *spokesman(const Hearing *hearing, const Waiver *waiver)
{
    size_t found = hearing->first;
    for (size_t i = hearing->end; i-- > hearing->first;) {
        if (text_equal(property_at(hearing, i), waiver->property))
            return plan_need_ruling(hearing->plan, i);
        if (!hearing->plan->checks.checks[i].skip &&
            !text_equal(property_at(hearing, i), STAGED_PROPERTY))
            found = i;
    }
    return plan_need_ruling(hearing->plan, found);
}

static Cover *cover_at(Ruling *ruling, const Body *body, Moment moment)
{
    FOR_EACH (Cover, cover, ruling->covers, ruling->cover_count)
        if (moments_match(cover->moment, moment))
            return cover;
    Cover *cover = APPEND(ruling->covers, ruling->cover_count);
    *cover = cover_new(body, moment);
    return cover;
}

static void grant(const Hearing *hearing, const Waiver *waiver, const Diagnosis *diagnosis)
{
    const Body *body = hearing->skin->character->body;
    char *where = diagnosis_where(diagnosis);
    for (size_t i = hearing->first; i < hearing->end; i++) {
        const char *property = property_at(hearing, i);
        Cover cover = cover_new(body, moment_of(waiver));
        if (!text_equal(property, STAGED_PROPERTY) &&
            skin_exam_cover(hearing->exam, diagnosis, property, &cover))
            cover_add(body, &cover,
                      cover_at(plan_need_ruling(hearing->plan, i), body, cover.moment));
        cover_free(&cover);
        bool is_own = text_equal(property, waiver->property);
        if (!is_own && !diagnosis_shows_in(diagnosis, property, moment_of(waiver)))
            continue;
        Ruling *ruling = plan_need_ruling(hearing->plan, i);
        /* The first edition needed a waiver for each property of one fault. */
        if (waiver->finding || is_own || !ruling->waived.length)
            text_addf(ruling_clause(&ruling->waived), "%s (%s) is waived until %s (%s)",
                      diagnosis->lead->code, where, waiver->until, waiver->reason);
        Symptom summary = diagnosis_summary(diagnosis);
        if (waiver->pose || waiver->clip)
            summary.pose = (char *)waiver->pose, summary.clip = (char *)waiver->clip;
        ruling_add_symptom(ruling, waiver, summary);
    }
    free(where);
}

/* Takes the text. With no cover, the properties that show the finding fail of themselves. */
static void refuse(const Hearing *hearing, const Waiver *waiver, const Diagnosis *diagnosis,
                   char *why)
{
    for (size_t i = hearing->first; i < hearing->end; i++)
        if (diagnosis_shows_in(diagnosis, property_at(hearing, i), moment_of(waiver)))
            text_addf(ruling_clause(&plan_need_ruling(hearing->plan, i)->breach),
                      "the waived finding got worse: %s (%s)", why, waiver->reason);
    free(why);
}

/* A proof stops soon after its first tear, so what it finds here depends on faults elsewhere. */
static bool is_steady(const Symptom *symptom)
{
    return !text_equal(symptom->property, "skin.proof");
}

static bool counts(const Waiver *waiver, const Symptom *symptom, const Diagnosis *diagnosis)
{
    if (symptom->severity != SEVERITY_ERROR || !symptom_is_at(symptom, moment_of(waiver)))
        return false;
    for (size_t i = 0; !is_steady(symptom) && i < diagnosis->count; i++)
        if (diagnosis->symptoms[i]->severity == SEVERITY_ERROR && is_steady(diagnosis->symptoms[i]))
            return false;
    return true;
}

static void raise_to(cJSON *json, const char *key, double value)
{
    if (isfinite(value) && !(value <= json_number_or(json, key, NAN)))
        config_json_set(json, key, cJSON_CreateNumber(value));
}

cJSON *waiver_measure_finding(const Waiver *waiver, const Diagnosis *diagnosis)
{
    cJSON *faults = cJSON_CreateObject();
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *symptom = diagnosis->symptoms[i];
        if (!counts(waiver, symptom, diagnosis))
            continue;
        cJSON *own = json_get(faults, symptom->code);
        own = own ? own : cJSON_AddObjectToObject(faults, symptom->code);
        raise_to(own, "extent", (double)diagnosis_extent(diagnosis, symptom));
        raise_to(own, "harm_cm", to_three_digits(symptom->harm_cm));
    }
    return faults;
}

/* How it is worse than when it was waived, as a new string; or NULL. */
static char *growth_of(const Waiver *waiver, const Diagnosis *diagnosis, const cJSON *faults)
{
    const cJSON *is;
    cJSON_ArrayForEach (is, faults) {
        const cJSON *was = json_get(waiver->faults, is->string);
        if (!was)
            return text_format("it now has %s too", is->string);
        double old_cm = json_number_or(was, "harm_cm", NAN), cm = json_number_or(is, "harm_cm", 0);
        double old = json_number_or(was, "extent", 0), extent = json_number_or(is, "extent", 0);
        if (cm > WORSE_HARM * old_cm)
            return text_format("the harm of %s grew from %g to %g cm", is->string, old_cm, cm);
        if (extent > WORSE_EXTENT * old)
            return text_format("the extent of %s grew from %g to %g", is->string, old, extent);
    }
    const cJSON *bone;
    cJSON_ArrayForEach (bone, diagnosis->lead->bones)
        if (!waiver_has_bone(waiver, bone->valuestring))
            return text_format("%s is now at fault too", bone->valuestring);
    return NULL;
}

static void add_note(const Hearing *hearing, const Waiver *waiver, const char *what)
{
    text_addf(ruling_clause(&spokesman(hearing, waiver)->note), "the waiver '%s' %s",
              waiver->reason, what);
}

static void rule_on_finding(const Hearing *hearing, const Waiver *waiver)
{
    const Diagnosis *diagnosis = skin_exam_find(hearing->exam, waiver->finding, waiver->where);
    cJSON *faults = diagnosis ? waiver_measure_finding(waiver, diagnosis) : NULL;
    char *growth = faults ? growth_of(waiver, diagnosis, faults) : NULL;
    if (!faults || !faults->child) {
        add_note(hearing, waiver, "is no longer needed: its finding is gone, so remove it");
        free(growth);
    } else if (growth) {
        refuse(hearing, waiver, diagnosis, growth);
    } else {
        grant(hearing, waiver, diagnosis);
    }
    cJSON_Delete(faults);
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

/* Leaves the region's faults in the view's notes. Gives how they grew as a new string, or NULL. */
static char *measure_old(SkinView *view, const Waiver *waiver)
{
    double value = skin_view_measure(view, waiver->input).value;
    if (text_equal(waiver->property, "skin.lint"))
        value = keep_first_lint_rules(&view->notes);
    /* A proof now turns more joints, and counts what it found before it stopped. */
    if (text_equal(waiver->property, "skin.proof"))
        return NULL;
    if (value > WORSE_THAN_OLD * waiver->value)
        return text_format("it measured %.4g, and now %.4g", waiver->value, value);
    int64_t extent = text_equal(waiver->property, "skin.lint") ? 0 : skin_view_extent(view);
    if ((double)extent > WORSE_THAN_OLD * (double)waiver->extent)
        return text_format("its extent grew from %lld to %lld", (long long)waiver->extent,
                           (long long)extent);
    if (!view->notes.failed)
        judge_every_case(&view->check);
    return NULL;
}

static const Check *check_named(const SkinExam *exam, const char *property)
{
    FOR_EACH (const Check, check, exam->checks.checks, exam->checks.count)
        if (text_equal(check->property.name, property))
            return check->skip || check->cannot_tell ? NULL : check;
    return NULL;
}

/* Marks the findings that its property shows in its region, in `waivers` while it holds, and else
 * in `growths`. */
static void rule_on_old(const Hearing *hearing, const Waiver *waiver, Waiver *waivers,
                        char **growths)
{
    const SkinExam *exam = hearing->exam;
    const Check *check = check_named(exam, waiver->property);
    Region region = waiver_region(waiver);
    if (!check)
        return;
    if (region_unknown_bone(hearing->skin->character, region)) {
        add_note(hearing, waiver, "covers nothing: the body lacks one of its bones");
        return;
    }
    SkinView *view = skin_view_new(check, &region, NULL, 0, true);
    char *growth = measure_old(view, waiver);
    bool is_needed = false;
    for (size_t i = 0; i < exam->diagnoses.count; i++) {
        if (!skin_exam_includes(exam, &exam->diagnoses.items[i], &view->notes))
            continue;
        is_needed = true;
        if (!waivers[i].reason || (growth && !growths[i]))
            waivers[i] = *waiver;
        growths[i] = growths[i] ? growths[i] : text_copy(growth);
    }
    if (!is_needed && !view->notes.failed)
        add_note(hearing, waiver, "is no longer needed: its region passes now, so remove it");
    /* As in its own edition, which matters for a fault that only rare poses show. */
    for (size_t i = hearing->first; !growth && view->notes.failed && i < hearing->end; i++)
        if (!is_needed && text_equal(property_at(hearing, i), waiver->property))
            ruling_hold(plan_need_ruling(hearing->plan, i), waiver, waiver->value);
    free(growth);
    skin_view_free(view);
}

/* One fault had several such waivers, and it is waived only if it has outgrown none. */
static void conclude_old(const Hearing *hearing, Waiver *waivers, char **growths)
{
    const Diagnoses *diagnoses = &hearing->exam->diagnoses;
    for (size_t i = 0; i < diagnoses->count; i++) {
        if (growths[i])
            refuse(hearing, &waivers[i], &diagnoses->items[i], growths[i]);
        else if (waivers[i].reason)
            grant(hearing, &waivers[i], &diagnoses->items[i]);
    }
    free(waivers);
    free((void *)growths);
}

static void hear_waivers(const Config *config, const Hearing *hearing, const char *body)
{
    size_t count = hearing->exam->diagnoses.count;
    Waiver *old = NEW(Waiver, count);
    char **growths = NEW(char *, count);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, config->waivers) {
        Waiver waiver;
        Error checked_before;
        if (!waiver_read(entry, &waiver, &checked_before) || !waiver_spans_body(&waiver, body))
            continue;
        char *expiry = waiver_expiry(entry);
        if (expiry)
            text_add(ruling_clause(&spokesman(hearing, &waiver)->breach), expiry);
        else if (waiver.finding)
            rule_on_finding(hearing, &waiver);
        else
            rule_on_old(hearing, &waiver, old, growths);
        free(expiry);
    }
    conclude_old(hearing, old, growths);
}

void plan_settle_findings(const Config *config, Plan *plan, size_t first)
{
    const Check *check = &plan->checks.checks[first];
    Hearing hearing = {plan, first, first, check->fixture};
    while (hearing.end < plan->checks.count && plan->checks.checks[hearing.end].body == check->body)
        hearing.end++;
    if (!hearing.skin)
        return;
    hearing.exam = skin_exam_new(hearing.skin);
    hear_waivers(config, &hearing, check->body);
    skin_exam_free(hearing.exam);
}
