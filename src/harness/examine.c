#include "harness/examine.h"

#include <math.h>

#include "base/memory.h"
#include "harness/shrink.h"
#include "os/clock.h"

/* Every try that hangs costs a timeout, so hangs get a shorter one, and few are shrunk. */
enum { HANGS_SHRUNK = 2 };
static const double HANG_TRY_SHARE = 0.05, SHORTEST_HANG_TRY_S = 0.1;
static const double MAX_SHRINK_S = 5, MAX_SHRINK_TOTAL_S = 30;

/* Many properties see one fault of a body, and one set of pictures shows it. */
enum { PLACES_OF_A_BODY = 3 };

typedef struct Search {
    Pool *pool;
    const Check *check;
    CaseStatus status; /* of the failure, which a simpler one must share */
    double deadline_s;
} Search;

static const Case *still_fails(void *context, const Case *candidate, bool *stop)
{
    Search *search = context;
    Task *task = pool_take_case(search->pool, search->check, candidate, NULL);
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

/* Round numbers are where code breaks, so the simplest case may measure more than any that the
 * sweep met. It is then the worst as well. */
static void offer_as_worst(Result *result, const Case *simplest)
{
    Example *worst = result_worst_example(result);
    if (!(simplest->value > worst->value))
        return;
    Example example = example_from_case(simplest, worst->role);
    example.number = -1;
    if (result->worst == worst->value)
        result->worst = example.value;
    if (worst->role == ROLE_WORST) {
        result_prepend_example(result, example);
    } else {
        example_free(worst);
        *worst = example;
    }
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
        offer_as_worst(result, simplest);
    }
    free(simplest);
}

typedef struct Explainer {
    Pool *pool;
    Tally *tallies;
    bool only_draws; /* the lines are the same as before */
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

static void swap_attachments(Explanation *a, Explanation *b)
{
    Explanation was = *a;
    a->attachments = b->attachments;
    a->attachment_count = b->attachment_count;
    b->attachments = was.attachments;
    b->attachment_count = was.attachment_count;
}

static void collect(const Explainer *explainer)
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
    if (!explainer->only_draws)
        example->flaky = example->failed && !case_failed(record);
    else if (explanation.attachment_count)
        swap_attachments(&example->explanation, &explanation);
    /* While confirming, the explanation in hand is the one that shows the failure. */
    if (explainer->only_draws || tally->awaits_confirming) {
        explanation_free(&explanation);
        return;
    }
    example->explanation = explanation;
    tally->wants_retake |= task->block.trials->wants_retake;
    if (!example->failed && case_failed(record))
        count_late_failure(tally, example, record);
}

static void collect_all(const Explainer *explainer)
{
    while (pool_is_busy(explainer->pool))
        collect(explainer);
}

/* A failure runs from its stored form in a new process, exactly as `replay` will run it. */
static void run_again(const Explainer *explainer, const Tally *tally, Example *example)
{
    const Result *result = tally->result;
    Task *task;
    while (!(task = pool_take_case(explainer->pool, tally->check, NULL, example->input)))
        collect(explainer);
    task->owner = example;
    /* A body's pictures wait until its places are known. */
    task_explain(task, explainer->only_draws || (!result->body && result->verdict == VERDICT_FAIL &&
                                                 example == result_worst_example(result)));
    pool_start(explainer->pool, task, example->failed && !explainer->only_draws);
}

/* The failures of one body that get pictures. */
typedef struct Gallery {
    const Explanation *shown[PLACES_OF_A_BODY];
    int count;
} Gallery;

static void offer_picture(const Explainer *explainer, const Tally *tally, Example *example,
                          Gallery *gallery)
{
    const Explanation *own = &example->explanation;
    if (!own->place[0] || gallery->count == PLACES_OF_A_BODY)
        return;
    for (int i = 0; i < gallery->count; i++)
        if (text_equal(gallery->shown[i]->place, own->place) &&
            explanations_share_moment(gallery->shown[i], own))
            return;
    gallery->shown[gallery->count++] = own;
    run_again(explainer, tally, example);
}

/* For each place and moment that a body's failures name, runs the first of them again for its
 * pictures. It adds no line, since a failure must read the same in whichever shard it ran. */
static void draw_places(Pool *pool, Tally *tallies, size_t count)
{
    const Explainer explainer = {pool, tallies, .only_draws = true};
    for (Tally *first = tallies, *end = first; first < tallies + count; first = end) {
        Gallery gallery = {0};
        for (; end < tallies + count && text_equal(end->result->body, first->result->body); end++)
            if (result_worst_example(end->result))
                offer_picture(&explainer, end, result_worst_example(end->result), &gallery);
        for (const Tally *tally = first; tally < end; tally++)
            FOR_EACH (Example, one, tally->result->examples, tally->result->example_count)
                if (tally->result->named.count)
                    offer_picture(&explainer, tally, one, &gallery);
    }
    collect_all(&explainer);
}

static void collect_other(Pool *pool)
{
    Explanation explanation = {0};
    const Task *task = pool_wait(pool, &explanation);
    if (!task->is_lost)
        ((Example *)task->owner)->explanation = explanation;
}

/* The poses and clips of a body may each show another fault, so more than the worst is looked at.
 */
static void explain_others(Pool *pool, const Tally *tally)
{
    Example **examples = result_diagnosed_examples(tally->result);
    for (Example **one = examples; *one; one++) {
        if (*one == result_worst_example(tally->result))
            continue;
        Task *task;
        while (!(task = pool_take_case(pool, tally->check, NULL, (*one)->input)))
            collect_other(pool);
        task->owner = *one;
        task_explain(task, false);
        pool_start(pool, task, false);
    }
    free((void *)examples);
}

static void collect_retake(Pool *pool)
{
    Explanation retaken = {0};
    const Task *task = pool_wait(pool, &retaken);
    Example *example = task->owner;
    if (!task->is_lost && case_failed(task_case(task)) == example->failed)
        explanation_replace_attachments(&example->explanation, &retaken);
    explanation_free(&retaken);
}

static void retake(Pool *pool, const Tally *tally)
{
    Example *example = result_worst_example(tally->result);
    Task *task;
    while (!(task = pool_take_case(pool, tally->check, NULL, example->input)))
        collect_retake(pool);
    task->owner = example;
    task_explain(task, true);
    task->is_retake = true;
    pool_start(pool, task, true);
}

static void take_symptoms(Result *result)
{
    Example **examples = result_diagnosed_examples(result);
    for (Example **one = examples; *one; one++) {
        const Text *own = &(*one)->explanation.symptoms;
        result_add_symptoms(result, *one, text_string(own), own->length);
        if (*one != result_worst_example(result))
            example_keep_only_pictures(*one);
    }
    free((void *)examples);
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
                run_again(&explainer, &tallies[i], examples[j]);
    }
    collect_all(&explainer);
    for (size_t i = 0; i < count; i++)
        if (tallies[i].awaits_confirming)
            run_again(&explainer, &tallies[i], result_worst_example(tallies[i].result));
    collect_all(&explainer);
    for (size_t i = 0; i < count; i++)
        explain_others(pool, &tallies[i]);
    while (pool_is_busy(pool))
        collect_other(pool);
    draw_places(pool, tallies, count);
    for (size_t i = 0; i < count; i++)
        if (tallies[i].wants_retake)
            retake(pool, &tallies[i]);
    while (pool_is_busy(pool))
        collect_retake(pool);
    for (size_t i = 0; i < count; i++)
        take_symptoms(tallies[i].result);
}
