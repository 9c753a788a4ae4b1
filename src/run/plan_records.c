#include "run/plan_records.h"

#include "base/memory.h"
#include "harness/sweep.h"
#include "run/answer_file.h"
#include "run/plan_parts.h"
#include "skin/diff/skin_record.h"
#include "solver/answer_record.h"
#include "suites/arm/fixed_requests.h"

typedef struct Collector {
    const FixedRequests *requests;
    cJSON *record;
} Collector;

static bool collect(void *caller, size_t check, const Block *block, Error *error)
{
    (void)check, (void)error;
    const Collector *collector = caller;
    for (int first = 0; first + ANSWER_POINTS <= block->done; first += ANSWER_POINTS) {
        const BlockCase *cases = block->cases + first;
        if (cases->status == CASE_DISCARDED)
            continue;
        Vec3 points_cm[ANSWER_POINTS];
        for (int i = 0; i < ANSWER_POINTS; i++)
            points_cm[i] =
                cases[i].status == CASE_PASSED ? vec3_from(cases[i].at) : vec3(NAN, NAN, NAN);
        char *request = collector->requests->describe((int)(block->first + first) / ANSWER_POINTS);
        answer_record_add(collector->record, request, points_cm);
        free(request);
    }
    return true;
}

static Check check_of(const Plan *plan, const FixedRequests *requests)
{
    Check check = plan_guard_check(plan->config, arm_check_of(plan->arm, &requests->sweep));
    check.survey = NULL;
    check.source = &plan->source;
    return check;
}

void plan_add_record_checks(Plan *plan)
{
    for (const FixedRequests *requests = fixed_requests; requests->describe; requests++)
        *APPEND(plan->checks.checks, plan->checks.count) = check_of(plan, requests);
}

/* One new worker asks them in order, so even a solver with a memory answers alike each time. */
static void ask_solver(const Plan *plan, const FixedRequests *requests, cJSON *record)
{
    Check check = check_of(plan, requests);
    Collector collector = {requests, record};
    ResultList ignored = {0};
    sweep_run(&(CheckList){&check, 1},
              &(SweepOptions){.jobs = 1, .keep_block = collect, .caller = &collector}, &ignored,
              &(Error){0});
    result_list_free(&ignored);
}

static bool has_run(const ResultList *results, const char *prefix)
{
    FOR_EACH (const Result, result, results->results, results->count)
        if (text_starts_with(result->name, prefix) && result->verdict != VERDICT_SKIP)
            return true;
    return false;
}

/* The answers of one that fails are no baseline, and each of its hangs would cost a timeout. */
static bool solver_fails(const ResultList *results)
{
    FOR_EACH (const Result, result, results->results, results->count)
        if (text_starts_with(result->name, "arm.") && result->verdict == VERDICT_FAIL)
            return true;
    return false;
}

static void record_solver(const Plan *plan, const ResultList *results, RecordList *records)
{
    cJSON *record = answer_record_new(&plan->arm->rig);
    if (plan->config->answers)
        answer_file_record(plan->arm, record);
    else
        for (const FixedRequests *requests = fixed_requests; requests->describe; requests++)
            if (has_run(results, requests->sweep.property.name))
                ask_solver(plan, requests, record);
    if (answer_record_count(record))
        json_add_text(&APPEND(records->items, records->count)->bytes, record, JSON_COMPACT);
    cJSON_Delete(record);
}

void plan_make_records(const Plan *plan, size_t first, const ResultList *results,
                       RecordList *records)
{
    if (first == 0 && plan->arm && !solver_fails(results))
        record_solver(plan, results, records);
    const char *last = NULL;
    FOR_EACH (const Check, check, plan->checks.checks + first, results->count) {
        const Character *character = check->body == last ? NULL : plan_character(plan, check->body);
        if (!character)
            continue;
        StoredRecord *record = APPEND(records->items, records->count);
        record->body = text_copy(last = check->body);
        record->size = character->size;
        skin_record_make(character, &record->bytes);
    }
}
