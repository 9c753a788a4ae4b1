/* A solver that speaks the protocol on its stdin and stdout as a subject. */
#include <ctype.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/trouble.h"
#include "os/shell_job.h"
#include "os/watchdog.h"
#include "solver/protocol.h"
#include "solver/stderr_log.h"
#include "solver/wire.h"

enum { MAX_ANSWER_BYTES = 1 << 20, START_TIMEOUTS = 2 };
/* Time to flush and exit once its input has ended, short enough to pay at every restart. */
static const double EXIT_GRACE_S = 0.25;
/* A log is held no longer than this, so that it is seen if the case hangs. */
static const double LONGEST_HOLD_S = 0.5;
/* In a worker the harness ends a case that hangs, and knows it for a hang. It must come first. */
static const double BACKSTOP_EXTRA_S = 10;

/* Shared by all workers, so that a solver which has stopped starting is waited for only once. */
typedef struct Restarts {
    atomic_bool claimed, failed;
    Error cause;
} Restarts;

typedef struct Process {
    Remote remote;
    char *command, *folder;
    ArmRig rig; /* the user's, as sent in each hello */
    double timeout_s, allowed_s;
    ShellJob job;
    Text received;
    StderrLog log;
    bool asked_before, log_ended;
    SharedMemory restarts;
} Process;

static size_t blanks_at(const Text *text, size_t from)
{
    while (from < text->length && isspace((unsigned char)text->data[from]))
        from++;
    return from;
}

static ChildEnd stop_job(Process *process, double grace_s)
{
    if (!process->job.child.pid)
        return (ChildEnd){0};
    ChildEnd end = shell_job_stop(&process->job, grace_s);
    stderr_log_read(&process->log, process->job.log);
    channel_close(process->job.log);
    process->asked_before = process->log_ended = false;
    return end;
}

/* A line that nobody asked for would be taken for the next answer, and shift all later ones. */
static bool expect_no_more(const Process *process, size_t from, Line answer, Error *error)
{
    const Text *received = &process->received;
    from = blanks_at(received, from);
    if (from == received->length)
        return true;
    error_write(error, "it wrote more lines than it was asked for: ");
    if (answer.length)
        error_append(error, "'%s' and then ", wire_excerpt(answer.text, answer.length).text);
    return error_add(error,
                     "'%s'; write one JSON line on stdout for each request, and logs on stderr",
                     wire_excerpt(received->data + from, received->length - from).text);
}

static bool explain_end(Process *process, Error *error)
{
    ChildEnd end = stop_job(process, 4 * EXIT_GRACE_S);
    if (end.is_trouble)
        trouble_end("the solver's process %s", end.text);
    stderr_log_keep(&process->log);
    const char *fix = "it must answer each line until its input ends";
    const char *cause = stderr_log_cause(&process->log);
    if (end.could_not_run)
        fix = "the shell could not run it, so check the command's path and permissions";
    error_write(error, "the process %s without answering", end.text);
    if (blanks_at(&process->received, 0) < process->received.length)
        error_append(error, ", after the unfinished line '%s'",
                     wire_excerpt(process->received.data, process->received.length).text);
    if (*cause)
        error_append(error, ", saying '%s'", wire_excerpt(cause, strlen(cause)).text);
    return error_add(error, "; %s", fix);
}

static bool explain_silence(const Process *process, bool sent, Error *error)
{
    const Text *received = &process->received;
    if (!sent)
        return error_set(error, "it did not read its request within %g s; read lines from stdin",
                         process->allowed_s);
    if (blanks_at(received, 0) < received->length)
        return error_set(error,
                         "it hung: the line '%s' did not end within %g s; end each answer with a "
                         "newline",
                         wire_excerpt(received->data, received->length).text, process->allowed_s);
    return error_set(error,
                     "it hung: no answer within %g s; read a line from stdin, write one line and "
                     "flush stdout, or raise --timeout if it is slow to start",
                     process->allowed_s);
}

static bool find_line(const Text *received, Line *line)
{
    size_t start = blanks_at(received, 0);
    const char *text = text_string(received) + start;
    const char *newline = memchr(text, '\n', received->length - start);
    *line = (Line){text, newline ? (size_t)(newline - text) : 0};
    return newline;
}

static bool send_and_receive(Process *process, Line *answer, Error *error)
{
    const Text *request = &process->remote.request;
    Text *received = &process->received;
    received->length = process->log.kept.length = 0;
    /* What a new process writes is its answer to the hello, whichever of us got to run first. */
    if (process->asked_before)
        channel_receive(process->job.output, received);
    process->asked_before = true;
    if (!expect_no_more(process, 0, (Line){0}, error))
        return false;
    size_t sent = 0;
    Watchdog watchdog = watchdog_begin(&process->job.child);
    for (double held_s = 0; sent < request->length || !find_line(received, answer);) {
        if (received->length > MAX_ANSWER_BYTES)
            return error_set(error,
                             "it flooded its output with over 1 MiB and no answer, starting '%s'; "
                             "write one JSON line for each request, and logs on stderr",
                             wire_excerpt(received->data, received->length).text);
        if (watchdog_is_halted(&watchdog))
            trouble_end("the solver's process " WATCHDOG_HALTED_CAUSE);
        if (watchdog.spent_s > process->allowed_s)
            return explain_silence(process, sent == request->length, error);
        sent += channel_offer(process->job.input, request->data + sent, request->length - sent);
        ChannelWatch ends[] = {{process->job.output},
                               {process->log_ended ? NO_CHANNEL : process->job.log},
                               {process->job.input, .is_for_writing = true}};
        double before_s = watchdog.spent_s;
        channels_wait(ends, sent < request->length ? 3 : 2, WATCHDOG_SLICE_S);
        watchdog_update(&watchdog);
        held_s = process->log.held.length ? held_s + watchdog.spent_s - before_s : 0;
        if (held_s > fmin(LONGEST_HOLD_S, process->timeout_s / 2))
            stderr_log_pass_on(&process->log);
        if (ends[1].is_ready)
            process->log_ended = !stderr_log_read(&process->log, process->job.log);
        if (ends[0].is_ready && channel_receive(process->job.output, received) == 0)
            return explain_end(process, error);
    }
    return expect_no_more(process, (size_t)(answer->text - received->data) + answer->length,
                          *answer, error);
}

static void stop(Remote *remote)
{
    stop_job((Process *)remote, 0);
}

static void settle(Remote *remote, bool answered)
{
    StderrLog *log = &((Process *)remote)->log;
    if (answered)
        stderr_log_pass_on(log);
    else
        stderr_log_keep(log);
}

static const char *stderr_log(const Subject *subject)
{
    return stderr_log_quote(&((Process *)subject->state)->log);
}

static bool exchange(Remote *remote, Error *error)
{
    Process *process = (Process *)remote;
    const Restarts *restarts = process->restarts.data;
    if (!process->job.child.pid)
        return restarts->failed
                   ? error_set(error,
                               "another copy of it, started for a worker, failed at the "
                               "hello: %s",
                               restarts->cause.message)
                   : error_set(error, "it broke down earlier in this case");
    if (send_and_receive(process, &remote->answer, error))
        return true;
    stop(remote);
    return false;
}

/* Fills in `subject` from the answer. */
static bool exchange_hello(Process *process, Subject *subject, Hello *hello, Error *error)
{
    process->allowed_s = START_TIMEOUTS * process->timeout_s;
    protocol_write_hello(&process->remote.request, &process->rig);
    cJSON *answer = remote_exchange(&process->remote, error);
    if (!answer)
        return false;
    bool ok = protocol_read_hello(answer, subject, hello, error);
    if (!ok && !json_get(answer, "ops"))
        error_write(error,
                    "the line '%s' is no hello; answer {\"name\":...,\"ops\":[\"reach\"]} "
                    "first, and write logs on stderr",
                    wire_excerpt(process->received.data, process->received.length).text);
    cJSON_Delete(answer);
    return ok;
}

static void prepare(Subject *subject)
{
    Process *process = subject->state;
    Restarts *restarts = process->restarts.data;
    if (process->job.child.pid || restarts->failed)
        return;
    Subject again = {.rig = process->rig};
    Hello hello;
    Error error;
    if (!shell_job_start(&process->job, process->command, process->folder, &error))
        trouble_end("%s", error.message);
    if (!exchange_hello(process, &again, &hello, &error)) {
        stop(&process->remote);
        if (!atomic_exchange(&restarts->claimed, true)) {
            restarts->cause = error;
            restarts->failed = true;
        }
    }
    process->allowed_s = process->timeout_s + BACKSTOP_EXTRA_S;
}

/* Asks for one position, and then one orientation, to see which fields come back. */
static bool sample_reports(Process *process, Subject *subject, Error *error)
{
    unsigned seen = 0;
    for (int oriented = 0; oriented < 2; oriented++) {
        if (oriented && !((seen & SUBJECT_FRAMES) && (subject->abilities & SUBJECT_ORIENTATION)))
            break;
        ReachRequest request = protocol_sample_reach(subject, 0, 0, oriented);
        protocol_write_request(&process->remote.request, subject, &reach_operation, &request);
        cJSON *answer = remote_exchange(&process->remote, error);
        if (!answer)
            return false;
        seen |= protocol_reports_in(answer);
        cJSON_Delete(answer);
    }
    return protocol_settle_reports(subject, seen, error);
}

static bool read_declaration(Process *process, Subject *subject, Error *error)
{
    Hello hello;
    if (!exchange_hello(process, subject, &hello, error))
        return error_at(error, "at the hello");
    subject->abilities |= hello.live_abilities;
    return hello.lists_reports || !(subject->abilities & SUBJECT_REACH) ||
           sample_reports(process, subject, error) || error_at(error, "at the first reach");
}

/* A process that is restarted gets a hello with the same rig. */
static bool take_rig(Subject *subject, Error *error)
{
    Process *process = subject->state;
    process->rig = subject->rig;
    protocol_write_hello(&process->remote.request, &process->rig);
    cJSON *answer = remote_exchange(&process->remote, error);
    bool answered = answer != NULL;
    cJSON_Delete(answer);
    return answered;
}

static void close_process(Subject *subject)
{
    Process *process = subject->state;
    stop_job(process, EXIT_GRACE_S);
    stderr_log_close(&process->log);
    shared_memory_free(&process->restarts);
    text_free(&process->remote.request);
    text_free(&process->received);
    free(process->command);
    free(process->folder);
    free(process);
}

static Process *process_new(const char *command, const char *folder)
{
    Process *process = NEW(Process, 1);
    *process = (Process){{exchange, stop, settle}, text_copy(command), text_copy(folder)};
    return process;
}

static void pack_process(const Subject *subject, Text *packed)
{
    const Process *process = subject->state;
    pack_string(packed, process->command);
    pack_string(packed, process->folder);
    PACK(packed, process->rig);
    PACK(packed, process->timeout_s);
    PACK(packed, process->remote.unseen);
    PACK(packed, process->restarts.key);
    stderr_log_pack(&process->log, packed);
}

static void unpack_process(Subject *subject, Unpacker *from)
{
    const char *command = unpack_string(from);
    Process *process = subject->state = process_new(command, unpack_string(from));
    uint64_t key;
    UNPACK(from, process->rig);
    UNPACK(from, process->timeout_s);
    UNPACK(from, process->remote.unseen);
    UNPACK(from, key);
    process->restarts = shared_memory_open(key);
    process->log = stderr_log_unpack(from);
}

const SubjectDriver process_driver = {remote_ask,
                                      .take_rig = take_rig,
                                      .prepare = prepare,
                                      .stderr_log = stderr_log,
                                      .close = close_process,
                                      .pack = pack_process,
                                      .unpack = unpack_process};

Subject *subject_open_process(const char *command, const char *folder, const ArmRig *rig,
                              double timeout_s, Error *error)
{
    Process *process = process_new(command, folder);
    process->rig = *rig;
    process->timeout_s = timeout_s;
    process->log = stderr_log_new();
    process->restarts = shared_memory_new(sizeof(Restarts));
    Subject *subject = NEW(Subject, 1);
    *subject = (Subject){.rig = *rig, .driver = &process_driver, .state = process};
    text_put(subject->name, sizeof subject->name, "%s", command);
    if (!shell_job_start(&process->job, command, folder, error)) {
        subject_close(subject);
        return NULL;
    }
    Error failure;
    if (!read_declaration(process, subject, &failure)) {
        subject->abilities = 0;
        text_put(subject->start_failure, sizeof subject->start_failure, "%s", failure.message);
    }
    stop_job(process, EXIT_GRACE_S);
    stderr_log_pass_on(&process->log);
    return subject;
}
