#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/trouble.h"
#include "os/spawn_parts.h"
#include "os/watchdog.h"

enum { ARG_FLAG = 1, ARG_ROLE, ARG_KEY, ARG_TICKET, ARG_COUNT };

static Error *trouble_for_parent;

static void tell_parent(const char *cause)
{
    error_write(trouble_for_parent, "%s", cause);
}

void spawn_conclude(Child *child, ChildEnd *end)
{
    const Error *trouble = child->trouble.data;
    if (trouble && trouble->message[0]) {
        end->is_trouble = true;
        text_put(end->text, sizeof end->text, "gave up: %.200s", trouble->message);
    }
    shared_memory_free(&child->trouble);
    *child = (Child){0};
}

static bool start(Child *child, const WorkerRole *role, const Text *brief, Error *error)
{
    SharedMemory trouble = shared_memory_new(sizeof(Error));
    char key[24], arrived;
    text_put(key, sizeof key, "%" PRIu64, trouble.key);
    if (!spawn_self(child, role->name, key, error)) {
        shared_memory_free(&trouble);
        return false;
    }
    child->trouble = trouble;
    /* Neither the time that starting takes nor its failure may be put down to a user's code. */
    Watchdog watchdog = watchdog_begin(child);
    bool is_heard = watchdog_await(&watchdog, child->channel, INFINITY);
    if (is_heard && channel_read(child->channel, &arrived, 1) &&
        channel_send(child->channel, brief))
        return true;
    ChildEnd end = child_stop(child, is_heard ? 1 : 0);
    bool has_crashed = is_heard && !end.is_trouble && end.status == 0;
    return error_set(error, "%s: a new worker %s",
                     has_crashed ? "rigproof crashed" : "cannot start a process",
                     is_heard ? end.text : WATCHDOG_HALTED_CAUSE);
}

bool spawn_worker(Child *child, const WorkerRole *role, const Text *brief, Error *error)
{
    if (start(child, role, brief, error))
        return true;
    error->kind = ERROR_TROUBLE;
    return false;
}

static const WorkerRole *role_named(const WorkerRole *const *roles, const char *name)
{
    while (*roles && !text_equal((*roles)->name, name))
        roles++;
    return *roles;
}

void spawn_serve_if_worker(int argc, char **argv, const WorkerRole *const *roles)
{
    if (argc != ARG_COUNT || !text_equal(argv[ARG_FLAG], SPAWN_FLAG))
        return;
    const WorkerRole *role = role_named(roles, argv[ARG_ROLE]);
    role = role ? role : role_named(platform_roles, argv[ARG_ROLE]);
    if (!role)
        return;
    Channel channel = spawn_arrive(argv[ARG_TICKET]);
    trouble_for_parent = shared_memory_open(strtoull(argv[ARG_KEY], NULL, 10)).data;
    trouble_tell_by(tell_parent);
    static Text brief;
    if (channel_write(channel, "", 1) && channel_take(channel, &brief)) {
        Unpacker from = unpacker_of(&brief);
        role->serve(channel, &from);
    }
    _Exit(0);
}
