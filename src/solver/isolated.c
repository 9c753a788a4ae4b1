#include "solver/isolated.h"

#include <assert.h>

#include "base/memory.h"
#include "os/watchdog.h"

/* The first answer includes the start, which may take two. */
enum { FIRST_ANSWER_TIMEOUTS = 3 };
static const double EXIT_GRACE_S = 2;

typedef struct Isolation {
    Subject *inner;
    double timeout_s;
    bool is_in_worker;
    Child child;
    bool is_broken; /* then nothing more is asked, since each hang costs a timeout */
    Error cause;
} Isolation;

typedef struct Reply {
    bool answered;
    ReachAnswer answer;
    Error error;
} Reply;

static void serve(Channel channel, Unpacker *brief)
{
    Subject *inner = subject_unpack(brief);
    inner->driver->prepare(inner);
    for (ReachRequest request; channel_read(channel, &request, sizeof request);) {
        Reply reply = {0};
        reply.answered =
            subject_ask(inner, &reach_operation, &request, &reply.answer, &reply.error);
        channel_write(channel, &reply, sizeof reply);
    }
}

const WorkerRole isolated_role = {"reach", serve};

static bool start(Isolation *isolation, Error *error)
{
    Text brief = {0};
    subject_pack(isolation->inner, &brief);
    bool started = spawn_worker(&isolation->child, &isolated_role, &brief, error);
    text_free(&brief);
    return started;
}

static bool exchange(Isolation *isolation, const ReachRequest *request, ReachAnswer *answer,
                     Error *error)
{
    Child *child = &isolation->child;
    bool is_first = !child->pid;
    if (is_first && !start(isolation, error))
        return false;
    Reply reply;
    Watchdog watchdog = watchdog_begin(child);
    if (!channel_write(child->channel, request, sizeof *request) ||
        !watchdog_await(&watchdog, child->channel,
                        (is_first ? FIRST_ANSWER_TIMEOUTS : 1) * isolation->timeout_s) ||
        !channel_read(child->channel, &reply, sizeof reply))
        return error_set(error, "it crashed or hung");
    *answer = reply.answer;
    *error = reply.error;
    return reply.answered;
}

static bool isolated_ask(Subject *subject, const Operation *operation, const void *request,
                         void *answer, Error *error)
{
    Isolation *isolation = subject->state;
    if (isolation->is_in_worker)
        return subject_ask(isolation->inner, operation, request, answer, error);
    assert(operation == &reach_operation && !((const ReachRequest *)request)->start);
    if (!isolation->is_broken && exchange(isolation, request, answer, &isolation->cause))
        return true;
    isolation->is_broken = true;
    child_stop(&isolation->child, 0);
    *error = isolation->cause;
    return false;
}

static void isolated_prepare(Subject *subject)
{
    Isolation *isolation = subject->state;
    isolation->is_in_worker = true;
    isolation->inner->driver->prepare(isolation->inner);
}

static const char *isolated_stderr_log(const Subject *subject)
{
    const Subject *inner = ((const Isolation *)subject->state)->inner;
    return inner->driver->stderr_log ? inner->driver->stderr_log(inner) : "";
}

void subject_isolated_stop(Subject *subject)
{
    child_stop(&((Isolation *)subject->state)->child, EXIT_GRACE_S);
}

static void isolated_close(Subject *subject)
{
    subject_isolated_stop(subject);
    free(subject->state);
}

Subject *subject_open_isolated(Subject *inner, double timeout_s)
{
    static const SubjectDriver driver = {isolated_ask, .prepare = isolated_prepare,
                                         .stderr_log = isolated_stderr_log,
                                         .close = isolated_close};
    Isolation *isolation = NEW(Isolation, 1);
    *isolation = (Isolation){inner, timeout_s};
    Subject *subject = memory_copy(inner, 1, sizeof *inner);
    subject->driver = &driver;
    subject->state = isolation;
    return subject;
}
