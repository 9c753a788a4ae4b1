#include "run/plan_waivers.h"

#include <inttypes.h>

#include "base/memory.h"
#include "harness/case.h"
#include "harness/sweep.h"
#include "run/finding_waivers.h"
#include "run/plan_parts.h"
#include "skin/faults/symptom_result.h"
#include "suites/skin/judge.h"

/* Exporting a model again moves its numbers a little. */
static const double WORSE_SHARE = 0.01;

bool waiver_suits(const Property *property, Error *error)
{
    if (text_equal(property->name, STAGED_PROPERTY))
        return error_set(error, "%s never gates, so it needs no waiver", property->name);
    return !property->is_rate ||
           error_set(error,
                     "%s is a rate, which no one input shows; give it another limit under "
                     "\"limits\"",
                     property->name);
}

Region waiver_region(const Waiver *waiver)
{
    HandSide side = text_equal(waiver->hand, "l") ? HAND_LEFT : HAND_RIGHT;
    return (Region){waiver->hand ? side : HAND_SIDE_UNKNOWN, waiver->bones};
}

Region *ruling_regions(const Ruling *ruling)
{
    size_t count = ruling ? ruling->held_count : 0;
    Region *regions = NEW(Region, count);
    for (size_t i = 0; i < count; i++)
        regions[i] = waiver_region(&ruling->held[i]);
    return regions;
}

bool waiver_measure(const Waiver *waiver, const Check *check, RegionMeasure *measure, Error *error)
{
    if (check->body) {
        *measure = skin_measure_region(check, waiver->input, waiver_region(waiver));
        return true;
    }
    Replay replay;
    if (!sweep_replay(check, waiver->input, false, &replay, error))
        return false;
    *measure = (RegionMeasure){replay.example.value, replay.example.failed,
                               !replay.adjusted && !replay.discarded};
    example_free(&replay.example);
    return true;
}

Text *ruling_clause(Text *text)
{
    if (text->length)
        text_add(text, "; ");
    return text;
}

/* A sweep may not come upon the stored input, so it is tried first, as a failure file's is. */
static void try_input_first(Plan *plan, const Waiver *waiver)
{
    *APPEND(plan->failures.failures, plan->failures.count) = (Failure){
        text_copy(waiver->property), text_copy(waiver->body), cJSON_Duplicate(waiver->input, true)};
}

void ruling_add_symptom(Ruling *ruling, const Waiver *waiver, Symptom symptom)
{
    symptom.is_waived = true;
    symptom.message =
        text_format("waived until %s (%s): %s", waiver->until, waiver->reason, symptom.message);
    symptom_add_line(&symptom, &ruling->symptoms);
    free(symptom.message);
}

static void add_region_symptoms(Ruling *ruling, const Waiver *waiver)
{
    Symptoms symptoms = {0};
    Region region = waiver_region(waiver);
    SkinView *view = skin_view_new(&ruling->whole, &region, NULL, 0, false);
    view->skin.symptoms = &symptoms;
    if (view->check.case_kind == KIND_UNNAMED)
        skin_view_measure(view, waiver->input);
    else
        judge_every_case(&view->check);
    FOR_EACH (const Symptom, symptom, symptoms.items, symptoms.count)
        if (symptom->severity == SEVERITY_ERROR)
            ruling_add_symptom(ruling, waiver, *symptom);
    symptoms_free(&symptoms);
    skin_view_free(view);
}

void ruling_hold(Ruling *ruling, const Waiver *waiver, double value)
{
    const char *unit = ruling->whole.property.unit;
    *APPEND(ruling->held, ruling->held_count) = *waiver;
    text_addf(ruling_clause(&ruling->waived), "%.4g %s ", value, unit ? unit : "");
    waiver_add_scope(waiver, &ruling->waived);
    text_addf(&ruling->waived, " is waived until %s (%s)", waiver->until, waiver->reason);
    if (waiver->body)
        add_region_symptoms(ruling, waiver);
}

static void rule_on_measure(const Waiver *waiver, const RegionMeasure *now, Ruling *ruling)
{
    const char *unit = ruling->whole.property.unit ? ruling->whole.property.unit : "";
    if (!now->fits) {
        text_addf(ruling_clause(&ruling->note),
                  "the waiver '%s' covers nothing: its input can no longer be replayed",
                  waiver->reason);
    } else if (!now->failed) {
        text_addf(ruling_clause(&ruling->note),
                  "the waiver '%s' is no longer needed: its input passes now, so remove it",
                  waiver->reason);
    } else if (!(now->value <= waiver->value + WORSE_SHARE * fabs(waiver->value))) {
        text_addf(ruling_clause(&ruling->breach),
                  "the waived failure got worse: it measured %.4g %s, and now %.4g (%s)",
                  waiver->value, unit, now->value, waiver->reason);
    } else if (now->extent > waiver->extent) {
        text_addf(ruling_clause(&ruling->breach),
                  "the waived failure got worse: its extent grew from %" PRId64 " to %" PRId64
                  " (%s)",
                  waiver->extent, now->extent, waiver->reason);
    } else {
        ruling_hold(ruling, waiver, now->value);
    }
}

static bool rule_on(const cJSON *entry, const Waiver *waiver, Ruling *ruling, Error *error)
{
    const Check *check = &ruling->whole;
    char *expiry = waiver_expiry(entry);
    if (expiry) {
        text_add(ruling_clause(&ruling->breach), expiry);
        free(expiry);
        return true;
    }
    if (check->skip || check->cannot_tell)
        return true;
    const SkinFixture *skin = check->body ? check->fixture : NULL;
    const char *unknown = skin ? region_unknown_bone(skin->character, waiver_region(waiver)) : NULL;
    if (unknown) {
        text_addf(ruling_clause(&ruling->note),
                  "the waiver '%s' covers nothing: the body has no bone '%s'", waiver->reason,
                  unknown);
        return true;
    }
    RegionMeasure now;
    if (!waiver_measure(waiver, check, &now, error))
        return false;
    rule_on_measure(waiver, &now, ruling);
    return true;
}

static void prepare_whole(const Check *check)
{
    const Ruling *ruling = check->definition;
    ruling->whole.prepare(&ruling->whole);
}

/* Fixed cases are few and have names, so only the waived ones get the ceiling. */
static void run_waiving_stored_cases(const Check *check, Trial *trial)
{
    const Ruling *ruling = check->definition;
    ruling->whole.run(&ruling->whole, trial);
    double value = trial->record.value, limit = ruling->whole.property.limit;
    if (trial_failed(trial) || value <= limit)
        return;
    cJSON *input = case_input(&trial->record);
    bool waived = false;
    for (size_t i = 0; i < ruling->held_count; i++)
        waived |= cJSON_Compare(input, ruling->held[i].input, true);
    cJSON_Delete(input);
    if (!waived)
        trial_fail(trial, "it measures %.4g against a limit of %.4g, and is not the waived case",
                   value, limit);
}

static void narrow_check(Ruling *ruling, Check *check)
{
    if (ruling->held_count == 0 && ruling->cover_count == 0)
        return;
    if (check->body) {
        Region *regions = ruling_regions(ruling);
        ruling->view = skin_view_outside(check, regions, ruling->held_count, ruling->covers,
                                         ruling->cover_count);
        *check = ruling->view->check;
        free(regions);
        return;
    }
    for (size_t i = 0; i < ruling->held_count; i++)
        check->property.limit = fmax(check->property.limit, ruling->held[i].ceiling);
    if (!check->fixed_cases)
        return;
    check->definition = ruling;
    check->run = run_waiving_stored_cases;
    check->run_batch = NULL;
    check->prepare = check->prepare ? prepare_whole : NULL;
}

Ruling *plan_need_ruling(Plan *plan, size_t index)
{
    Ruling *ruling = (Ruling *)plan_ruling(plan, index);
    if (!ruling) {
        ruling = *APPEND(plan->rulings, plan->ruling_count) = NEW(Ruling, 1);
        *ruling = (Ruling){index, plan->checks.checks[index]};
    }
    return ruling;
}

static bool settle_check(const Config *config, Plan *plan, size_t index, Error *error)
{
    Check *check = &plan->checks.checks[index];
    const cJSON *entry;
    cJSON_ArrayForEach (entry, config->waivers) {
        Waiver waiver;
        if (!waiver_read(entry, &waiver, error))
            return false;
        if (!waiver_names(&waiver, check->property.name, check->body) ||
            waiver_spans_body(&waiver, check->body))
            continue;
        Ruling *ruling = plan_need_ruling(plan, index);
        size_t breach_length = ruling->breach.length;
        if (!rule_on(entry, &waiver, ruling, error))
            return false;
        if (ruling->breach.length > breach_length)
            try_input_first(plan, &waiver);
    }
    Ruling *ruling = (Ruling *)plan_ruling(plan, index);
    /* One region is kept for the covers, or for finding the next. */
    if (ruling && ruling->held_count >= FOCUS_MAX_REGIONS - 1)
        return error_set(error, "%s has too many waivers; join their bones", check->property.name);
    if (ruling)
        narrow_check(ruling, check);
    return true;
}

/* Settles the checks from number `*next` that have its body, or lack of one, and moves past them.
 */
static bool settle_body(const Config *config, Plan *plan, size_t *next, Error *error)
{
    const char *body = plan->checks.checks[*next].body;
    bool is_named = false, is_spanned = false, ok = true;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, config->waivers) {
        Waiver waiver;
        if (!waiver_read(entry, &waiver, error))
            return false;
        is_named |= config_same_path(waiver.body, body);
        is_spanned |= waiver_spans_body(&waiver, body);
    }
    bool is_out_of_turn = is_named && plan_hold_body(plan, body);
    if (is_spanned)
        plan_settle_findings(config, plan, *next);
    for (; ok && *next < plan->checks.count && plan->checks.checks[*next].body == body; ++*next)
        ok = !is_named || settle_check(config, plan, *next, error);
    if (is_named)
        plan_stop_solvers(plan);
    if (is_out_of_turn)
        plan_release_body(plan, body);
    return ok;
}

static bool is_reached(const Waiver *waiver, const CheckList *list)
{
    FOR_EACH (const Check, check, list->checks, list->count)
        if (!check->skip && (waiver_names(waiver, check->property.name, check->body) ||
                             waiver_spans_body(waiver, check->body)))
            return true;
    return false;
}

static void warn_of_unreached(const Config *config, Plan *plan)
{
    enum { MOST_NAMED = 3 };
    Text names = {0};
    int count = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(config->json, "waivers")) {
        Waiver waiver;
        Error checked_before;
        waiver_read(entry, &waiver, &checked_before);
        if (!is_reached(&waiver, &plan->checks) && count++ < MOST_NAMED)
            text_addf(&names, "%s%s%s%s", count > 1 ? ", " : "", waiver_subject(&waiver),
                      waiver.body ? " on " : "", waiver.body ? waiver.body : "");
    }
    if (count > 0) {
        char *warning = text_format("%d %s unused, since this run does not check %s%s", count,
                                    count == 1 ? "waiver is" : "waivers are", names.data,
                                    count > MOST_NAMED ? ", ..." : "");
        path_list_add(&plan->warnings, warning);
        free(warning);
    }
    text_free(&names);
}

bool plan_settle_waivers(const Config *config, Plan *plan, Error *error)
{
    warn_of_unreached(config, plan);
    for (size_t next = 0; next < plan->checks.count;)
        if (!settle_body(config, plan, &next, error))
            return false;
    return true;
}

void plan_rebind_ruling(Plan *plan, size_t index)
{
    Ruling *ruling = (Ruling *)plan_ruling(plan, index);
    Check *check = &plan->checks.checks[index];
    if (!ruling)
        return;
    skin_view_free(ruling->view);
    ruling->view = NULL;
    ruling->whole.fixture = check->fixture;
    if (check->fixture)
        narrow_check(ruling, check);
}

/* By what narrow_check left in it, since the check may be a copy. */
static const Ruling *ruling_that_narrows(const Plan *plan, const Check *check)
{
    for (size_t i = 0; i < plan->ruling_count; i++) {
        const Ruling *ruling = plan->rulings[i];
        if (check->definition == ruling || (ruling->view && check->fixture == &ruling->view->skin))
            return ruling;
    }
    return NULL;
}

static const Body *body_of(const Check *check)
{
    return ((const SkinFixture *)check->fixture)->character->body;
}

void plan_pack_ruling(const Plan *plan, const Check *check, Text *packed)
{
    const Ruling *ruling = ruling_that_narrows(plan, check);
    bool is_narrowed = ruling != NULL;
    PACK(packed, is_narrowed);
    if (!ruling)
        return;
    PACK(packed, ruling->whole.property.limit);
    PACK(packed, ruling->whole.property.is_measure);
    PACK(packed, ruling->held_count);
    FOR_EACH (const Waiver, waiver, ruling->held, ruling->held_count) {
        pack_string(packed, waiver->hand);
        pack_json(packed, waiver->bones);
        pack_json(packed, waiver->input);
    }
    PACK(packed, ruling->cover_count);
    FOR_EACH (const Cover, cover, ruling->covers, ruling->cover_count)
        cover_pack(body_of(check), cover, packed);
}

Check plan_unpack_ruling(Plan *plan, Check whole, Unpacker *from)
{
    bool is_narrowed;
    UNPACK(from, is_narrowed);
    if (!is_narrowed)
        return whole;
    UNPACK(from, whole.property.limit);
    UNPACK(from, whole.property.is_measure);
    Ruling *ruling = *APPEND(plan->rulings, plan->ruling_count) = NEW(Ruling, 1);
    ruling->whole = whole;
    UNPACK(from, ruling->held_count);
    ruling->held = NEW(Waiver, ruling->held_count);
    FOR_EACH (Waiver, waiver, ruling->held, ruling->held_count) {
        waiver->hand = unpack_string(from);
        waiver->bones = unpack_json(from);
        waiver->input = unpack_json(from);
    }
    UNPACK(from, ruling->cover_count);
    ruling->covers = NEW(Cover, ruling->cover_count);
    FOR_EACH (Cover, cover, ruling->covers, ruling->cover_count)
        *cover = cover_unpack(body_of(&whole), from);
    Check narrowed = whole;
    narrow_check(ruling, &narrowed);
    return narrowed;
}

const Ruling *plan_ruling(const Plan *plan, size_t index)
{
    for (size_t i = 0; i < plan->ruling_count; i++)
        if (plan->rulings[i]->index == index)
            return plan->rulings[i];
    return NULL;
}

void plan_free_rulings(Plan *plan)
{
    for (size_t i = 0; i < plan->ruling_count; i++) {
        Ruling *ruling = plan->rulings[i];
        free(ruling->held);
        for (size_t j = 0; j < ruling->cover_count; j++)
            cover_free(&ruling->covers[j]);
        free(ruling->covers);
        text_free(&ruling->symptoms);
        text_free(&ruling->waived);
        text_free(&ruling->breach);
        text_free(&ruling->note);
        skin_view_free(ruling->view);
        free(ruling);
    }
    free((void *)plan->rulings);
}

static void conclude_waivers(const Ruling *ruling, Result *result)
{
    const char *waived = ruling->waived.data;
    text_add(&result->symptoms, text_string(&ruling->symptoms));
    if (ruling->breach.length)
        result_set_reason(result, VERDICT_FAIL, "%s", ruling->breach.data);
    else if (waived && result->verdict == VERDICT_PASS)
        result_set_reason(result, VERDICT_WAIVED, "%s", waived);
    else if (waived && result->verdict == VERDICT_FAIL)
        result_set_reason(result, VERDICT_FAIL, "a new failure, which no waiver covers; only %s",
                          waived);
    if (ruling->note.length) {
        char *other = result->warning;
        result->warning =
            text_format("%s%s%s", ruling->note.data, other ? "; " : "", other ? other : "");
        free(other);
    }
}

void plan_conclude(const Plan *plan, size_t first, ResultList *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const Check *check = &plan->checks.checks[first + i];
        if (check->doubt_cause && results->results[i].verdict == VERDICT_INCONCLUSIVE)
            result_add_doubt(&results->results[i], (Cause)check->doubt_cause);
        if (plan_ruling(plan, first + i))
            conclude_waivers(plan_ruling(plan, first + i), &results->results[i]);
    }
    FOR_EACH (Result, result, results->results, results->count)
        if (result->verdict == VERDICT_FAIL && text_equal(result->name, STAGED_PROPERTY))
            result_set_reason(result, VERDICT_STAGED,
                              "these poses are only staged, so they do not gate; mend them before "
                              "they ship");
}
