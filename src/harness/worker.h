/* The inside of a worker process, and what it shares with the pool. */
#pragma once

#include <stdatomic.h>

#include "harness/pool.h"
#include "os/channel.h"

typedef struct Shared {
    Task task;
    _Atomic uint64_t heartbeat;
    _Atomic bool preparing;
} Shared;

/* Runs the shared task for each byte read from `channel`, and answers with the length and bytes
 * of its packed explanation. Exits when the channel closes. */
_Noreturn void worker_serve(Shared *shared, Channel channel);
