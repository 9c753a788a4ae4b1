#include "report/json.h"

#include <math.h>

#include "base/memory.h"
#include "base/stats.h"
#include "report/solver_terms.h"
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
    cJSON_AddItemToObject(subject, "declared",
                          run_declared(run) ? cJSON_Duplicate(run_declared(run), true)
                                            : cJSON_CreateNull());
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
    cJSON_AddBoolToObject(json, "staged", result->verdict == VERDICT_STAGED);
    json_add_string(json, "unit", result->unit);
    json_add_string(json, "claim", result->claim);
    json_add_string(json, "reason", result->reason);
    add_count(json, "discards", result->counts.discards);
    add_count(json, "warnings", result->counts.warnings);
    json_add_string(json, "warning", result->warning);
    add_count(json, "remembered", result->counts.remembered);
    add_count(json, "remembered_failures", result->counts.remembered_failures);
    const Example *worst = result_failed_example(result), *simplest = result_second_example(result);
    if (worst) {
        cJSON_AddItemToObject(json, "simplest_case",
                              example_json(simplest ? simplest : worst, database));
        cJSON_AddItemToObject(json, "worst_case", example_json(worst, database));
    }
}

static void add_benchmark(cJSON *json, const BenchResult *result)
{
    json_add_string(json, "name", result->name);
    json_add_string(json, "verdict", bench_verdict_name(result->paired.verdict));
    cJSON_AddNumberToObject(json, "ns_per_op", result->ns_per_op);
    if (!isnan(result->paired.ratio)) {
        cJSON_AddNumberToObject(json, "other_ns_per_op", result->other_ns_per_op);
        cJSON_AddNumberToObject(json, "ratio", result->paired.ratio);
        cJSON_AddNumberToObject(json, "ratio_low", result->paired.low);
        cJSON_AddNumberToObject(json, "ratio_high", result->paired.high);
    }
    cJSON_AddNumberToObject(json, "relative", result->level.relative);
    cJSON_AddNumberToObject(json, "processes", result->level.processes);
    json_add_string(json, "reason", result->reason);
    json_add_string(json, "workload", result->workload);
    json_add_string(json, "claim", result->claim);
}

static void add_finding(cJSON *json, const StoredFinding *finding)
{
    json_add_string(json, "code", finding->code);
    json_add_string(json, "severity", finding->severity);
    json_add_string(json, "body", finding->body);
    json_add_string(json, "where", finding->where);
    json_add_string(json, "cause", finding->cause);
    cJSON_AddItemToObject(json, "bones", cJSON_Duplicate(finding->bones, true));
    cJSON_AddNumberToObject(json, "harm_cm", finding->harm_cm);
    json_add_string(json, "message", finding->message);
    json_add_string(json, "fix", finding->fix);
    if (finding->is_staged)
        cJSON_AddTrueToObject(json, "staged");
    if (finding->pose)
        json_add_string(json, "pose", finding->pose);
    if (finding->clip) {
        json_add_string(json, "clip", finding->clip);
        cJSON_AddNumberToObject(json, "time_s", finding->time_s);
    }
}

/* As one line of text, since there may be tens of thousands. */
static cJSON *cell_json(const Cell *cell)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "kind", case_kind_name(cell->kind));
    json_add_string(json, "name", cell->name);
    json_add_string(json, "verdict", cell_verdict_names[cell->verdict]);
    cJSON_AddNumberToObject(json, "share", cell->share);
    if (cell->verdict != CELL_PASS) {
        cJSON_AddItemReferenceToObject(json, "properties", cell->properties);
        cJSON_AddItemReferenceToObject(json, "findings", cell->findings);
        cJSON_AddNumberToObject(json, "time_s", cell->time_s);
        cJSON_AddNumberToObject(json, "failure", cell->failure ? (double)cell->failure : NAN);
    }
    char *line = json_print(json, JSON_COMPACT);
    cJSON_Delete(json);
    json = cJSON_CreateRaw(line);
    free(line);
    return json;
}

static void add_table(cJSON *rows, const CellTable *table)
{
    FOR_EACH (const BodyCells, body, table->bodies, table->count) {
        cJSON *row = json_append_object(rows);
        json_add_string(row, "body", body->body);
        cJSON *cells = cJSON_AddArrayToObject(row, "cells");
        FOR_EACH (const Cell, cell, body->cells, body->count)
            cJSON_AddItemToArray(cells, cell_json(cell));
    }
}

static void add_misses(cJSON *misses, const ResultList *results)
{
    for (int i = 0; i < MISS_UNIT_COUNT; i++) {
        const Result *worst = worst_miss(results, miss_units[i]);
        if (!worst)
            continue;
        cJSON *miss = cJSON_AddObjectToObject(misses, miss_units[i]);
        json_add_string(miss, "property", worst->name);
        cJSON_AddNumberToObject(miss, "worst", worst->worst);
        cJSON_AddNumberToObject(miss, "limit", worst->limit);
    }
}

cJSON *findings_json(const StoredFindings *findings)
{
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < findings->count; i++)
        add_finding(json_append_object(json), &findings->items[i]);
    return json;
}

cJSON *report_json(const Report *report, const char *html_path)
{
    cJSON *json = run_json(&report->run);
    json_add_string(json, "report", html_path);
    if (report->comparison)
        cJSON_AddItemToObject(json, "comparison", comparison_json(report->comparison));
    add_misses(cJSON_AddObjectToObject(json, "worst_miss"), &report->results);
    cJSON *inputs = cJSON_AddArrayToObject(json, "inputs");
    for (size_t i = 0; i < report->run.input_count; i++) {
        cJSON *input = json_append_object(inputs);
        json_add_string(input, "kind", report->run.inputs[i].kind);
        json_add_string(input, "path", report->run.inputs[i].path);
        json_add_string(input, "hash", report->run.inputs[i].hash);
    }
    cJSON *timed =
        report->run.kind == RUN_BENCH ? cJSON_AddArrayToObject(json, "benchmarks") : NULL;
    for (size_t i = 0; timed && i < report->benchmarks.count; i++)
        add_benchmark(json_append_object(timed), &report->benchmarks.results[i]);
    cJSON_AddItemToObject(json, "findings", findings_json(&report->findings));
    add_table(cJSON_AddArrayToObject(json, "table"), &report->table);
    cJSON *properties = cJSON_AddArrayToObject(json, "properties");
    for (size_t i = 0; i < report->results.count; i++)
        add_result(json_append_object(properties), &report->results.results[i], report->database);
    return json;
}

static void add_side(cJSON *json, const Side *side)
{
    const Run *sweep = &side->sweep, *bench = &side->bench;
    cJSON_AddItemToObject(json, "sweep", sweep->id ? run_json(sweep) : cJSON_CreateNull());
    cJSON_AddItemToObject(json, "bench", bench->id ? run_json(bench) : cJSON_CreateNull());
}

static void add_verdict(cJSON *json, const Comparison *comparison)
{
    json_add_string(json, "verdict", verdict_name(comparison->verdict));
    json_add_string(json, "summary", comparison->summary);
}

static void add_changes(cJSON *json, const Comparison *comparison)
{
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
        if (change->effect != EFFECT_NONE)
            cJSON_AddItemToArray(reasons, cJSON_CreateString(change->line));
    }
}

static void add_notes(cJSON *json, const char *key, const Comparison *comparison)
{
    cJSON *notes = cJSON_AddArrayToObject(json, key);
    for (size_t i = 0; i < comparison->note_count; i++)
        cJSON_AddItemToArray(notes, cJSON_CreateString(comparison->notes[i]));
}

cJSON *comparison_json(const Comparison *comparison)
{
    cJSON *json = cJSON_CreateObject();
    add_verdict(json, comparison);
    add_side(cJSON_AddObjectToObject(json, "candidate"), &comparison->candidate);
    add_side(cJSON_AddObjectToObject(json, "baseline"), &comparison->baseline);
    cJSON_AddNumberToObject(json, "properties_compared", (double)comparison->properties);
    cJSON_AddNumberToObject(json, "benchmarks_compared", (double)comparison->benchmarks);
    add_changes(json, comparison);
    add_notes(json, "notes", comparison);
    return json;
}

static void add_point(cJSON *json, const Series *series, size_t number)
{
    const SeriesPoint *point = &series->points[number];
    add_count(json, "run", point->run->id);
    json_add_string(json, "verdict", series_verdict(series, number, false));
    cJSON_AddNumberToObject(json, "value", point->value);
    if (series->kind == RUN_BENCH) {
        cJSON_AddNumberToObject(json, "ns_per_op", point->ns_per_op);
    } else {
        cJSON_AddNumberToObject(json, "limit", point->limit);
        add_count(json, "cases", point->cases);
    }
}

static void add_step_end(cJSON *json, const Series *series, size_t point, double value)
{
    const Run *run = series->points[point].run;
    add_count(json, "run", run->id);
    json_add_string(json, "git_commit", run->git_commit);
    cJSON_AddBoolToObject(json, "git_dirty", run->git_dirty);
    json_add_string(json, "verdict", series_verdict(series, point, false));
    cJSON_AddNumberToObject(json, "value", value);
}

static void add_step(cJSON *json, const Trend *trend, const TrendStep *step)
{
    static const char *const kinds[] = {"level", "verdict", "workload"};
    const bool holds[] = {step->moves_level, step->changes_verdict, step->changes_workload};
    const Series *series = trend->series;
    add_step_end(json, series, step->at, step->value_after);
    add_step_end(cJSON_AddObjectToObject(json, "before"), series, step->before, step->value_before);
    cJSON *changes = cJSON_AddArrayToObject(json, "changes");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (holds[i])
            cJSON_AddItemToArray(changes, cJSON_CreateString(kinds[i]));
    cJSON_AddBoolToObject(json, "confirmed", step->confirmed);
    add_count(json, "earliest_run", series->points[step->earliest].run->id);
    add_count(json, "latest_run", series->points[step->latest].run->id);
    Comparison comparison = trend_compare_step(trend, step);
    add_notes(json, "causes", &comparison);
    cJSON *judged = cJSON_AddObjectToObject(json, "comparison");
    add_verdict(judged, &comparison);
    add_changes(judged, &comparison);
    comparison_free(&comparison);
}

static void add_trend(cJSON *json, const Trend *trend, bool with_points)
{
    const Series *series = trend->series;
    json_add_string(json, "name", series->name);
    json_add_string(json, "kind", series->kind == RUN_BENCH ? "benchmark" : "property");
    json_add_string(json, "body", series->body);
    json_add_string(json, "machine", series->machine);
    json_add_string(json, "unit", series->unit);
    cJSON *steps = cJSON_AddArrayToObject(json, "steps");
    for (size_t i = 0; i < trend->step_count; i++)
        add_step(json_append_object(steps), trend, &trend->steps[i]);
    cJSON *points = with_points ? cJSON_AddArrayToObject(json, "points") : NULL;
    for (size_t i = 0; points && i < series->count; i++)
        add_point(json_append_object(points), series, i);
}

cJSON *trends_json(const TrendList *list, bool only_steps)
{
    const RunList *all = &list->source.runs;
    bool *is_used = NEW(bool, all->count + 1);
    cJSON *json = cJSON_CreateObject(), *series = cJSON_AddArrayToObject(json, "series");
    for (size_t i = 0; i < list->count; i++) {
        const Trend *trend = &list->trends[i];
        for (size_t j = 0; j < trend->series->count; j++)
            is_used[trend->series->points[j].run - all->runs] = true;
        if (trend->step_count || !only_steps)
            add_trend(json_append_object(series), trend, !only_steps);
    }
    cJSON *runs = cJSON_AddArrayToObject(json, "runs");
    for (size_t i = 0; i < all->count; i++)
        if (is_used[i])
            cJSON_AddItemToArray(runs, run_json(&all->runs[i]));
    free(is_used);
    return json;
}

/* One row a benchmark: trackers take each row for a series, and would draw repetitions apart. */
static void add_google_row(cJSON *rows, const BenchResult *result)
{
    double *cpu_ns = NEW(double, result->sample_count), iterations = 0;
    size_t count = 0;
    for (size_t i = 0; i < result->sample_count; i++) {
        const BenchSample *sample = &result->samples[i];
        if (sample->side == SIDE_THIS) {
            cpu_ns[count++] = sample->cpu_ns / (double)sample->iterations;
            iterations += (double)sample->iterations;
        }
    }
    int family = cJSON_GetArraySize(rows);
    cJSON *row = json_append_object(rows);
    json_add_string(row, "name", result->name);
    cJSON_AddNumberToObject(row, "family_index", family);
    cJSON_AddNumberToObject(row, "per_family_instance_index", 0);
    json_add_string(row, "run_name", result->name);
    json_add_string(row, "run_type", "iteration");
    cJSON_AddNumberToObject(row, "repetitions", 1);
    cJSON_AddNumberToObject(row, "repetition_index", 0);
    cJSON_AddNumberToObject(row, "threads", 1);
    cJSON_AddNumberToObject(row, "iterations", iterations);
    cJSON_AddNumberToObject(row, "real_time", result->ns_per_op);
    cJSON_AddNumberToObject(row, "cpu_time", stats_median(cpu_ns, count));
    json_add_string(row, "time_unit", "ns");
    free(cpu_ns);
}

cJSON *benchmarks_google_json(const Run *run, const BenchList *list, int cores)
{
    cJSON *json = cJSON_CreateObject(), *context = cJSON_AddObjectToObject(json, "context");
    json_add_string(context, "date", run->started_at);
    json_add_string(context, "host_name", run->machine);
    json_add_string(context, "executable", "rigproof");
    cJSON_AddNumberToObject(context, "num_cpus", cores);
    cJSON_AddArrayToObject(context, "caches");
    cJSON_AddArrayToObject(context, "load_avg");
    cJSON_AddNumberToObject(context, "json_schema_version", 1);
    cJSON *rows = cJSON_AddArrayToObject(json, "benchmarks");
    for (size_t i = 0; i < list->count; i++)
        if (bench_was_timed(&list->results[i]))
            add_google_row(rows, &list->results[i]);
    return json;
}
