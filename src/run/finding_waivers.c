#include "run/finding_waivers.h"

#include <string.h>

#include "base/memory.h"
#include "run/body_waivers.h"
#include "run/plan_parts.h"

#define FINDING_IS_GONE "is no longer needed: its finding is gone, so remove it"

/* Exporting a model again moves a finding's border a little. */
static const double WORSE_HARM = 1.1, WORSE_EXTENT = 1.05;

static Moment moment_of(const Waiver *waiver)
{
    return (Moment){waiver->pose, waiver->clip};
}

static const char *property_at(const BodyChecks *checks, size_t index)
{
    return checks->plan->checks.checks[index].property.name;
}

/* Where to say what concerns no one property: the waiver's own, or else the first that runs. */
static Ruling *ruling_for_message(const BodyChecks *checks, const Waiver *waiver)
{
    size_t found = checks->first;
    for (size_t i = checks->end; i-- > checks->first;) {
        if (text_equal(property_at(checks, i), waiver->property))
            return plan_need_ruling(checks->plan, i);
        if (!checks->plan->checks.checks[i].skip &&
            !text_equal(property_at(checks, i), STAGED_PROPERTY))
            found = i;
    }
    return plan_need_ruling(checks->plan, found);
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

/* One symptom for each pose or clip in which the property shows it, or else one for all. */
static void add_waived_symptoms(Ruling *ruling, const Waiver *waiver, const Diagnosis *diagnosis)
{
    const Symptom summary = diagnosis_summary(diagnosis), *last = NULL;
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *own = diagnosis->symptoms[i];
        if (own->severity != SEVERITY_ERROR || (!own->pose && !own->clip) ||
            !text_equal(own->property, ruling->whole.property.name) ||
            !symptom_is_at(own, moment_of(waiver)) ||
            (last && symptom_is_at(own, symptom_moment(last))))
            continue;
        Symptom there = summary;
        there.pose = own->pose, there.clip = own->clip, there.time_s = own->time_s;
        /* The one at the finding's own moment must lead again. */
        if (diagnosis->moment && !symptom_is_at(own, symptom_moment(diagnosis->moment)))
            there.harm_cm = fmin(own->harm_cm, summary.harm_cm);
        else if (diagnosis->moment)
            there.time_s = summary.time_s;
        ruling_add_symptom(ruling, waiver, there);
        last = own;
    }
    if (!last)
        ruling_add_symptom(ruling, waiver, summary);
}

void finding_waive(const BodyChecks *checks, const Waiver *waiver, const Diagnosis *diagnosis)
{
    const Body *body = checks->skin->character->body;
    /* Another clip may be at fault in the same bones. */
    Moment moment = moment_of(waiver), culprit = diagnosis_culprit(diagnosis);
    if (moment_is_named(culprit))
        moment = (Moment){plan_keep_text(checks->plan, culprit.pose),
                          plan_keep_text(checks->plan, culprit.clip)};
    char *where = diagnosis_where(diagnosis);
    char *clause = text_format("%s (%s) is waived until %s (%s)", diagnosis->lead->code, where,
                               waiver->until, waiver->reason);
    for (size_t i = checks->first; i < checks->end; i++) {
        const char *property = property_at(checks, i);
        bool is_own = text_equal(property, waiver->property);
        if (text_equal(property, STAGED_PROPERTY) ||
            (!waiver->finding && !is_own &&
             (property_is_unchanged(property) ||
              check_judges_motion(&checks->plan->checks.checks[i]))))
            continue;
        Cover cover = cover_new(body, moment);
        if (skin_exam_cover(checks->exam, diagnosis, property, &cover))
            cover_add(body, &cover,
                      cover_at(plan_need_ruling(checks->plan, i), body, cover.moment));
        cover_free(&cover);
        if (!is_own && !diagnosis_shows_in(diagnosis, property, moment_of(waiver)))
            continue;
        Ruling *ruling = plan_need_ruling(checks->plan, i);
        if (!strstr(text_string(&ruling->waived), clause))
            text_add(ruling_clause(&ruling->waived), clause);
        add_waived_symptoms(ruling, waiver, diagnosis);
    }
    checks->exam->is_covered[diagnosis - checks->exam->diagnoses.items] = true;
    free(clause);
    free(where);
}

/* With no cover, the properties that show the finding fail of themselves. */
void finding_refuse_waiver(const BodyChecks *checks, const Waiver *waiver,
                           const Diagnosis *diagnosis, const char *why)
{
    char *where = diagnosis_where(diagnosis);
    for (size_t i = checks->first; i < checks->end; i++)
        if (diagnosis_shows_in(diagnosis, property_at(checks, i), moment_of(waiver)))
            text_addf(ruling_clause(&plan_need_ruling(checks->plan, i)->breach),
                      "the waived finding (%s) got worse: %s (%s)", where, why, waiver->reason);
    free(where);
}

/* A proof stops soon after its first tear, so what it finds here depends on faults elsewhere. What
 * a reach finds depends on the solver, and on whether the run has one. */
static int steadiness(const Symptom *symptom)
{
    return property_is_of_reach(symptom->property)       ? 0
           : text_equal(symptom->property, "skin.proof") ? 1
                                                         : 2;
}

static bool counts(const Waiver *waiver, const Symptom *symptom, const Diagnosis *diagnosis)
{
    if (symptom->severity != SEVERITY_ERROR || !symptom_is_at(symptom, moment_of(waiver)))
        return false;
    for (size_t i = 0; i < diagnosis->count; i++)
        if (diagnosis->symptoms[i]->severity == SEVERITY_ERROR &&
            steadiness(diagnosis->symptoms[i]) > steadiness(symptom))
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

void waiver_warn(const BodyChecks *checks, const Waiver *waiver, const char *what)
{
    text_addf(ruling_clause(&ruling_for_message(checks, waiver)->note), "the waiver '%s' %s",
              waiver->reason, what);
}

/* A run of fewer properties gives a finding the code of the most telling symptom among them. */
static bool has_code(const BodyChecks *checks, const Diagnosis *diagnosis, const char *code)
{
    if (text_equal(diagnosis->lead->code, code))
        return true;
    for (size_t i = 0; i < diagnosis->count; i++)
        for (size_t j = checks->first; j < checks->end; j++)
            if (text_equal(diagnosis->symptoms[i]->property, property_at(checks, j)))
                return text_equal(diagnosis->symptoms[i]->code, code);
    return false;
}

static bool is_named_by(const BodyChecks *checks, const Diagnosis *diagnosis, const Waiver *waiver)
{
    char *where = diagnosis_where(diagnosis);
    cJSON *faults = waiver_measure_finding(waiver, diagnosis);
    bool is_named = faults->child && has_code(checks, diagnosis, waiver->finding) &&
                    (!waiver->where || text_equal(waiver->where, where));
    cJSON_Delete(faults);
    free(where);
    return is_named;
}

/* With no measure to tell one fault from another, it must name exactly one finding. */
static void apply_unmeasured(const BodyChecks *checks, const Waiver *waiver)
{
    const Diagnoses *all = &checks->exam->diagnoses;
    const Diagnosis *named = NULL;
    size_t count = 0;
    Text errors = {0};
    FOR_EACH (const Diagnosis, diagnosis, all->items, all->count) {
        if (diagnosis_severity(diagnosis) != SEVERITY_ERROR)
            continue;
        char *where = diagnosis_where(diagnosis);
        text_addf(&errors, "%s%s (%s)", errors.length ? ", " : "", diagnosis->lead->code, where);
        free(where);
        if (is_named_by(checks, diagnosis, waiver)) {
            named = diagnosis;
            count++;
        }
    }
    if (count == 1) {
        finding_waive(checks, waiver, named);
    } else if (errors.length == 0) {
        waiver_warn(checks, waiver, FINDING_IS_GONE);
    } else {
        Text why = {0};
        text_addf(&why, "covers nothing: %s %s (",
                  count ? "more than one finding is" : "no finding is", waiver->finding);
        waiver_add_scope(waiver, &why);
        text_addf(&why, "); give the code and \"where\" of one of %s", errors.data);
        waiver_warn(checks, waiver, why.data);
        text_free(&why);
    }
    text_free(&errors);
}

static void apply_measured(const BodyChecks *checks, const Waiver *waiver)
{
    const Diagnosis *diagnosis =
        skin_exam_find(checks->exam, waiver->finding, waiver->where, moment_of(waiver));
    cJSON *faults = diagnosis ? waiver_measure_finding(waiver, diagnosis) : NULL;
    char *growth = faults ? growth_of(waiver, diagnosis, faults) : NULL;
    if (!faults || !faults->child) {
        waiver_warn(checks, waiver, FINDING_IS_GONE);
    } else if (growth) {
        finding_refuse_waiver(checks, waiver, diagnosis, growth);
    } else {
        finding_waive(checks, waiver, diagnosis);
    }
    free(growth);
    cJSON_Delete(faults);
}

/* Gives false for one of the first edition that has not expired. */
static bool apply_waiver(const BodyChecks *checks, const cJSON *entry, const Waiver *waiver)
{
    char *expiry = waiver_expiry(entry);
    bool is_applied = expiry || waiver->finding;
    if (expiry)
        text_add(ruling_clause(&ruling_for_message(checks, waiver)->breach), expiry);
    else if (waiver->faults)
        apply_measured(checks, waiver);
    else if (waiver->finding)
        apply_unmeasured(checks, waiver);
    free(expiry);
    return is_applied;
}

/* Those of one pose or clip come first, since the others keep clear of what is not yet waived. */
static void apply_waivers(const Config *config, const BodyChecks *checks, const char *body)
{
    Waiver *old = NULL;
    size_t old_count = 0;
    for (int has_moment = 1; has_moment >= 0; has_moment--) {
        const cJSON *entry;
        cJSON_ArrayForEach (entry, config->waivers) {
            Waiver waiver;
            Error checked_before;
            if (waiver_read(entry, &waiver, &checked_before) && waiver_spans_body(&waiver, body) &&
                moment_is_named(moment_of(&waiver)) == has_moment &&
                !apply_waiver(checks, entry, &waiver))
                *APPEND(old, old_count) = waiver;
        }
    }
    apply_old_waivers(checks, old, old_count);
    free(old);
}

void plan_settle_findings(const Config *config, Plan *plan, size_t first)
{
    const Check *check = &plan->checks.checks[first];
    BodyChecks checks = {plan, first, first, check->fixture};
    while (checks.end < plan->checks.count && plan->checks.checks[checks.end].body == check->body)
        checks.end++;
    if (!checks.skin)
        return;
    checks.exam = skin_exam_new(checks.skin);
    apply_waivers(config, &checks, check->body);
    skin_exam_free(checks.exam);
}
