#include "suites/skin/exam.h"

#include "base/memory.h"
#include "suites/skin/judge.h"
#include "suites/skin/suite.h"

/* The proof and the rules at rest find what rarer poses would. */
enum { RANDOM_CASES = 64 };
/* Nothing else finds what a solver does in one part of its workspace. */
enum { REACH_CASES = 400 };
/* Other poses break a little more of the same spot. */
enum { MARGIN_EDGES = 2 };

static void run_checks(SkinExam *exam)
{
    SkinFixture noting = *exam->skin;
    noting.notes = &exam->notes;
    noting.symptoms = &exam->symptoms;
    for (size_t i = 0; i < exam->checks.count; i++) {
        Check check = exam->checks.checks[i];
        if (check.skip || check.cannot_tell || text_equal(check.property.name, STAGED_PROPERTY))
            continue;
        size_t known = exam->symptoms.count;
        check.fixture = &noting;
        check.property.cases =
            property_is_of_reach(check.property.name) ? REACH_CASES : RANDOM_CASES;
        judge_every_case(&check);
        for (; known < exam->symptoms.count; known++)
            exam->symptoms.items[known].property = text_copy(check.property.name);
    }
}

SkinExam *skin_exam_new(const SkinFixture *skin)
{
    size_t vertex_count = skin->character->body->vertex_count;
    SkinExam *exam = NEW(SkinExam, 1);
    *exam = (SkinExam){skin, .part_of = NEW(BodyPart, vertex_count)};
    skin_add_checks(skin, &exam->checks);
    run_checks(exam);
    exam->diagnoses = diagnose(&exam->symptoms);
    exam->is_covered = NEW(bool, exam->diagnoses.count);
    body_map_init(&exam->map, skin->character);
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        exam->part_of[vertex] = body_map_vertex(&exam->map, vertex);
    return exam;
}

void skin_exam_free(SkinExam *exam)
{
    if (!exam)
        return;
    free(exam->checks.checks);
    findings_free(&exam->notes);
    diagnoses_free(&exam->diagnoses);
    symptoms_free(&exam->symptoms);
    body_map_free(&exam->map);
    free(exam->is_covered);
    free(exam->part_of);
    free(exam);
}

/* Where the errors of that rule lie in it; of any rule for NULL. */
static PartSet parts_of_rule(const Diagnosis *diagnosis, const char *code)
{
    PartSet parts = 0;
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *symptom = diagnosis->symptoms[i];
        if (symptom->severity == SEVERITY_ERROR && (!code || text_equal(symptom->code, code)))
            parts |= symptom->parts | part_set_of(symptom->main);
    }
    return parts;
}

static bool is_of_solver(const Diagnosis *diagnosis)
{
    return diagnosis->lead->cause == CAUSE_SOLVER;
}

/* A solver's faults have the codes of a pose's or a clip's, but no moment. */
static bool may_be_at(const SkinExam *exam, const Diagnosis *diagnosis, const char *code,
                      Moment moment)
{
    if (is_of_solver(diagnosis))
        return !moment_is_named(moment);
    if (!moment_is_named(diagnosis_culprit(diagnosis)))
        return true;
    FOR_EACH (const Diagnosis, other, exam->diagnoses.items, exam->diagnoses.count)
        if (!moment_is_named(moment) && is_of_solver(other) && parts_of_rule(other, code))
            return false;
    return symptom_is_at(diagnosis->lead, moment);
}

const Diagnosis *skin_exam_find(const SkinExam *exam, const char *code, const char *where,
                                Moment moment)
{
    const Diagnosis *near = NULL;
    PartSet named = part_set_named(where);
    FOR_EACH (const Diagnosis, diagnosis, exam->diagnoses.items, exam->diagnoses.count) {
        if (!parts_of_rule(diagnosis, code) || !may_be_at(exam, diagnosis, code, moment))
            continue;
        char *own = diagnosis_where(diagnosis);
        bool is_exact = text_equal(own, where);
        free(own);
        if (is_exact)
            return diagnosis;
        if (!near && (diagnosis->lead->is_scattered || parts_of_rule(diagnosis, NULL) & named))
            near = diagnosis;
    }
    return near;
}

static bool lies_in(const SkinExam *exam, const Finding *finding, uint32_t item, PartSet parts)
{
    RuleSubject subject = finding->rule->subject;
    return subject != OF_BODY &&
           parts & part_set_of((subject == OF_BONES ? exam->map.of_node : exam->part_of)[item]);
}

/* A bone's own part is not always one that its skin lies in. */
static PartSet parts_of_items(const Diagnosis *diagnosis, const Rule *rule)
{
    PartSet parts = parts_of_rule(diagnosis, rule->code);
    for (size_t i = 0; rule->subject == OF_BONES && i < diagnosis->count; i++)
        if (parts && text_equal(diagnosis->symptoms[i]->code, rule->code))
            parts |= diagnosis->symptoms[i]->large;
    return parts;
}

bool skin_exam_includes(const SkinExam *exam, const Diagnosis *diagnosis, const Findings *faults)
{
    FOR_EACH (const Finding, finding, faults->items, faults->count) {
        if (finding->rule->severity != SEVERITY_ERROR)
            continue;
        PartSet parts = parts_of_items(diagnosis, finding->rule);
        /* A pose that the exam did not try may show it by another rule. */
        if (!diagnosis->lead->is_scattered && !rule_is_scattered(finding->rule) &&
            !findings_get(&exam->notes, finding->rule->code))
            parts = parts_of_rule(diagnosis, NULL);
        FOR_EACH (const uint32_t, item, finding->items, finding->count)
            if (lies_in(exam, finding, *item, parts))
                return true;
    }
    return false;
}

static void mark_faults(const SkinExam *exam, const Diagnosis *diagnosis, bool mark, Cover *cover)
{
    FOR_EACH (const Finding, finding, exam->notes.items, exam->notes.count) {
        PartSet parts = parts_of_items(diagnosis, finding->rule);
        bool *marks = finding->rule->subject == OF_BONES ? cover->nodes : cover->vertices;
        for (size_t i = 0; parts && i < finding->count; i++)
            if (lies_in(exam, finding, finding->items[i], parts))
                marks[finding->items[i]] = mark;
    }
}

static void add_margin(const Body *body, bool *marks)
{
    for (int i = 0; i < MARGIN_EDGES; i++) {
        bool *reached = NEW(bool, body->vertex_count);
        FOR_EACH (const Edge, edge, body->edges, body->edge_count)
            if (marks[edge->a] || marks[edge->b])
                reached[edge->a] = reached[edge->b] = true;
        for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
            marks[vertex] |= reached[vertex];
        free(reached);
    }
}

static bool looks_for_motion(const Check *check)
{
    const CheckRow *row = check->definition;
    for (const Rule *rule = row ? row->check->rules : NULL; rule && rule->code; rule++)
        if (rule->severity == SEVERITY_ERROR && rule_is_of_motion(rule))
            return true;
    return false;
}

bool check_judges_motion(const Check *check)
{
    return looks_for_motion(check) && check->case_kind != KIND_UNNAMED;
}

static bool judges_motion(const SkinExam *exam, const char *property)
{
    FOR_EACH (const Check, check, exam->checks.checks, exam->checks.count)
        if (text_equal(check->property.name, property))
            return looks_for_motion(check);
    return false;
}

/* Whether the property shows the fault of a pose or a clip itself, and not just its effects. */
static bool shows_motion(const Diagnosis *diagnosis, const char *property, Moment moment)
{
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *symptom = diagnosis->symptoms[i];
        if (symptom_is_of_motion(symptom) && symptom->severity == SEVERITY_ERROR &&
            text_equal(symptom->property, property) && symptom_is_at(symptom, moment))
            return true;
    }
    return false;
}

/* Many clips may be at fault in the same bones, and each shows in its own case. */
static bool must_stay_in_view(const SkinExam *exam, const Diagnosis *other, const char *property,
                              Moment moment)
{
    if (is_of_solver(other) && !property_is_of_reach(property))
        return false;
    if (diagnosis_is_of_motion(other))
        return !exam->is_covered[other - exam->diagnoses.items] &&
               shows_motion(other, property, moment);
    return !other->lead->is_scattered || diagnosis_shows_in(other, property, (Moment){0});
}

bool skin_exam_cover(const SkinExam *exam, const Diagnosis *diagnosis, const char *property,
                     Cover *cover)
{
    const Body *body = exam->skin->character->body;
    if (is_of_solver(diagnosis) && !property_is_of_reach(property))
        return false;
    /* A scattered fault may lie everywhere, so it excuses no part, and no other property. */
    PartSet parts = 0;
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Symptom *symptom = diagnosis->symptoms[i];
        parts |= symptom->severity == SEVERITY_ERROR && !symptom->is_scattered ? symptom->parts : 0;
    }
    if ((!parts || judges_motion(exam, property)) &&
        !diagnosis_shows_in(diagnosis, property, cover->moment))
        return false;
    Cover own = cover_new(body, cover->moment);
    mark_faults(exam, diagnosis, true, &own);
    if (parts)
        add_margin(body, own.vertices);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        own.vertices[vertex] |= (parts & part_set_of(exam->part_of[vertex])) != 0;
    FOR_EACH (const Diagnosis, other, exam->diagnoses.items, exam->diagnoses.count)
        if (other != diagnosis && must_stay_in_view(exam, other, property, cover->moment))
            mark_faults(exam, other, false, &own);
    cover_add(body, &own, cover);
    cover_free(&own);
    return true;
}
