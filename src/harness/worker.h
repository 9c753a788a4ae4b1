/* What a worker process shares with the pool.
 *
 * Its brief is the key of that memory, and the source's setup. Each message then has it run the
 * shared task: an empty one, or first a check to add to those that it knows, with its limit. It
 * ends a task with the packed explanation; see draw_names.h for what it sends before. */
#pragma once

#include <stdatomic.h>

#include "harness/pool.h"

typedef struct Shared {
    Task task;
    size_t check_number; /* among those that the worker knows */
    _Atomic uint64_t heartbeat;
    _Atomic bool preparing;
    _Atomic bool has_begun; /* until then it has run no code but ours */
} Shared;
