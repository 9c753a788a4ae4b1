#include "harness/timer_worker.h"

#include <math.h>
#include <string.h>

#include "os/watchdog.h"

enum { MOST_ANSWER_BYTES = 1 << 16, START_TIMEOUTS = 4 };
static const double EXIT_GRACE_S = 1;

static bool read_line(TimerWorker *worker, double timeout_s, Text *line, Error *error)
{
    Watchdog watchdog = watchdog_begin(&worker->child);
    while (line->length < MOST_ANSWER_BYTES &&
           watchdog_await(&watchdog, worker->child.channel, timeout_s)) {
        if (channel_receive(worker->child.channel, line) <= 0) {
            ChildEnd end = child_stop(&worker->child, EXIT_GRACE_S);
            if (end.is_trouble)
                return error_trouble(error, "its process %s", end.text);
            return error_set(error, "its process %s without answering", end.text);
        }
        if (memchr(line->data, '\n', line->length))
            return true;
    }
    child_stop(&worker->child, 0);
    if (watchdog_is_halted(&watchdog))
        return error_trouble(error, "its process " WATCHDOG_HALTED_CAUSE);
    if (line->length >= MOST_ANSWER_BYTES)
        return error_set(error, "its process wrote a line without end");
    return error_set(error, "it hung: no answer within %g s; raise --timeout if it is only slow",
                     timeout_s);
}

/* Takes the request. An answer that tells of a failure is one. */
static cJSON *ask(TimerWorker *worker, cJSON *request, double timeout_s, Error *error)
{
    Text line = {0};
    json_add_text(&line, request, JSON_COMPACT);
    text_add(&line, "\n");
    cJSON_Delete(request);
    /* If this fails the process has gone, and reading says how. */
    channel_write(worker->child.channel, line.data, line.length);
    line.length = 0;
    cJSON *answer = NULL;
    if (read_line(worker, timeout_s, &line, error)) {
        answer = json_parse(line.data, line.length, error);
        if (!answer)
            error_write(error, "its process wrote '%.*s', which is not one line of JSON",
                        (int)fmin(60, (double)strcspn(line.data, "\n")), line.data);
    }
    text_free(&line);
    if (!json_get(answer, "fail"))
        return answer;
    error_write(error, "%s", json_string_or(answer, "fail", "it failed"));
    /* In the protocol, that lead is what marks trouble. */
    error->kind = text_starts_with(error->message, TROUBLE_LEAD) ? ERROR_TROUBLE : ERROR_INPUT;
    cJSON_Delete(answer);
    return NULL;
}

bool timer_worker_start(TimerWorker *worker, const char *program, const char *benchmark,
                        const cJSON *setup, int padding_bytes, double timeout_s, Error *error)
{
    *worker = (TimerWorker){.timeout_s = timeout_s};
    if (!child_spawn(&worker->child, (const char *[]){program, "bench-worker", NULL}, false, error))
        return error_trouble(error, "%s", error->message);
    cJSON *hello = cJSON_CreateObject();
    json_add_string(hello, "op", "hello");
    cJSON_AddNumberToObject(hello, "version", TIMER_PROTOCOL);
    if (benchmark) {
        json_add_string(hello, "benchmark", benchmark);
        cJSON_AddItemToObject(hello, "setup", cJSON_Duplicate(setup, true));
        cJSON_AddNumberToObject(hello, "padding_bytes", padding_bytes);
    }
    cJSON *answer = ask(worker, hello, START_TIMEOUTS * timeout_s, error);
    if (!answer)
        return false;
    bool understood = json_number_or(answer, "version", 0) == TIMER_PROTOCOL;
    text_put(worker->workload, sizeof worker->workload, "%s",
             json_string_or(answer, "workload", ""));
    text_put(worker->skip, sizeof worker->skip, "%s", json_string_or(answer, "skip", ""));
    cJSON_Delete(answer);
    return understood ||
           error_set(error, "it does not speak version %d of the worker protocol", TIMER_PROTOCOL);
}

void timing_add_to_json(const Timing *timing, cJSON *json)
{
    cJSON_AddNumberToObject(json, "iterations", (double)timing->iterations);
    cJSON_AddNumberToObject(json, "wall_ns", timing->wall_ns);
    cJSON_AddNumberToObject(json, "cpu_ns", timing->cpu_ns);
    cJSON_AddNumberToObject(json, "counted_ns", timing->counted_ns);
    cJSON_AddNumberToObject(json, "calibration_ns", timing->calibration_ns);
}

static bool timing_from_json(const cJSON *json, Timing *timing, Error *error)
{
    return json_read_integer(json, "iterations", JSON_REQUIRED, 1, INT64_C(1) << 53,
                             &timing->iterations, error) &&
           json_read_number(json, "wall_ns", JSON_REQUIRED, &timing->wall_ns, error) &&
           json_read_number(json, "cpu_ns", JSON_REQUIRED, &timing->cpu_ns, error) &&
           json_read_number(json, "counted_ns", JSON_REQUIRED, &timing->counted_ns, error) &&
           json_read_number(json, "calibration_ns", JSON_REQUIRED, &timing->calibration_ns,
                            error) &&
           ((timing->counted_ns > 0 && timing->calibration_ns > 0) ||
            error_set(error, "a time is not above zero"));
}

bool timer_worker_time(TimerWorker *worker, int64_t passes, Timing *timing, Error *error)
{
    cJSON *request = cJSON_CreateObject();
    json_add_string(request, "op", "time");
    cJSON_AddNumberToObject(request, "passes", (double)passes);
    cJSON *answer = ask(worker, request, worker->timeout_s, error);
    bool ok = answer && (timing_from_json(answer, timing, error) || error_at(error, "its answer"));
    cJSON_Delete(answer);
    return ok;
}

bool timer_worker_check(TimerWorker *worker, Error *error)
{
    cJSON *request = cJSON_CreateObject();
    json_add_string(request, "op", "check");
    cJSON *answer = ask(worker, request, worker->timeout_s, error);
    bool ok = answer != NULL;
    cJSON_Delete(answer);
    return ok;
}

void timer_worker_stop(TimerWorker *worker)
{
    child_stop(&worker->child, EXIT_GRACE_S);
}
