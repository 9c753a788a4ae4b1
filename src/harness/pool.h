/* Worker processes that run cases, so that a crash or a hang costs one case and not the run.
 * Workers are spawned on demand, and get their checks as check_source.h says. */
#pragma once

#include "harness/block.h"
#include "harness/explanation.h"

typedef enum TaskKind { TASK_BLOCK, TASK_CASE, TASK_PART } TaskKind;

/* Lives in memory shared with one worker. */
typedef struct Task {
    TaskKind kind;
    const Check *check;   /* the pool's; the worker has its own */
    void *owner;          /* for the caller */
    double timeout_s;     /* 0 for none */
    bool is_lost;         /* to trouble; it then holds no case, and pool_trouble says why */
    Block block;          /* a TASK_CASE runs block.trials[0] alone */
    int fixed_case, part; /* of a TASK_PART */
    bool explain, illustrate, is_retake;
    char stored[1 << 17]; /* the JSON input of a trial whose source is SOURCE_STORED */
} Task;

typedef struct Pool Pool;

Pool *pool_new(int workers);
/* Ends the workers and everything that they started. */
void pool_free(Pool *pool);

/* An idle worker's task, to fill and start; NULL when all are busy. */
Task *pool_take(Pool *pool, const Check *check, TaskKind kind);
/* The same for a TASK_CASE that repeats the draws of `values`, or else the `stored` input. */
Task *pool_take_case(Pool *pool, const Check *check, const Case *values, const cJSON *stored);
/* With `fresh`, in a process in which no user's code has run before. */
void pool_start(Pool *pool, Task *task, bool fresh);
bool pool_is_busy(const Pool *pool);
/* Waits for a task to end, and gives it. A case in which a solver took its worker down is
 * recorded as broken or hung. `explanation` may be NULL. */
Task *pool_wait(Pool *pool, Explanation *explanation);
/* Why a task of that check was lost, or NULL if none was. */
const char *pool_trouble(const Pool *pool, const Check *check);

/* Has a TASK_CASE explain itself, and gives it the time to draw any pictures. */
void task_explain(Task *task, bool with_pictures);
const Case *task_case(const Task *task);
