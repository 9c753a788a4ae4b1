#include "harness/pool.h"

#include <assert.h>
#include <math.h>

#include "base/memory.h"
#include "harness/check_source.h"
#include "harness/draw_names.h"
#include "harness/worker.h"
#include "os/watchdog.h"

static const double PREPARE_TIMEOUT_S = 600, EXIT_GRACE_S = 2;
/* An explanation, and then its pictures, may take longer than the case itself. */
static const double EXPLAIN_EXTRA_S = 5, DRAWING_EXTRA_S = 5;
static const double WATCH_INTERVAL_S = 0.02;

typedef struct Worker {
    SharedMemory memory;
    Shared *shared; /* in it */
    Child child;
    const Check **known; /* the checks that it has been sent */
    size_t known_count;
    DrawNames names;
    bool busy;
    const Check *prepared; /* the last of its checks that has a `prepare`, or NULL */
    uint64_t heartbeat;
    Watchdog watchdog; /* since its last heartbeat */
} Worker;

typedef struct Trouble {
    const Check *check;
    char *cause;
} Trouble;

struct Pool {
    Worker *workers;
    ChannelWatch *watches; /* one for each */
    int count;
    Trouble *troubles; /* the first of each check */
    size_t trouble_count;
    NameStore names;
};

Pool *pool_new(int workers)
{
    Pool *pool = NEW(Pool, 1);
    *pool = (Pool){NEW(Worker, workers), NEW(ChannelWatch, workers), workers};
    FOR_EACH (Worker, worker, pool->workers, workers) {
        worker->memory = shared_memory_new(sizeof(Shared));
        worker->shared = worker->memory.data;
    }
    return pool;
}

/* Makes the cases of its task fit to be read here. */
static void adopt_cases(Worker *worker)
{
    Block *block = &worker->shared->task.block;
    draw_names_adopt(&worker->names, &block->trials[0].record);
    for (int i = 0; worker->shared->task.kind == TASK_BLOCK && i < block->worst.count; i++)
        draw_names_adopt(&worker->names, &block->worst.cases[i]);
}

static ChildEnd stop_worker(Worker *worker, double grace_s)
{
    ChildEnd end = child_stop(&worker->child, grace_s);
    if (worker->busy)
        adopt_cases(worker);
    draw_names_free(&worker->names);
    worker->known_count = 0;
    return end;
}

void pool_free(Pool *pool)
{
    FOR_EACH (Worker, worker, pool->workers, pool->count) {
        stop_worker(worker, worker->busy ? 0 : EXIT_GRACE_S);
        shared_memory_free(&worker->memory);
        free((void *)worker->known);
    }
    name_store_free(&pool->names);
    for (size_t i = 0; i < pool->trouble_count; i++)
        free(pool->troubles[i].cause);
    free(pool->troubles);
    free(pool->workers);
    free(pool->watches);
    free(pool);
}

Task *pool_take(Pool *pool, const Check *check, TaskKind kind)
{
    for (int i = 0; i < pool->count; i++) {
        if (pool->workers[i].busy)
            continue;
        Task *task = &pool->workers[i].shared->task;
        task->kind = kind;
        task->check = check;
        task->timeout_s = check->timeout_s;
        task->is_lost = task->explain = task->illustrate = task->is_retake = false;
        return task;
    }
    return NULL;
}

static bool start_worker(Worker *worker, Error *error)
{
    const CheckSource *source = worker->shared->task.check->source;
    Text brief = {0};
    PACK(&brief, worker->memory.key);
    source->pack_setup(source->owner, &brief);
    worker->shared->has_begun = false;
    bool started = spawn_worker(&worker->child, source->role, &brief, error);
    text_free(&brief);
    return started;
}

/* Numbers the task's check as the worker does, and packs it if the worker does not know it yet. */
static void name_check(Worker *worker, Text *packed)
{
    const Check *check = worker->shared->task.check;
    size_t number = 0;
    while (number < worker->known_count && worker->known[number] != check)
        number++;
    worker->shared->check_number = number;
    if (number < worker->known_count)
        return;
    *APPEND(worker->known, worker->known_count) = check;
    check->source->pack_check(check->source->owner, check, packed);
    PACK(packed, check->property.limit);
    PACK(packed, check->property.is_measure);
}

const char *pool_trouble(const Pool *pool, const Check *check)
{
    for (size_t i = 0; i < pool->trouble_count; i++)
        if (pool->troubles[i].check == check)
            return pool->troubles[i].cause;
    return NULL;
}

static void lose_task(Pool *pool, Task *task, const char *what, const char *cause)
{
    task->is_lost = true;
    if (!pool_trouble(pool, task->check))
        *APPEND(pool->troubles, pool->trouble_count) =
            (Trouble){task->check, text_format("%s%s", what, cause)};
}

static void dispatch(Pool *pool, Worker *worker)
{
    Error error;
    worker->busy = true;
    if (!worker->child.pid && !start_worker(worker, &error)) {
        lose_task(pool, &worker->shared->task, "", error.message);
        return;
    }
    Text message = {0};
    name_check(worker, &message);
    worker->watchdog = watchdog_begin(&worker->child);
    /* Making a check may mean reading a body. */
    worker->shared->preparing = message.length > 0;
    /* If the worker has died, the closed channel shows in pool_wait. */
    channel_send(worker->child.channel, &message);
    text_free(&message);
}

static bool needs_new_process(const Worker *worker, const Check *check, bool fresh)
{
    const Check *last = worker->prepared;
    /* Our own code keeps nothing from case to case, and a new worker reads its body again. */
    if (fresh && (last || check->prepare || check->crash_fails))
        return true;
    /* No body is read where a library has run, which may have changed the folder or the locale. */
    return last && ((last->crash_fails && check->body && check->body != last->body) ||
                    (check->prepare && last->resident != check->resident));
}

void pool_start(Pool *pool, Task *task, bool fresh)
{
    Worker *worker = pool->workers;
    while (&worker->shared->task != task)
        worker++;
    assert(!worker->busy);
    const Check *check = task->check;
    if (needs_new_process(worker, check, fresh)) {
        stop_worker(worker, EXIT_GRACE_S);
        worker->prepared = NULL;
    }
    if (check->prepare)
        worker->prepared = check;
    dispatch(pool, worker);
}

bool pool_is_busy(const Pool *pool)
{
    for (int i = 0; i < pool->count; i++)
        if (pool->workers[i].busy)
            return true;
    return false;
}

/* Blames the case that was under way. Gives whether the task has more to do. */
static bool blame_case(Task *task, CaseStatus status, const ChildEnd *end)
{
    Block *block = &task->block;
    if (task->kind == TASK_BLOCK) {
        if (block->running > 1 && status == CASE_BROKE) {
            block->one_by_one = true;
            return true;
        }
        if (block_is_over(block))
            block->done -= block->done == block->count;
        if (!block->running)
            trial_begin(block->trials, block->first + block->done, 0, (Random){0});
    }
    Case *record = &block->trials[0].record;
    record->status = status;
    record->value = NAN;
    record->warned = false;
    if (status == CASE_HUNG)
        text_put(record->message, sizeof record->message,
                 "hung: no answer within %g s (--timeout sets it)", task->timeout_s);
    else
        text_put(record->message, sizeof record->message, "crashed: the process %s", end->text);
    if (task->kind == TASK_CASE)
        return false;
    block->running = 0;
    block_record(block, record, block->trials[0].source == SOURCE_VALUES);
    return !block_is_over(block);
}

static bool has_timed_out(const Worker *worker)
{
    const Task *task = &worker->shared->task;
    double allowed_s = worker->shared->preparing
                           ? PREPARE_TIMEOUT_S
                           : task->timeout_s + (task->explain ? EXPLAIN_EXTRA_S : 0);
    return task->timeout_s > 0 && worker->watchdog.spent_s > allowed_s &&
           worker->shared->heartbeat == worker->heartbeat;
}

/* Each gives whether the worker's task has ended. This one takes the message. */
static bool read_message(Pool *pool, Worker *worker, Text *message, Explanation *explanation)
{
    int kind = message->length ? message->data[--message->length] : 0;
    if (kind == MESSAGE_NAME)
        draw_names_hear(&worker->names, message, &pool->names);
    if (kind == MESSAGE_END_OF_TASK)
        adopt_cases(worker);
    if (kind == MESSAGE_END_OF_TASK && explanation)
        explanation_unpack(message, explanation);
    text_free(message);
    return kind == MESSAGE_END_OF_TASK;
}

static bool hear_worker(Pool *pool, Worker *worker, Explanation *explanation)
{
    Task *task = &worker->shared->task;
    Text message;
    if (channel_take(worker->child.channel, &message))
        return read_message(pool, worker, &message, explanation);
    ChildEnd end = stop_worker(worker, 1);
    if (end.is_trouble || !task->check->crash_fails || !worker->shared->has_begun) {
        lose_task(pool, task, end.is_trouble ? "its worker " : "rigproof crashed: its worker ",
                  end.text);
        return true;
    }
    if (!blame_case(task, CASE_BROKE, &end))
        return true;
    dispatch(pool, worker);
    return task->is_lost;
}

static bool watch_worker(Pool *pool, Worker *worker)
{
    uint64_t heartbeat = worker->shared->heartbeat;
    if (heartbeat != worker->heartbeat)
        worker->watchdog = watchdog_begin(&worker->child);
    worker->heartbeat = heartbeat;
    watchdog_update(&worker->watchdog);
    bool is_halted = watchdog_is_halted(&worker->watchdog);
    if (!is_halted && !has_timed_out(worker))
        return false;
    ChildEnd end = stop_worker(worker, 0);
    Task *task = &worker->shared->task;
    if (is_halted)
        lose_task(pool, task, "its worker ", WATCHDOG_HALTED_CAUSE);
    else
        blame_case(task, CASE_HUNG, &end);
    return true;
}

Task *pool_wait(Pool *pool, Explanation *explanation)
{
    assert(pool_is_busy(pool));
    for (;;) {
        double wait_s = WATCH_INTERVAL_S;
        for (int i = 0; i < pool->count; i++) {
            const Worker *worker = &pool->workers[i];
            bool is_running = worker->busy && worker->child.pid;
            pool->watches[i].channel = is_running ? worker->child.channel : NO_CHANNEL;
            /* A worker that could not be started has nothing to wait for. */
            if (worker->busy && !is_running)
                wait_s = 0;
        }
        channels_wait(pool->watches, (size_t)pool->count, wait_s);
        for (int i = 0; i < pool->count; i++) {
            Worker *worker = &pool->workers[i];
            if (!worker->busy)
                continue;
            if (!worker->child.pid ||
                (pool->watches[i].is_ready ? hear_worker(pool, worker, explanation)
                                           : watch_worker(pool, worker))) {
                worker->busy = false;
                return &worker->shared->task;
            }
        }
    }
}

Task *pool_take_case(Pool *pool, const Check *check, const Case *values, const cJSON *stored)
{
    Task *task = pool_take(pool, check, TASK_CASE);
    if (!task)
        return NULL;
    Trial *trial = task->block.trials;
    trial_begin(trial, values ? values->number : -1, check_case_limit(check), (Random){0});
    if (values) {
        trial_use_values(trial, values);
        return task;
    }
    trial->source = SOURCE_STORED;
    char *text = json_print(stored, JSON_COMPACT);
    text_put(task->stored, sizeof task->stored, "%s", text);
    free(text);
    return task;
}

void task_explain(Task *task, bool with_pictures)
{
    task->explain = true;
    task->illustrate = with_pictures;
    if (with_pictures && task->timeout_s > 0)
        task->timeout_s += DRAWING_EXTRA_S;
}

const Case *task_case(const Task *task)
{
    return &task->block.trials[0].record;
}
