#include "harness/worker.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "harness/check_source.h"
#include "harness/draw_names.h"

static void beat(Shared *shared)
{
    uint64_t count = atomic_load_explicit(&shared->heartbeat, memory_order_relaxed);
    atomic_store_explicit(&shared->heartbeat, count + 1, memory_order_relaxed);
}

static void prepare(Shared *shared, const Check *check)
{
    if (check->prepare) {
        shared->preparing = true;
        check->prepare(check);
        beat(shared);
        shared->preparing = false;
    }
}

static void run_block(Shared *shared, const Check *check)
{
    Block *block = &shared->task.block;
    for (int prepared_at_break = -1; !block_is_over(block); beat(shared)) {
        if (prepared_at_break != block->breaks)
            prepare(shared, check);
        prepared_at_break = block->breaks;
        block_step(block, check);
    }
}

static void run_trial(const Task *task, const Check *check, Trial *trial, Text *explanation)
{
    trial->explanation = task->explain ? explanation : NULL;
    trial->illustrates = task->illustrate;
    trial->is_retake = task->is_retake;
    check->run(check, trial);
    trial_end(trial);
}

static void run_case(Shared *shared, const Check *check, Text *explanation)
{
    Task *task = &shared->task;
    Trial *trial = task->block.trials;
    Error ignored;
    cJSON *stored = NULL;
    if (trial->source == SOURCE_STORED)
        trial->stored = stored = json_parse(task->stored, strlen(task->stored), &ignored);
    trial->may_leave_range = true;
    prepare(shared, check);
    run_trial(task, check, trial, explanation);
    /* Nothing is claimed beyond the ranges, so only the nearest pose within them can fail. */
    if (trial->left_range && case_failed(&trial->record)) {
        text_free(explanation);
        trial_begin(trial, trial->record.number, trial->limit, trial->random);
        trial->source = SOURCE_STORED;
        run_trial(task, check, trial, explanation);
    }
    cJSON_Delete(stored);
}

static bool run_task(Shared *shared, const Check *check, Channel channel)
{
    Text reply = {0};
    const Task *task = &shared->task;
    if (task->kind == TASK_BLOCK)
        run_block(shared, check);
    else if (task->kind == TASK_PART)
        check->run_part(check, task->fixed_case, task->part);
    else
        run_case(shared, check, &reply);
    text_add_bytes(&reply, &(char){MESSAGE_END_OF_TASK}, 1);
    bool sent = channel_send(channel, &reply);
    text_free(&reply);
    return sent;
}

typedef struct Known {
    Text packed;
    Check check;
} Known;

static Known learn(const CheckMaker *maker, void *setup, Text packed)
{
    Unpacker from = unpacker_of(&packed);
    Check check = maker->unpack_check(setup, &from);
    UNPACK(&from, check.property.limit);
    UNPACK(&from, check.property.is_measure);
    return (Known){packed, check};
}

void worker_serve(Channel channel, Unpacker *brief, const CheckMaker *maker)
{
    /* Static, since they are held until the end, and that is no leak. */
    static DrawNames names;
    static Known *known;
    static void *volatile setup;
    size_t known_count = 0;
    uint64_t key;
    UNPACK(brief, key);
    Shared *shared = shared_memory_open(key).data;
    names.pool = channel;
    FOR_EACH (Trial, trial, shared->task.block.trials, TRIAL_MAX_BATCH)
        trial->names = &names;
    setup = maker->unpack_setup(brief);
    for (Text message; channel_take(channel, &message);) {
        if (message.length)
            *APPEND(known, known_count) = learn(maker, setup, message);
        else
            text_free(&message);
        beat(shared);
        shared->preparing = false;
        shared->has_begun = true;
        assert(shared->check_number < known_count);
        if (!run_task(shared, &known[shared->check_number].check, channel))
            break;
    }
    exit(0);
}
