/* What spawn.c and each platform's process.c supply to one another. */
#pragma once

#include "os/spawn.h"

#define SPAWN_FLAG "--worker"

/* Runs `PROGRAM --worker ROLE KEY TICKET`, and fills in all of the child but its `trouble`. */
bool spawn_self(Child *child, const char *role, const char *key, Error *error);
/* In the worker: gives the channel that the ticket stands for. */
Channel spawn_arrive(const char *ticket);
/* Those that the platform needs for itself. Ends in NULL. */
extern const WorkerRole *const platform_roles[];

/* The last step of child_stop: a cause that the worker gave overrules how it ended. */
void spawn_conclude(Child *child, ChildEnd *end);
