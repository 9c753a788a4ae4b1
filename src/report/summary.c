#include "report/summary.h"

#include <math.h>
#include <stdlib.h>

#include "report/benchmarks.h"
#include "report/json.h"

void result_add_finding(Text *text, const Result *result)
{
    const Example *worst = result_worst_example(result);
    bool failed = result->verdict == VERDICT_FAIL;
    const char *cause = result->reason ? result->reason : failed && worst ? worst->message : NULL;
    if (cause)
        text_add(text, cause);
    if (!cause || result->verdict == VERDICT_MEASURED || (failed && result->worst > result->limit))
        text_addf(text, "%smeasured %s", cause ? "; " : "",
                  against_limit_phrase(result->worst, result->limit, result->unit).text);
    if (result->counts.failures || result_is_high_rate(result))
        text_addf(text, "; %s", failures_phrase(result).text);
}

void benchmark_add_finding(Text *text, const BenchResult *result)
{
    text_add(text, bench_verdict_name(result->paired.verdict));
    if (bench_was_timed(result))
        text_addf(text, ", %s", time_phrase(result->ns_per_op).text);
    if (!isnan(result->paired.low))
        text_addf(text, ", a ratio of %s", ratio_phrase(&result->paired).text);
    if (result->reason)
        text_addf(text, "; %s", result->reason);
}

static void add_side(cJSON *json, const char *key, const Side *side)
{
    cJSON *object = cJSON_AddObjectToObject(json, key);
    const Run *sweep = &side->sweep, *bench = &side->bench;
    cJSON_AddItemToObject(object, "sweep", sweep->id ? run_json(sweep) : cJSON_CreateNull());
    cJSON_AddItemToObject(object, "bench", bench->id ? run_json(bench) : cJSON_CreateNull());
}

cJSON *comparison_json(const Comparison *comparison)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "verdict", verdict_name(comparison->verdict));
    json_add_string(json, "summary", comparison->summary);
    add_side(json, "candidate", &comparison->candidate);
    add_side(json, "baseline", &comparison->baseline);
    cJSON_AddNumberToObject(json, "properties_compared", (double)comparison->properties);
    cJSON_AddNumberToObject(json, "benchmarks_compared", (double)comparison->benchmarks);
    cJSON *reasons = cJSON_AddArrayToObject(json, "reasons");
    cJSON *changes = cJSON_AddArrayToObject(json, "changes");
    for (size_t i = 0; i < comparison->change_count; i++) {
        const Change *change = &comparison->changes[i];
        cJSON *item = json_append_object(changes);
        json_add_string(item, "kind", change_kind_name(change->kind));
        json_add_string(item, "effect", effect_name(change->effect));
        json_add_string(item, "name", change->name);
        json_add_string(item, "body", change->body);
        cJSON_AddNumberToObject(item, "before", change->before);
        cJSON_AddNumberToObject(item, "after", change->after);
        json_add_string(item, "unit", change->unit);
        json_add_string(item, "reason", change->reason);
        if (change->effect != EFFECT_NONE) {
            char *line = change_line(change);
            cJSON_AddItemToArray(reasons, cJSON_CreateString(line));
            free(line);
        }
    }
    cJSON *notes = cJSON_AddArrayToObject(json, "notes");
    for (size_t i = 0; i < comparison->note_count; i++)
        cJSON_AddItemToArray(notes, cJSON_CreateString(comparison->notes[i]));
    return json;
}
