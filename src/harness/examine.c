#include "harness/examine.h"

#include <math.h>

#include "base/memory.h"
#include "harness/illustrate.h"
#include "harness/shrink.h"
#include "os/clock.h"

/* Every try that hangs costs a timeout, so hangs get a shorter one, and few are shrunk. */
enum { HANGS_SHRUNK = 2 };
static const double HANG_TRY_SHARE = 0.05, SHORTEST_HANG_TRY_S = 0.1;
static const double MAX_SHRINK_S = 5, MAX_SHRINK_TOTAL_S = 30;

typedef struct Search {
    Pool *pool;
    const Check *check;
    CaseStatus status; /* of the failure, which a simpler one must share */
    double deadline_s;
} Search;

static const Case *still_fails(void *context, const Case *candidate, bool *stop)
{
    Search *search = context;
    Task *task = pool_take(search->pool, search->check, TASK_CASE);
    task_set_case(task, candidate, NULL);
    if (search->status == CASE_HUNG)
        task->timeout_s = fmax(task->timeout_s * HANG_TRY_SHARE, SHORTEST_HANG_TRY_S);
    pool_start(search->pool, task, false);
    pool_wait(search->pool, NULL);
    *stop = task->is_lost || clock_now_s() > search->deadline_s;
    return !task->is_lost && task_case(task)->status == search->status ? task_case(task) : NULL;
}

static const Case *worst_failure(const Tally *tally)
{
    if (tally->result->counts.failures)
        return &tally->worst.cases[0];
    return tally->result->counts.remembered_failures ? &tally->remembered : NULL;
}

static void shrink_failures(Pool *pool, Tally *tallies, size_t count, const SweepOptions *options)
{
    Case *simplest = NEW(Case, 1);
    Search search = {.pool = pool};
    double last_deadline_s = clock_now_s() + MAX_SHRINK_TOTAL_S;
    int hangs = 0;
    for (size_t i = 0; i < count; i++) {
        const Case *failure = worst_failure(&tallies[i]);
        search.check = tallies[i].check;
        if (!failure || search.check->fixed_cases || search.check->never_aims ||
            (failure->status == CASE_HUNG && hangs++ >= HANGS_SHRUNK))
            continue;
        if (options->progress)
            options->progress(options->caller, "shrinking failures", (double)i / (double)count);
        search.status = failure->status;
        search.deadline_s = fmin(clock_now_s() + MAX_SHRINK_S, last_deadline_s);
        case_copy(simplest, failure);
        shrink(simplest, still_fails, &search);
        if (failure->status == CASE_HUNG)
            text_put(simplest->message, sizeof simplest->message, "%s", failure->message);
        Result *result = tallies[i].result;
        *APPEND(result->examples, result->example_count) =
            example_from_case(simplest, ROLE_SIMPLEST);
    }
    free(simplest);
}

typedef struct Explainer {
    Pool *pool;
    Tally *tallies;
} Explainer;

/* A subject whose answers vary may pass a case once and fail it the next time. */
static void count_late_failure(Tally *tally, Example *example, const Case *record)
{
    Result *result = tally->result;
    example->failed = true;
    example->value = record->value;
    free(example->message);
    example->message = record->message[0] ? text_copy(record->message) : NULL;
    result->counts.failures++;
    result_judge(result);
    result_set_reason(result, VERDICT_FAIL,
                      "a case that passed in the sweep failed when run again");
    tally->awaits_confirming = record->status != CASE_HUNG;
}

static void collect_explanation(const Explainer *explainer)
{
    Explanation explanation = {0};
    const Task *task = pool_wait(explainer->pool, &explanation);
    if (task->is_lost)
        return;
    Tally *tally = explainer->tallies;
    while (tally->check != task->check)
        tally++;
    Example *example = task->owner;
    const Case *record = task_case(task);
    example->flaky = example->failed && !case_failed(record);
    if (tally->awaits_confirming) {
        /* The explanation in hand is the one that shows the failure. */
        explanation_free(&explanation);
        return;
    }
    example->explanation = explanation;
    if (!example->failed && case_failed(record))
        count_late_failure(tally, example, record);
}

static void collect_explanations(const Explainer *explainer)
{
    while (pool_is_busy(explainer->pool))
        collect_explanation(explainer);
}

/* A failure runs from its stored form in a new process, exactly as `replay` will run it. */
static void start_explanation(const Explainer *explainer, const Tally *tally, Example *example)
{
    const Check *check = tally->check;
    const Result *result = tally->result;
    Task *task;
    while (!(task = pool_take(explainer->pool, check, TASK_CASE)))
        collect_explanation(explainer);
    task_set_case(task, NULL, example->input);
    task->owner = example;
    task->explain = true;
    if (illustrates_at_once(result, example))
        task_illustrate(task);
    pool_start(explainer->pool, task, example->failed);
}

void examine_cases(Pool *pool, Tally *tallies, size_t count, const SweepOptions *options)
{
    shrink_failures(pool, tallies, count, options);
    const Explainer explainer = {pool, tallies};
    for (size_t i = 0; i < count; i++) {
        const Case *failure = worst_failure(&tallies[i]);
        /* A case that hangs says nothing more the second time. */
        if (failure && failure->status == CASE_HUNG)
            continue;
        if (options->progress)
            options->progress(options->caller, "explaining results", (double)i / (double)count);
        Example *examples[] = {result_worst_example(tallies[i].result),
                               result_second_example(tallies[i].result)};
        for (size_t j = 0; j < COUNT_OF(examples); j++)
            if (examples[j])
                start_explanation(&explainer, &tallies[i], examples[j]);
    }
    collect_explanations(&explainer);
    for (size_t i = 0; i < count; i++)
        if (tallies[i].awaits_confirming)
            start_explanation(&explainer, &tallies[i], result_worst_example(tallies[i].result));
    collect_explanations(&explainer);
}
