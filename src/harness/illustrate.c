#include "harness/illustrate.h"

#include "base/memory.h"

enum { PLACES_OF_A_BODY = 3 };

bool illustrates_at_once(const Result *result, const Example *example)
{
    return !result->body && example == result_worst_example(result) &&
           result->verdict == VERDICT_FAIL;
}

/* The lines are the same as before, so only the attachments are taken. */
static void collect_pictures(Pool *pool)
{
    Explanation again = {0};
    const Task *task = pool_wait(pool, &again);
    if (again.attachment_count) {
        Explanation *kept = task->owner, before = *kept;
        kept->attachments = again.attachments;
        kept->attachment_count = again.attachment_count;
        again.attachments = before.attachments;
        again.attachment_count = before.attachment_count;
    }
    explanation_free(&again);
}

static void start_pictures(Pool *pool, const Check *check, Example *example)
{
    Task *task;
    while (!(task = pool_take(pool, check, TASK_CASE)))
        collect_pictures(pool);
    task_set_case(task, NULL, example->input);
    task->owner = &example->explanation;
    task_illustrate(task);
    pool_start(pool, task, false);
}

void illustrate_places(Pool *pool, Tally *tallies, size_t count)
{
    const Result *shown[PLACES_OF_A_BODY];
    int shown_count = 0;
    for (size_t i = 0; i < count; i++) {
        const Result *result = tallies[i].result;
        Example *example = result_worst_example(result);
        if (i > 0 && !text_equal(result->body, tallies[i - 1].result->body))
            shown_count = 0;
        if (!example || !example->explanation.place[0])
            continue;
        const char *place = example->explanation.place;
        int same = 0;
        while (same < shown_count &&
               !text_equal(result_worst_example(shown[same])->explanation.place, place))
            same++;
        if (same < shown_count || shown_count == PLACES_OF_A_BODY)
            continue;
        shown[shown_count++] = result;
        start_pictures(pool, tallies[i].check, example);
    }
    while (pool_is_busy(pool))
        collect_pictures(pool);
}
