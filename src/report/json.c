#include "report/json.h"

#include <math.h>
#include <stdlib.h>

#include "report/benchmarks.h"
#include "report/summary.h"
#include "report/wording.h"

static void add_count(cJSON *json, const char *key, int64_t count)
{
    cJSON_AddNumberToObject(json, key, (double)count);
}

cJSON *run_json(const Run *run)
{
    cJSON *json = cJSON_CreateObject();
    add_count(json, "run", run->id);
    json_add_string(json, "kind", run_kind_name(run->kind));
    json_add_string(json, "verdict", run_verdict_name(run));
    add_count(json, "cases", run->cases);
    json_add_string(json, "label", run->label);
    json_add_string(json, "started_at", run->started_at);
    cJSON_AddNumberToObject(json, "duration_s", run->duration_s);
    add_count(json, "seed", run->seed);
    if (run->shards) {
        add_count(json, "shard", run->shard);
        add_count(json, "shards", run->shards);
    }
    json_add_string(json, "git_commit", run->git_commit);
    cJSON_AddBoolToObject(json, "git_dirty", run->git_dirty);
    json_add_string(json, "tool_version", run->tool_version);
    json_add_string(json, "machine", run->machine);
    cJSON *subject = cJSON_AddObjectToObject(json, "subject");
    json_add_string(subject, "kind", run->subject_kind);
    json_add_string(subject, "name", run->subject_name);
    json_add_string(subject, "version", run->subject_version);
    return json;
}

cJSON *example_json(const Example *example, const char *database)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "value", example->value);
    json_add_string(json, "message", example->message);
    /* Borrowed, since these are most of a large run. */
    cJSON_AddItemReferenceToObject(json, "input", example->input);
    cJSON_AddItemToObject(json, "explanation",
                          cJSON_CreateStringReference(text_string(&example->explanation.lines)));
    if (database) {
        char *command = replay_line(example, database);
        add_count(json, "failure", example->id);
        json_add_string(json, "replay", command);
        cJSON_AddBoolToObject(json, "reproduces", !example->flaky);
        free(command);
    }
    return json;
}

static void add_result(cJSON *json, const Result *result, const char *database)
{
    json_add_string(json, "name", result->name);
    json_add_string(json, "body", result->body);
    json_add_string(json, "verdict", verdict_name(result->verdict));
    add_count(json, "cases", result->counts.cases);
    add_count(json, "failures", result->counts.failures);
    cJSON_AddNumberToObject(json, "worst", result->worst);
    cJSON_AddNumberToObject(json, "limit", result->limit);
    cJSON_AddBoolToObject(json, "measure", isnan(result->limit));
    json_add_string(json, "unit", result->unit);
    json_add_string(json, "claim", result->claim);
    json_add_string(json, "reason", result->reason);
    add_count(json, "discards", result->counts.discards);
    add_count(json, "warnings", result->counts.warnings);
    json_add_string(json, "warning", result->warning);
    add_count(json, "remembered", result->counts.remembered);
    add_count(json, "remembered_failures", result->counts.remembered_failures);
    const Example *worst = result_worst_example(result);
    const Example *simplest = result_second_example(result);
    if (worst && (worst->failed || result_is_high_rate(result))) {
        cJSON_AddItemToObject(json, "simplest_case",
                              example_json(simplest ? simplest : worst, database));
        cJSON_AddItemToObject(json, "worst_case", example_json(worst, database));
    }
}

cJSON *report_json(const Report *report, const char *html_path)
{
    cJSON *json = run_json(&report->run);
    json_add_string(json, "report", html_path);
    if (report->comparison)
        cJSON_AddItemToObject(json, "comparison", comparison_json(report->comparison));
    cJSON *inputs = cJSON_AddArrayToObject(json, "inputs");
    for (size_t i = 0; i < report->run.input_count; i++) {
        cJSON *input = json_append_object(inputs);
        json_add_string(input, "kind", report->run.inputs[i].kind);
        json_add_string(input, "path", report->run.inputs[i].path);
        json_add_string(input, "hash", report->run.inputs[i].hash);
    }
    if (report->run.kind == RUN_BENCH)
        cJSON_AddItemToObject(json, "benchmarks", benchmarks_json(&report->benchmarks));
    cJSON *properties = cJSON_AddArrayToObject(json, "properties");
    for (size_t i = 0; i < report->results.count; i++)
        add_result(json_append_object(properties), &report->results.results[i], report->database);
    return json;
}
