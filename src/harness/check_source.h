/* How a check gets to a worker, which inherits nothing: whoever made it packs what it takes to make
 * it again. */
#pragma once

#include "harness/property.h"
#include "os/spawn.h"

typedef struct CheckSource {
    const WorkerRole *role; /* it calls worker_serve */
    const void *owner;
    /* What all its checks need, once for each worker; and then each check, as its turn comes. */
    void (*pack_setup)(const void *owner, Text *packed);
    void (*pack_check)(const void *owner, const Check *check, Text *packed);
} CheckSource;

/* The other side. What is packed lasts as long as the worker, and so must what these make. If they
 * cannot make the very same check, they end in trouble_end. */
typedef struct CheckMaker {
    void *(*unpack_setup)(Unpacker *from);
    Check (*unpack_check)(void *setup, Unpacker *from);
} CheckMaker;

/* Runs the pool's tasks until the channel closes, and exits. */
_Noreturn void worker_serve(Channel channel, Unpacker *brief, const CheckMaker *maker);
