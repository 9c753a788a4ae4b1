#include <inttypes.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/publish.h"
#include "cli/setup.h"
#include "report/json.h"
#include "report/wording.h"

enum { SPARKLINE_WIDTH = 60, ROWS_BY_DEFAULT = 20, STEPS_AMONG_MANY = 5 };

static const Option options[] = {
    {"--steps", NULL, "Only the properties and benchmarks that stepped"},
    {"--body", "GLOB", "Only the properties of these bodies"},
    {"--label", "TEXT", "Only the runs with this label"},
    {"--last", "N", "Only the newest N runs"},
    {0},
};

/* The last two columns of either table. */
static void print_commit_and_label(const Run *run)
{
    say("  %-8.8s%s  %s\n", run->git_commit ? run->git_commit : "-", run->git_dirty ? "+" : " ",
        run->label ? run->label : "");
}

static void print_runs(const RunList *list)
{
    say("%5s  %-20s  %-12s %12s %7s  %-9s  %s\n", "run", "started", "verdict", "cases", "failing",
        "commit", "label");
    for (size_t i = 0; i < list->count; i++) {
        const Run *run = &list->runs[i];
        say("%5" PRId64 "  %-20s  ", run->id, run->started_at);
        say_verdict(run_verdict_name(run), 12);
        say(" %12s %7" PRId64, count_phrase(run->cases).text, run->failing);
        print_commit_and_label(run);
    }
}

static Exit show_runs(Store *store, SeriesFilter filter, const Args *args, Error *error)
{
    RunList list = {0};
    bool ok =
        store_check_series_filter(store, filter, error) &&
        store_list_runs(store, filter.label, filter.last ? filter.last : INT64_MAX, &list, error);
    if (ok && args_has(args, "--json")) {
        cJSON *json = cJSON_CreateObject(), *runs = cJSON_AddArrayToObject(json, "runs");
        for (size_t i = 0; i < list.count; i++)
            cJSON_AddItemToArray(runs, run_json(&list.runs[i]));
        say_json(json);
    } else if (ok) {
        print_runs(&list);
    }
    run_list_free(&list);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

static void print_trend(const Trend *trend, size_t most_steps)
{
    const Series *series = trend->series;
    const SeriesPoint *last = &series->points[series->count - 1];
    const char *on = series->body ? series->body : series->machine;
    char *bars = sparkline(series, SPARKLINE_WIDTH);
    say("%s%s%s\n  %s  %s run%s, last %s, ", series->name, on ? " on " : "", on ? on : "", bars,
        count_phrase((int64_t)series->count).text, series->count == 1 ? "" : "s",
        measure_phrase(last->value, series->unit).text);
    say_verdict(series_verdict(series, series->count - 1, true), 0);
    say("\n");
    free(bars);
    size_t first = trend->step_count > most_steps ? trend->step_count - most_steps : 0;
    if (first)
        say("  earlier steps: %zu\n", first);
    for (size_t i = first; i < trend->step_count; i++) {
        char *sentence = step_line(trend, &trend->steps[i]);
        say("  %s\n", sentence);
        free(sentence);
    }
}

static const char *step_mark(const Trend *trend, size_t point)
{
    for (size_t i = 0; i < trend->step_count; i++)
        if (trend->steps[i].at == point)
            return trend->steps[i].confirmed ? "step" : "step?";
    return "";
}

static void print_points(const Trend *trend, size_t most)
{
    const Series *series = trend->series;
    bool timed = series->kind == RUN_BENCH;
    say("%5s %5s  %-20s  %-12s %16s %12s  %-9s  %s\n", "", "run", "started", "verdict",
        timed ? "relative" : "worst", timed ? "time" : "cases", "commit", "label");
    for (size_t i = series->count; i-- > 0 && series->count - i <= most;) {
        const SeriesPoint *point = &series->points[i];
        const Run *run = point->run;
        say("%-5s %5" PRId64 "  %-20s  ", step_mark(trend, i), run->id, run->started_at);
        say_verdict(series_verdict(series, i, true), 12);
        say(" %16s %12s", measure_phrase(point->value, series->unit).text,
            (timed ? measure_phrase(point->ns_per_op, "ns") : count_phrase(point->cases)).text);
        print_commit_and_label(run);
    }
    if (series->count > most)
        say("Earlier runs: %zu; --last %zu lists them.\n", series->count - most, series->count);
}

static void print_trends(const TrendList *list, bool only_steps, bool every_row)
{
    size_t stepped = 0;
    for (size_t i = 0; i < list->count; i++) {
        const Trend *trend = &list->trends[i];
        stepped += trend->step_count > 0;
        if (trend->step_count || !only_steps)
            print_trend(trend, list->count == 1 ? SIZE_MAX : STEPS_AMONG_MANY);
    }
    if (list->count == 1 && !only_steps) {
        say(stepped ? "\n" : "  no step\n\n");
        print_points(list->trends, every_row ? SIZE_MAX : ROWS_BY_DEFAULT);
    } else {
        say("%zu of %zu series stepped.\n", stepped, list->count);
    }
}

static Exit show_trends(Store *store, SeriesFilter filter, const Args *args, Error *error)
{
    /* As for the gate, the policy is that of the config at hand, or else each run's own. */
    Policy policy;
    Error unread = {0};
    cJSON *config = setup_config_path(args) ? setup_read_config(args, &unread) : NULL;
    bool has_policy = config && policy_read(config, &policy, &unread);
    if (!has_policy && *unread.message)
        warn("each step is judged by its own run's policy: %s", unread.message);
    TrendList list;
    bool ok = trends_load(store, filter, has_policy ? &policy : NULL, &list, error) &&
              (list.count || store_check_series_filter(store, filter, error));
    bool only_steps = args_has(args, "--steps"), is_empty = !list.count;
    if (ok && is_empty)
        complain("nothing to follow: no finished, unsharded run matches");
    if (ok && args_has(args, "--json"))
        say_json(trends_json(&list, only_steps));
    else if (ok && !is_empty)
        print_trends(&list, only_steps, args_has(args, "--last"));
    trend_list_free(&list);
    cJSON_Delete(config);
    if (!ok)
        return EXIT_BAD_INPUT;
    return is_empty ? EXIT_INCONCLUSIVE : EXIT_PASSED;
}

static Exit history(const Args *args, Error *error)
{
    SeriesFilter filter = {.name = args->operand_count ? args->operands[0] : NULL,
                           .body = args_string(args, "--body", NULL),
                           .label = args_string(args, "--label", NULL)};
    if (!args_integer(args, "--last", 1, INT32_MAX, &filter.last, error))
        return EXIT_BAD_INPUT;
    Store *store = database_open(args, STORE_MUST_EXIST, error);
    if (!store)
        return EXIT_BAD_INPUT;
    Exit code = filter.name || filter.body || args_has(args, "--steps")
                    ? show_trends(store, filter, args, error)
                    : show_runs(store, filter, args, error);
    store_close(store);
    return code;
}

const Command history_command = {
    .name = "history",
    .operands = "[NAME]",
    .summary = "List the stored runs, or show a trend and where it stepped",
    .details = "NAME is a property or a benchmark, or a glob of them. Each step is told with its\n"
               "run, its commit, what 'rigproof gate' makes of it and what else changed there.\n"
               "A step does not change the exit code.",
    .example = "rigproof history \"arm.reach.*\" --label main --last 100",
    .options = {options, database_options, json_options},
    .run = history,
};
