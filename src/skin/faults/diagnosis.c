#include "skin/faults/diagnosis.h"

#include "base/memory.h"
#include "base/sets.h"
#include "skin/faults/symptom_result.h"

/* A scattered fault in more parts than this has no one place. */
enum { MOST_PARTS_NAMED = 5 };

static int order_of(double first, double second)
{
    return (first > second) - (first < second);
}

static int more_harm_first(double first_cm, double second_cm)
{
    return order_of(fmax(second_cm, -1), fmax(first_cm, -1));
}

/* A waived error comes between the errors and the warnings, which it may explain. */
static int gravity_of(const Symptom *symptom)
{
    return 2 * (int)symptom->severity + symptom->is_waived;
}

static int most_telling_first(const void *a, const void *b)
{
    const Symptom *first = *(const Symptom *const *)a, *second = *(const Symptom *const *)b;
    int order = gravity_of(first) - gravity_of(second);
    order = order ? order : (int)first->rank - (int)second->rank;
    order = order ? order
                  : property_is_of_reach(first->property) - property_is_of_reach(second->property);
    order = order ? order : first->is_random - second->is_random;
    order = order ? order : more_harm_first(first->harm_cm, second->harm_cm);
    return order ? order : (first > second) - (first < second);
}

static const char *main_bone(const Symptom *symptom)
{
    return cJSON_GetStringValue(cJSON_GetArrayItem(symptom->bones, 0));
}

static bool touch(const Symptom *a, const Symptom *b)
{
    return a->parts & b->parts || (a->parts & b->borders && b->parts & a->borders);
}

static bool is_effect(const Symptom *symptom)
{
    return symptom->rank >= RANK_SEAM;
}

static bool is_in_one_finger(const Symptom *symptom)
{
    return part_set_all_fingers(symptom->large) && __builtin_popcountll(symptom->large) == 1;
}

/* A bind or a pivot further up misplaces a whole hand, or none of it. */
static bool spares_finger(const Symptom *above, const Symptom *symptom)
{
    return (above->rank == RANK_BINDS || above->rank == RANK_PIVOT) &&
           symptom->rank == RANK_WEIGHTS && is_in_one_finger(symptom) &&
           !(above->large & symptom->parts);
}

static bool share_pose_or_clip(const Symptom *a, const Symptom *b)
{
    return moments_match(symptom_moment(a), symptom_moment(b));
}

/* One of the two is a fault of a pose or a clip, and `a` is the more telling. A pose is mended as a
 * whole, and a clip one rule or one moment at a time. */
static bool have_one_motion(const Symptom *a, const Symptom *b)
{
    static const double same_moment_s = 0.25;
    if (!symptom_is_of_motion(a))
        return a->rank <= RANK_PIVOT && a->parts & part_set_of(b->main);
    if (a->cause == CAUSE_SOLVER)
        return false;
    if (a->clip && cause_outlasts_clip(a->cause) && b->cause == a->cause && b->clip && touch(a, b))
        return true;
    if (!share_pose_or_clip(a, b))
        return false;
    if (!symptom_is_of_motion(b))
        return touch(a, b);
    return a->pose || text_equal(a->code, b->code) ||
           (touch(a, b) && fabs(a->time_s - b->time_s) < same_moment_s);
}

/* `a` is the more telling. */
static bool have_one_cause(const Symptom *a, const Symptom *b)
{
    bool is_same_rule = text_equal(a->code, b->code);
    if (gravity_of(a) != gravity_of(b))
        return false;
    if (a->is_scattered || b->is_scattered)
        return is_same_rule && (!code_is_doubt(a->code) || text_equal(a->message, b->message));
    if (a->cause == CAUSE_SOLVER && b->cause == CAUSE_SOLVER)
        return true;
    if (symptom_is_of_motion(a) || symptom_is_of_motion(b))
        return have_one_motion(a, b);
    if (a->rank == RANK_PLAYED || b->rank == RANK_PLAYED)
        return a->rank == b->rank && a->cause == b->cause && touch(a, b);
    if (touch(a, b))
        return !spares_finger(a, b);
    /* Fingers that share a web tear now here, now there; but each is painted on its own. */
    if (part_set_all_fingers(a->large) & b->large)
        return a->rank >= RANK_TEAR || (is_same_rule && a->severity != SEVERITY_ERROR);
    return is_same_rule && part_side(a->main) == part_side(b->main) && main_bone(a) &&
           text_equal(main_bone(a), main_bone(b));
}

/* Whether the one accounts for the other, which then joins no two causes. */
static bool explains(const Diagnosis *cause, const Diagnosis *effect)
{
    const Symptom *lead = cause->lead, *other = effect->lead;
    if (lead->severity != SEVERITY_ERROR || lead->cause == CAUSE_SOLVER ||
        (symptom_is_of_motion(lead) && !share_pose_or_clip(lead, other)))
        return false;
    if (other->severity == SEVERITY_WARNING && symptom_is_of_motion(lead) &&
        (symptom_is_of_motion(other) || other->rank == RANK_PLAYED) && have_one_motion(lead, other))
        return true;
    if (other->is_scattered)
        return other->severity == SEVERITY_NOTE && other->cause != CAUSE_WEIGHTS &&
               other->cause == lead->cause;
    if (!(cause->parts & effect->parts))
        return false;
    if (lead->is_scattered)
        return lead->rank == RANK_BROKEN && other->rank >= RANK_SEAM &&
               gravity_of(lead) == gravity_of(other);
    /* An effect that only touches other effects spreads from the same cause. */
    return other->severity != SEVERITY_ERROR ||
           (is_effect(other) && gravity_of(lead) == gravity_of(other) &&
            cause->parts & part_set_of(other->main));
}

static void add_symptom(Diagnosis *diagnosis, const Symptom *symptom)
{
    *APPEND(diagnosis->symptoms, diagnosis->count) = symptom;
    diagnosis->lead = diagnosis->symptoms[0];
    if (gravity_of(symptom) == gravity_of(diagnosis->lead))
        diagnosis->parts |= symptom->parts;
}

double to_three_digits(double value)
{
    char digits[32];
    text_put(digits, sizeof digits, "%.3g", value);
    return isfinite(value) ? strtod(digits, NULL) : NAN;
}

static void conclude(Diagnosis *diagnosis)
{
    const Symptom *lead = diagnosis->lead;
    double harm_cm = NAN, any_harm_cm = NAN;
    diagnosis->moment = lead;
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *symptom = diagnosis->symptoms[i];
        if (gravity_of(symptom) != gravity_of(lead))
            continue;
        if (!symptom->pose && !symptom->clip)
            diagnosis->moment = NULL;
        harm_cm = symptom->rank == lead->rank ? fmax(harm_cm, symptom->harm_cm) : harm_cm;
        any_harm_cm = isnan(any_harm_cm) ? symptom->harm_cm : any_harm_cm;
    }
    diagnosis->harm_cm =
        to_three_digits(isnan(harm_cm) && !lead->is_scattered ? any_harm_cm : harm_cm);
}

/* The cause among the first `count` that the effect follows from, best the one that lies where it
 * does; or `count`. */
static uint32_t find_cause(const Symptom *const *sorted, uint32_t count, const Symptom *effect)
{
    uint32_t found = count;
    for (uint32_t i = 0; i < count; i++) {
        if (is_effect(sorted[i]) || !have_one_cause(sorted[i], effect))
            continue;
        if (sorted[i]->large & part_set_of(effect->main))
            return i;
        found = found < count ? found : i;
    }
    return found;
}

/* One tear may run across two causes, and must not make them one. */
static uint32_t *join_symptoms(const Symptom *const *sorted, uint32_t count)
{
    uint32_t *sets = sets_new(count);
    bool *has_cause = NEW(bool, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cause = is_effect(sorted[i]) ? find_cause(sorted, i, sorted[i]) : i;
        has_cause[i] = cause < i;
        sets_join(sets, cause, i);
        for (uint32_t j = 0; j < i && !has_cause[i]; j++)
            if (!has_cause[j] && is_effect(sorted[j]) == is_effect(sorted[i]) &&
                have_one_cause(sorted[j], sorted[i]))
                sets_join(sets, j, i);
    }
    free(has_cause);
    return sets;
}

/* One for each symptom, in order; all but the first of each cause are empty. */
static Diagnosis *group(const Symptoms *symptoms)
{
    size_t count = symptoms->count;
    const Symptom **sorted = NEW(const Symptom *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &symptoms->items[i];
    qsort((void *)sorted, count, sizeof(const Symptom *), most_telling_first);
    uint32_t *sets = join_symptoms(sorted, (uint32_t)count);
    Diagnosis *groups = NEW(Diagnosis, count);
    for (uint32_t i = 0; i < count; i++)
        add_symptom(&groups[sets_find(sets, i)], sorted[i]);
    free(sets);
    free((void *)sorted);
    return groups;
}

Diagnoses diagnose(const Symptoms *symptoms)
{
    Diagnoses all = {group(symptoms)};
    for (size_t i = 0; i < symptoms->count; i++) {
        Diagnosis next = all.items[i], *cause = all.items;
        if (!next.lead)
            continue;
        while (cause < all.items + all.count && !explains(cause, &next))
            cause++;
        if (cause == all.items + all.count) {
            all.items[all.count++] = next;
            continue;
        }
        for (size_t j = 0; j < next.count; j++)
            add_symptom(cause, next.symptoms[j]);
        free((void *)next.symptoms);
    }
    for (size_t i = 0; i < all.count; i++)
        conclude(&all.items[i]);
    qsort(all.items, all.count, sizeof *all.items, diagnosis_compare);
    return all;
}

void diagnoses_free(Diagnoses *diagnoses)
{
    for (size_t i = 0; i < diagnoses->count; i++)
        free((void *)diagnoses->items[i].symptoms);
    free(diagnoses->items);
    *diagnoses = (Diagnoses){0};
}

Severity diagnosis_severity(const Diagnosis *diagnosis)
{
    return diagnosis->lead->is_waived ? SEVERITY_NOTE : diagnosis->lead->severity;
}

/* A fault of the skeleton is mended before any skin is painted, so it comes first. */
int diagnosis_compare(const void *a, const void *b)
{
    const Diagnosis *first = a, *second = b;
    int order = (int)diagnosis_severity(first) - (int)diagnosis_severity(second);
    order = order ? order : (first->lead->rank > RANK_PIVOT) - (second->lead->rank > RANK_PIVOT);
    order = order ? order : more_harm_first(first->harm_cm, second->harm_cm);
    order = order ? order : (int)first->lead->rank - (int)second->lead->rank;
    order = order ? order : first->lead->main - second->lead->main;
    return order ? order : order_of((double)second->lead->extent, (double)first->lead->extent);
}

/* Nothing tells one random pose from another. */
static bool are_seen_together(const Symptom *a, const Symptom *b)
{
    return a == b ||
           (!a->is_random && text_equal(a->property, b->property) && text_equal(a->pose, b->pose) &&
            text_equal(a->clip, b->clip) && a->time_s == b->time_s);
}

int64_t diagnosis_extent(const Diagnosis *diagnosis, const Symptom *symptom)
{
    int64_t extent = 0;
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *other = diagnosis->symptoms[i];
        if (text_equal(other->code, symptom->code) && are_seen_together(symptom, other))
            extent += other->extent;
    }
    return extent;
}

bool diagnosis_shows_in(const Diagnosis *diagnosis, const char *property, Moment moment)
{
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *symptom = diagnosis->symptoms[i];
        if (symptom->severity == SEVERITY_ERROR && text_equal(symptom->property, property) &&
            symptom_is_at(symptom, moment))
            return true;
    }
    return false;
}

Symptom diagnosis_summary(const Diagnosis *diagnosis)
{
    Symptom summary = *diagnosis->lead;
    summary.parts = diagnosis->parts;
    summary.harm_cm = diagnosis->harm_cm;
    if (!diagnosis->moment)
        summary.pose = summary.clip = NULL;
    return summary;
}

char *diagnosis_where(const Diagnosis *diagnosis)
{
    const Symptom *lead = diagnosis->lead;
    Text where = {0};
    part_add_name(lead->main, lead->large, &where);
    if (!lead->is_scattered || symptom_is_of_motion(lead))
        return text_take(&where);
    PartSet others = diagnosis->parts & ~part_set_named(where.data);
    if (lead->main % PART_KINDS == PART_OTHER || lead->main % PART_KINDS == PART_TRUNK ||
        __builtin_popcountll(others) >= MOST_PARTS_NAMED) {
        text_free(&where);
        return text_copy("whole body");
    }
    text_add(&where, others ? " and elsewhere" : "");
    return text_take(&where);
}

cJSON *diagnosis_properties(const Diagnosis *diagnosis)
{
    cJSON *names = cJSON_CreateArray();
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *symptom = diagnosis->symptoms[i];
        size_t first = 0;
        while (!text_equal(diagnosis->symptoms[first]->property, symptom->property))
            first++;
        if (first == i && gravity_of(symptom) == gravity_of(diagnosis->lead))
            cJSON_AddItemToArray(names, cJSON_CreateString(symptom->property));
    }
    return names;
}
