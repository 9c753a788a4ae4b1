/* Workers: this program started again, with a hidden argument that names a role. A worker inherits
 * no memory, so it is told over its channel all that it needs. Its stdout is its stderr. */
#pragma once

#include "base/pack.h"
#include "os/process.h"

typedef struct WorkerRole {
    const char *name;
    /* The brief lasts until this returns, and then the worker exits. */
    void (*serve)(Channel channel, Unpacker *brief);
} WorkerRole;

/* Waits until the worker runs, and hands it the brief. Failing is trouble. */
bool spawn_worker(Child *child, const WorkerRole *role, const Text *brief, Error *error);
/* A program that may spawn workers begins with this, which returns unless it is one of them.
 * `roles` ends in NULL. */
void spawn_serve_if_worker(int argc, char **argv, const WorkerRole *const *roles);
