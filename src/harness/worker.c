#include "harness/worker.h"

#include <stdlib.h>
#include <string.h>

#include "os/channel.h"

static void beat(Shared *shared)
{
    uint64_t count = atomic_load_explicit(&shared->heartbeat, memory_order_relaxed);
    atomic_store_explicit(&shared->heartbeat, count + 1, memory_order_relaxed);
}

static void prepare(Shared *shared)
{
    const Check *check = shared->task.check;
    if (check->prepare) {
        shared->preparing = true;
        check->prepare(check);
        beat(shared);
        shared->preparing = false;
    }
}

static void run_block(Shared *shared)
{
    Block *block = &shared->task.block;
    for (int prepared_at_break = -1; !block_is_over(block); beat(shared)) {
        if (prepared_at_break != block->breaks)
            prepare(shared);
        prepared_at_break = block->breaks;
        block_step(block, shared->task.check);
    }
}

static void run_trial(const Task *task, Trial *trial, Text *explanation)
{
    trial->explanation = task->explain ? explanation : NULL;
    trial->illustrates = task->illustrate;
    task->check->run(task->check, trial);
    trial_end(trial);
}

static void run_case(Shared *shared, Text *explanation)
{
    Task *task = &shared->task;
    Trial *trial = task->block.trials;
    Error ignored;
    cJSON *stored = NULL;
    if (trial->source == SOURCE_STORED)
        trial->stored = stored = json_parse(task->stored, strlen(task->stored), &ignored);
    trial->may_leave_range = true;
    prepare(shared);
    run_trial(task, trial, explanation);
    /* Nothing is claimed beyond the ranges, so only the nearest pose within them can fail. */
    if (trial->left_range && case_failed(&trial->record)) {
        text_free(explanation);
        trial_begin(trial, trial->record.number, trial->limit, trial->random);
        trial->source = SOURCE_STORED;
        run_trial(task, trial, explanation);
    }
    cJSON_Delete(stored);
}

void worker_serve(Shared *shared, Channel channel)
{
    for (char go; channel_read(channel, &go, 1);) {
        Text explanation = {0};
        const Task *task = &shared->task;
        if (task->kind == TASK_BLOCK)
            run_block(shared);
        else if (task->kind == TASK_PART)
            task->check->run_part(task->check, task->fixed_case, task->part);
        else
            run_case(shared, &explanation);
        bool sent = channel_write(channel, &explanation.length, sizeof explanation.length) &&
                    channel_write(channel, explanation.data, explanation.length);
        text_free(&explanation);
        if (!sent)
            break;
    }
    exit(0);
}
