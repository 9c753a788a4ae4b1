#include "run/finding_waivers.h"

#include <string.h>

#include "base/memory.h"
#include "run/hearing.h"

#define FINDING_IS_GONE "is no longer needed: its finding is gone, so remove it"

/* Exporting a model again moves a finding's border a little. */
static const double WORSE_HARM = 1.1, WORSE_EXTENT = 1.05;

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

void hearing_grant(const Hearing *hearing, const Waiver *waiver, const Diagnosis *diagnosis)
{
    const Body *body = hearing->skin->character->body;
    char *where = diagnosis_where(diagnosis);
    char *clause = text_format("%s (%s) is waived until %s (%s)", diagnosis->lead->code, where,
                               waiver->until, waiver->reason);
    for (size_t i = hearing->first; i < hearing->end; i++) {
        const char *property = property_at(hearing, i);
        bool is_own = text_equal(property, waiver->property);
        if (text_equal(property, STAGED_PROPERTY) ||
            (!waiver->finding && !is_own && property_is_as_of_old(property)))
            continue;
        Cover cover = cover_new(body, moment_of(waiver));
        if (skin_exam_cover(hearing->exam, diagnosis, property, &cover))
            cover_add(body, &cover,
                      cover_at(plan_need_ruling(hearing->plan, i), body, cover.moment));
        cover_free(&cover);
        if (!is_own && !diagnosis_shows_in(diagnosis, property, moment_of(waiver)))
            continue;
        Ruling *ruling = plan_need_ruling(hearing->plan, i);
        if (!strstr(text_string(&ruling->waived), clause))
            text_add(ruling_clause(&ruling->waived), clause);
        Symptom summary = diagnosis_summary(diagnosis);
        if (waiver->pose || waiver->clip)
            summary.pose = (char *)waiver->pose, summary.clip = (char *)waiver->clip;
        ruling_add_symptom(ruling, waiver, summary);
    }
    free(clause);
    free(where);
}

/* With no cover, the properties that show the finding fail of themselves. */
void hearing_refuse(const Hearing *hearing, const Waiver *waiver, const Diagnosis *diagnosis,
                    const char *why)
{
    char *where = diagnosis_where(diagnosis);
    for (size_t i = hearing->first; i < hearing->end; i++)
        if (diagnosis_shows_in(diagnosis, property_at(hearing, i), moment_of(waiver)))
            text_addf(ruling_clause(&plan_need_ruling(hearing->plan, i)->breach),
                      "the waived finding (%s) got worse: %s (%s)", where, why, waiver->reason);
    free(where);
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

void hearing_add_note(const Hearing *hearing, const Waiver *waiver, const char *what)
{
    text_addf(ruling_clause(&spokesman(hearing, waiver)->note), "the waiver '%s' %s",
              waiver->reason, what);
}

/* A run of fewer properties gives a finding the code of the most telling symptom among them. */
static bool has_code(const Hearing *hearing, const Diagnosis *diagnosis, const char *code)
{
    if (text_equal(diagnosis->lead->code, code))
        return true;
    for (size_t i = 0; i < diagnosis->count; i++)
        for (size_t j = hearing->first; j < hearing->end; j++)
            if (text_equal(diagnosis->symptoms[i]->property, property_at(hearing, j)))
                return text_equal(diagnosis->symptoms[i]->code, code);
    return false;
}

static bool is_named_by(const Hearing *hearing, const Diagnosis *diagnosis, const Waiver *waiver)
{
    char *where = diagnosis_where(diagnosis);
    cJSON *faults = waiver_measure_finding(waiver, diagnosis);
    bool is_named = faults->child && has_code(hearing, diagnosis, waiver->finding) &&
                    (!waiver->where || text_equal(waiver->where, where));
    cJSON_Delete(faults);
    free(where);
    return is_named;
}

/* With no measure to tell one fault from another, it must name exactly one finding. */
static void rule_on_unmeasured(const Hearing *hearing, const Waiver *waiver)
{
    const Diagnoses *all = &hearing->exam->diagnoses;
    const Diagnosis *named = NULL;
    size_t count = 0;
    Text errors = {0};
    FOR_EACH (const Diagnosis, diagnosis, all->items, all->count) {
        if (diagnosis_severity(diagnosis) != SEVERITY_ERROR)
            continue;
        char *where = diagnosis_where(diagnosis);
        text_addf(&errors, "%s%s (%s)", errors.length ? ", " : "", diagnosis->lead->code, where);
        free(where);
        if (is_named_by(hearing, diagnosis, waiver)) {
            named = diagnosis;
            count++;
        }
    }
    if (count == 1) {
        hearing_grant(hearing, waiver, named);
    } else if (errors.length == 0) {
        hearing_add_note(hearing, waiver, FINDING_IS_GONE);
    } else {
        Text why = {0};
        text_addf(&why, "covers nothing: %s %s (",
                  count ? "more than one finding is" : "no finding is", waiver->finding);
        waiver_add_scope(waiver, &why);
        text_addf(&why, "); give the code and \"where\" of one of %s", errors.data);
        hearing_add_note(hearing, waiver, why.data);
        text_free(&why);
    }
    text_free(&errors);
}

static void rule_on_finding(const Hearing *hearing, const Waiver *waiver)
{
    const Diagnosis *diagnosis = skin_exam_find(hearing->exam, waiver->finding, waiver->where);
    cJSON *faults = diagnosis ? waiver_measure_finding(waiver, diagnosis) : NULL;
    char *growth = faults ? growth_of(waiver, diagnosis, faults) : NULL;
    if (!faults || !faults->child) {
        hearing_add_note(hearing, waiver, FINDING_IS_GONE);
    } else if (growth) {
        hearing_refuse(hearing, waiver, diagnosis, growth);
    } else {
        hearing_grant(hearing, waiver, diagnosis);
    }
    free(growth);
    cJSON_Delete(faults);
}

static void hear_waivers(const Config *config, const Hearing *hearing, const char *body)
{
    Waiver *old = NULL;
    size_t old_count = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, config->waivers) {
        Waiver waiver;
        Error checked_before;
        if (!waiver_read(entry, &waiver, &checked_before) || !waiver_spans_body(&waiver, body))
            continue;
        char *expiry = waiver_expiry(entry);
        if (expiry)
            text_add(ruling_clause(&spokesman(hearing, &waiver)->breach), expiry);
        else if (waiver.faults)
            rule_on_finding(hearing, &waiver);
        else if (waiver.finding)
            rule_on_unmeasured(hearing, &waiver);
        else
            *APPEND(old, old_count) = waiver;
        free(expiry);
    }
    hear_old_waivers(hearing, old, old_count);
    free(old);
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
