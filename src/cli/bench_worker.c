#include <stdio.h>

#include "base/memory.h"
#include "base/trouble.h"
#include "cli/commands.h"
#include "harness/timer_worker.h"
#include "os/console.h"
#include "os/self.h"
#include "run/plan.h"
#include "suites/bench/suite.h"

enum { MOST_PADDING_BYTES = 1 << 24 };

typedef struct Served {
    bool greeted;
    void *padding;
    Config config;
    Plan plan;
    TimedWork work;
} Served;

/* Only the keys that this build knows, since a later one may send more. Answers are not timed. */
static bool open_subject(Served *served, const cJSON *setup, Error *error)
{
    cJSON *json = cJSON_CreateObject();
    FOR_EACH_SETTING (setting, SECTION_SOLVER)
        if (!text_equal(setting->key, "answers"))
            cJSON_AddItemToObject(json, setting->key,
                                  cJSON_Duplicate(json_get(setup, setting->key), true));
    Run unused = {0};
    self_catch_crashes(!json_get(json, "subject"));
    bool ok = config_take(json, &served->config, error) &&
              plan_open_subject(&served->config, &served->plan, &unused, error);
    if (!ok && error->kind == ERROR_TROUBLE)
        trouble_end("%s", error->message);
    run_free(&unused);
    return ok && (!served->plan.subject->start_failure[0] ||
                  error_set(error, "%s", served->plan.subject->start_failure));
}

static bool open_benchmark(Served *served, const cJSON *hello, cJSON *answer, Error *error)
{
    const Benchmark *benchmark = benchmark_named(json_string_or(hello, "benchmark", ""));
    if (!benchmark) {
        json_add_string(answer, "skip", "the build has no such benchmark");
        return true;
    }
    if (benchmark->needs && !open_subject(served, json_get(hello, "setup"), error))
        return false;
    Subject *subject = served->plan.subject;
    const char *lack =
        subject ? subject_lack(arm_judgeable(subject->abilities), benchmark->needs) : NULL;
    if (lack) {
        json_add_string(answer, "skip", lack);
        return true;
    }
    if (subject && subject->driver->prepare)
        subject->driver->prepare(subject);
    if (!benchmark->open(benchmark->definition, subject, &served->work, error)) {
        served->work.pass = NULL;
        return false;
    }
    served->work.is_outside = served->config.subject || served->config.subject_cmd;
    json_add_string(answer, "workload", served->work.workload);
    return true;
}

static bool greet(Served *served, const cJSON *hello, cJSON *answer, Error *error)
{
    int64_t version = 0, padding_bytes = 0;
    cJSON_AddNumberToObject(answer, "version", TIMER_PROTOCOL);
    if (served->greeted)
        return error_set(error, "a worker takes one hello; start another");
    served->greeted = true;
    if (!json_read_integer(hello, "version", JSON_REQUIRED, 1, INT32_MAX, &version, error) ||
        !json_read_integer(hello, "padding_bytes", JSON_OPTIONAL, 0, MOST_PADDING_BYTES,
                           &padding_bytes, error))
        return false;
    served->padding = memory_new((size_t)padding_bytes + 1, 1);
    return !json_get(hello, "benchmark") || open_benchmark(served, hello, answer, error);
}

static bool take_time(const TimedWork *work, const cJSON *request, cJSON *answer, Error *error)
{
    int64_t passes = 0;
    Timing timing;
    if (!json_read_integer(request, "passes", JSON_REQUIRED, 1, TIMER_MOST_PASSES, &passes,
                           error) ||
        !timer_run(work, passes, &timing, error))
        return false;
    timing_add_to_json(&timing, answer);
    return true;
}

static bool respond(Served *served, const cJSON *request, cJSON *answer, Error *error)
{
    const char *op = json_string_or(request, "op", "");
    const TimedWork *work = &served->work;
    if (text_equal(op, "hello"))
        return greet(served, request, answer, error);
    if (!text_equal(op, "time") && !text_equal(op, "check"))
        return error_set(error, "unknown op '%s'; they are hello, time and check", op);
    if (!work->pass)
        return error_set(error, "no benchmark is open; name one in the hello");
    return text_equal(op, "time") ? take_time(work, request, answer, error)
                                  : work->check(work->state, error);
}

/* The streams stay open until the end, since trouble may come at any time. */
static FILE *requests, *answers;

static void answer_with_trouble(const char *cause)
{
    Error told;
    error_write_trouble(&told, "%s", cause);
    console_write_trouble(answers, "{\"fail\":", told.message);
}

static bool read_request(Text *line)
{
    line->length = 0;
    for (int c = 0; c != '\n' && (c = getc(requests)) != EOF;)
        text_add_bytes(line, &(char){(char)c}, 1);
    return line->length > 0;
}

static void serve(Served *served)
{
    Text line = {0};
    while (read_request(&line)) {
        Error error;
        cJSON *request = json_parse(line.data, line.length, &error), *answer = cJSON_CreateObject();
        if (!request || !respond(served, request, answer, &error))
            json_add_string(answer, "fail", error.message);
        char *text = json_print(answer, JSON_COMPACT);
        fprintf(answers, "%s\n", text);
        fflush(answers);
        free(text);
        cJSON_Delete(request);
        cJSON_Delete(answer);
    }
    text_free(&line);
}

static Exit bench_worker(const Args *args, Error *error)
{
    (void)args;
    if (!console_take(&requests, &answers))
        return bad_input(error, "its stdin and stdout must be open");
    trouble_tell_by(answer_with_trouble);
    Served served = {0};
    serve(&served);
    if (served.work.close)
        served.work.close(served.work.state);
    plan_free(&served.plan);
    config_free(&served.config);
    free(served.padding);
    return EXIT_PASSED;
}

const Command bench_worker_command = {
    .name = "bench-worker",
    .summary = "Time one benchmark for 'bench', in JSON lines on stdin and stdout",
    .details = "'rigproof bench' starts this, in its own build and in the one that --against\n"
               "names. docs/benchmarks.md has the protocol.",
    .example = "echo '{\"op\":\"hello\",\"version\":1}' | rigproof bench-worker",
    .run = bench_worker,
};
