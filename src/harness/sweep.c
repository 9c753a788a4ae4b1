#include "harness/sweep.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "harness/examine.h"
#include "harness/survey.h"
#include "os/file.h"

/* A subject that hangs on the first case of this many properties is taken to be dead. */
enum { SILENT_CHECKS_BEFORE_GIVING_UP = 3 };

typedef struct Sweep {
    const SweepOptions *options;
    Pool *pool;
    Tally *tallies;
    size_t count;
    double planned, done; /* cases, for the progress bar */
    int silent_checks;
} Sweep;

static int64_t block_count(const Tally *tally)
{
    return (tally->budget + BLOCK_CASES - 1) / BLOCK_CASES;
}

/* Each check starts at a shard of its own, so that those with one block spread over all. A
 * body counts by its file's name, since each machine may keep it in another folder. */
static bool is_ours(const Sweep *sweep, const Tally *tally, int64_t block)
{
    const SweepOptions *options = sweep->options;
    if (options->shards <= 1)
        return true;
    const char *name = tally->result->name, *body = tally->result->body;
    const char *file = body ? path_name(body) : "";
    uint32_t start =
        (uint32_t)(content_hash(name, strlen(name)) + content_hash(file, strlen(file)));
    return (start + block) % options->shards == options->shard - 1;
}

static bool subject_is_dead(const Sweep *sweep, const Tally *tally)
{
    return tally->check->prepare && sweep->silent_checks >= SILENT_CHECKS_BEFORE_GIVING_UP;
}

static void run_parts_of(Sweep *sweep, const Check *check, int fixed_case)
{
    int count = check->count_parts(check, fixed_case);
    for (int part = 0; count > 1 && part < count && !pool_trouble(sweep->pool, check); part++) {
        Task *task;
        while (!(task = pool_take(sweep->pool, check, TASK_PART)))
            pool_wait(sweep->pool, NULL);
        task->fixed_case = fixed_case;
        task->part = part;
        pool_start(sweep->pool, task, false);
    }
}

static void run_parts(Sweep *sweep)
{
    FOR_EACH (const Tally, tally, sweep->tallies, sweep->count)
        for (int i = 0; tally->check->run_part && i < tally->budget; i++)
            if (is_ours(sweep, tally, i / BLOCK_CASES))
                run_parts_of(sweep, tally->check, i);
    while (pool_is_busy(sweep->pool))
        pool_wait(sweep->pool, NULL);
}

static void try_remembered(Sweep *sweep)
{
    int hangs = 0;
    for (size_t i = 0; sweep->options->remembered && i < sweep->count; i++) {
        Tally *tally = &sweep->tallies[i];
        const cJSON *inputs = tally->budget ? sweep->options->remembered[i] : NULL, *input;
        cJSON_ArrayForEach (input, inputs) {
            /* The run fails already, and each further hang costs a whole timeout. */
            if (tally->check->prepare && hangs >= SILENT_CHECKS_BEFORE_GIVING_UP)
                break;
            Task *task = pool_take_case(sweep->pool, tally->check, NULL, input);
            pool_start(sweep->pool, task, false);
            if (pool_wait(sweep->pool, NULL)->is_lost)
                break;
            tally_add_remembered(tally, task_case(task));
            hangs += task_case(task)->status == CASE_HUNG;
        }
    }
}

static bool collect_block(Sweep *sweep, Error *error)
{
    const Task *task = pool_wait(sweep->pool, NULL);
    if (task->is_lost)
        return true;
    const Block *block = &task->block;
    tally_add_block(task->owner, block);
    sweep->silent_checks += block->hung && block->first == 0 && block->done == 1;
    sweep->done += block->count;
    const SweepOptions *options = sweep->options;
    if (options->progress)
        options->progress(options->caller, task->check->property.name,
                          fmin(sweep->done / sweep->planned, 1));
    size_t check = (size_t)((const Tally *)task->owner - sweep->tallies);
    return !options->keep_block || options->keep_block(options->caller, check, block, error);
}

static bool start_cases(Sweep *sweep, Tally *tally, int64_t first, int count, Error *error)
{
    Task *task;
    while (!(task = pool_take(sweep->pool, tally->check, TASK_BLOCK)))
        if (!collect_block(sweep, error))
            return false;
    if (pool_trouble(sweep->pool, tally->check))
        return true;
    if (subject_is_dead(sweep, tally)) {
        tally->given_up = true;
        return true;
    }
    task->owner = tally;
    block_begin(&task->block, tally->check, sweep->options->seed, tally->budget, first, count);
    pool_start(sweep->pool, task, false);
    return true;
}

/* A body's poses and clips are slow, and none depends on another, so each is a task of its own.
 * They stay in one shard, which explains them together. */
static bool start_block(Sweep *sweep, Tally *tally, int64_t number, Error *error)
{
    int64_t first = number * BLOCK_CASES, left = tally->budget - first;
    int count = left < BLOCK_CASES ? (int)left : BLOCK_CASES;
    int each = tally->check->body && tally->check->fixed_cases ? 1 : count;
    for (int done = 0; done < count; done += each)
        if (!start_cases(sweep, tally, first + done, each, error))
            return false;
    return true;
}

/* Blocks run in waves of doubling size, and a check whose subject breaks down stops only between
 * waves. So where it stops does not depend on which worker was quicker. */
static bool run_wave(Sweep *sweep, int64_t first, int64_t end, Error *error)
{
    for (size_t i = 0; i < sweep->count; i++) {
        Tally *tally = &sweep->tallies[i];
        if (tally_has_stopped(tally))
            continue;
        for (int64_t block = first; block < end && block < block_count(tally); block++) {
            if (!is_ours(sweep, tally, block))
                continue;
            tally_begin_wave(tally, end * BLOCK_CASES);
            if (!start_block(sweep, tally, block, error))
                return false;
        }
    }
    while (pool_is_busy(sweep->pool))
        if (!collect_block(sweep, error))
            return false;
    return true;
}

/* Whether more inputs can help the gate. An answer file cannot be asked for them, and a failure
 * leaves no drift to judge. */
static bool may_drift(const Sweep *sweep, const Tally *tally)
{
    const Check *check = tally->check;
    return tally->budget && !check->fixed_cases && !check->never_aims && !check->property.is_rate &&
           !tally->given_up && !result_has_failures(tally->result) &&
           !pool_trouble(sweep->pool, check) && !subject_is_dead(sweep, tally);
}

static void revisit_inputs(Sweep *sweep)
{
    for (size_t i = 0; sweep->options->revisited && i < sweep->count; i++) {
        const Tally *tally = &sweep->tallies[i];
        const cJSON *input = sweep->options->revisited[i];
        if (!input || !may_drift(sweep, tally))
            continue;
        Task *task = pool_take_case(sweep->pool, tally->check, NULL, input);
        pool_start(sweep->pool, task, false);
        const Case *record = task_case(task);
        if (pool_wait(sweep->pool, NULL)->is_lost || record->adjusted ||
            record->status == CASE_DISCARDED)
            continue;
        tally->result->peaks.revisited = input_hash(input);
        tally->result->peaks.revisited_value = peak_value(record->value);
        sweep->silent_checks += record->status == CASE_HUNG;
    }
}

static int64_t count_reference_cases(const Sweep *sweep, const Tally *tally)
{
    /* A costly check has few cases, and half as many again would be felt. */
    enum { COSTLY_DIVISOR = 4 };
    if (sweep->options->seed == REFERENCE_SEED || !is_ours(sweep, tally, 0) ||
        !may_drift(sweep, tally))
        return 0;
    int64_t divisor = tally->check->is_costly ? COSTLY_DIVISOR : 1;
    return (block_leading_cases(tally->budget) + divisor - 1) / divisor;
}

static void collect_reference(Sweep *sweep)
{
    const Task *task = pool_wait(sweep->pool, NULL);
    if (task->is_lost)
        return;
    tally_add_reference(task->owner, &task->block);
    sweep->silent_checks += task->block.hung;
}

/* Each task ends where aiming would begin. */
static void run_reference_cases(Sweep *sweep)
{
    FOR_EACH (Tally, tally, sweep->tallies, sweep->count) {
        int64_t end = count_reference_cases(sweep, tally);
        for (int64_t first = 0; first < end; first += AIM_PERIOD) {
            Task *task;
            while (!(task = pool_take(sweep->pool, tally->check, TASK_BLOCK)))
                collect_reference(sweep);
            if (!may_drift(sweep, tally))
                break;
            int count = end - first < AIM_FROM ? (int)(end - first) : AIM_FROM;
            task->owner = tally;
            block_begin(&task->block, tally->check, REFERENCE_SEED, tally->budget, first, count);
            pool_start(sweep->pool, task, false);
            tally->result->peaks.reference_cases = first + count;
        }
    }
    while (pool_is_busy(sweep->pool))
        collect_reference(sweep);
}

static void finish_tally(Tally *tally)
{
    tally_end(tally);
    Result *result = tally->result;
    if (!result->share)
        return;
    result->share->given_up = tally->given_up;
    result->share->warning_at = tally->warning_at;
    const Counts *counts = &result->counts;
    if (!tally->budget || tally->given_up || counts->failures || counts->remembered_failures)
        return;
    if (!counts->cases)
        result_set_reason(result, VERDICT_SKIP, OTHER_SHARD_REASON);
    else if (result->verdict == VERDICT_FAIL && counts->cases < tally->budget)
        result_set_reason(result, VERDICT_INCONCLUSIVE,
                          "this shard's rate is over the limit; the merged rate decides");
}

bool sweep_run(const CheckList *checks, const SweepOptions *options, ResultList *results,
               Error *error)
{
    Sweep sweep = {options, pool_new(options->jobs), NEW(Tally, checks->count), checks->count};
    *results = (ResultList){NEW(Result, checks->count), checks->count};
    int64_t most_blocks = 0;
    for (size_t i = 0; i < checks->count; i++) {
        Tally *tally = &sweep.tallies[i];
        tally_begin(tally, &checks->checks[i], options->cases, &results->results[i]);
        if (options->shards) {
            tally->result->share = NEW(Share, 1);
            tally->result->share->budget = tally->budget;
        }
        sweep.planned += (double)tally->budget / (options->shards ? options->shards : 1);
        most_blocks = block_count(tally) > most_blocks ? block_count(tally) : most_blocks;
    }
    run_parts(&sweep);
    if (options->shard <= 1)
        try_remembered(&sweep);
    bool ok = true;
    for (int64_t first = 0, end = 2; ok && first < most_blocks; first = end, end *= 2)
        ok = run_wave(&sweep, first, end, error);
    if (ok)
        run_reference_cases(&sweep);
    if (ok && options->shard <= 1)
        revisit_inputs(&sweep);
    for (size_t i = 0; ok && i < sweep.count; i++)
        finish_tally(&sweep.tallies[i]);
    if (ok)
        examine_cases(sweep.pool, sweep.tallies, sweep.count, options);
    for (size_t i = 0; i < sweep.count; i++) {
        const Tally *tally = &sweep.tallies[i];
        const char *trouble = pool_trouble(sweep.pool, tally->check);
        if (trouble)
            result_note_trouble(tally->result, trouble);
        Example *worst = result_worst_example(tally->result);
        if (ok && worst && tally->check->survey)
            tally->check->survey(tally->check, &(Survey){tally->result, tally->misses,
                                                         tally->miss_count, &worst->explanation});
        free(tally->misses);
    }
    pool_free(sweep.pool);
    free(sweep.tallies);
    return ok;
}

bool sweep_replay(const Check *check, const cJSON *input, bool with_pictures, Replay *replay,
                  Error *error)
{
    Pool *pool = pool_new(1);
    Task *task = pool_take_case(pool, check, NULL, input);
    task_explain(task, with_pictures);
    Explanation explanation = {0};
    pool_start(pool, task, false);
    bool ok = !pool_wait(pool, &explanation)->is_lost ||
              error_trouble(error, "%s", pool_trouble(pool, check)) ||
              error_at(error, "%s", check->property.name);
    if (ok) {
        const Case *record = task_case(task);
        *replay = (Replay){example_from_case(record, ROLE_REMEMBERED),
                           record->status == CASE_DISCARDED, record->adjusted};
        replay->example.explanation = explanation;
    }
    pool_free(pool);
    return ok;
}
