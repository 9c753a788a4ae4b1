#include "store/series.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "store/benchmarks.h"
#include "store/results.h"
#include "store/sql.h"

/* A shard never has a verdict. Runs are in the order of their recency, since one copied from
 * another database has a new id. The plus sign makes SQLite walk that index, and not sort. */
#define IN_CHOSEN_RUNS(kind)                                                                       \
    "+runs.id IN (SELECT id FROM runs WHERE kind = '" kind "' AND verdict NOT NULL "               \
    "AND (?3 IS NULL OR label = ?3) AND (?4 IS NULL OR kind = 'sweep' OR machine = ?4) "           \
    "AND (?5 = 0 OR (recency, id) <= (SELECT recency, id FROM runs WHERE id = ?5)) "               \
    "ORDER BY recency DESC, id DESC LIMIT ?6) ORDER BY recency, runs.id"

/* Both take the same parameters and give the same columns. */
static const char PROPERTY_POINTS[] =
    "SELECT run_id, name, body, unit, is_rate, r.verdict, worst, limit_value, cases, NULL, NULL "
    "FROM runs CROSS JOIN results r ON run_id = runs.id "
    "WHERE name GLOB ?1 AND (?2 IS NULL OR body = ?2 OR body GLOB ?2) AND " IN_CHOSEN_RUNS("sweep");
/* A paired verdict is about the other build, so it is no part of the series. */
static const char BENCHMARK_POINTS[] =
    "SELECT run_id, name, NULL, 'loops', 0, iif(b.verdict IN ('skip', 'fail'), b.verdict, 'pass'), "
    "iif(b.verdict NOT IN ('skip', 'fail') AND relative > 0, relative, NULL), NULL, 0, ns_per_op, "
    "workload FROM runs CROSS JOIN benchmarks b ON run_id = runs.id "
    "WHERE name GLOB ?1 AND ?2 IS NULL AND " IN_CHOSEN_RUNS("bench");

const char *series_verdict(const Series *series, size_t point, bool for_people)
{
    Verdict verdict = series->points[point].verdict;
    if (series->kind == RUN_BENCH && verdict == VERDICT_PASS)
        return bench_verdict_name(BENCH_TIMED);
    return for_people ? verdict_word(verdict) : verdict_name(verdict);
}

static int order_of(const Series *series, RunKind kind, const char *name, const char *on)
{
    const char *own = series->body ? series->body : series->machine;
    int order = series->kind != kind ? (int)series->kind - (int)kind : strcmp(series->name, name);
    return order ? order : strcmp(own ? own : "", on ? on : "");
}

/* The list stays in order. A change of unit starts a new series, after the old one. */
static Series *series_for(SeriesList *list, const Run *run, const char *name, const char *body,
                          const char *unit)
{
    const char *machine = run->kind == RUN_BENCH ? run->machine : NULL, *on = body ? body : machine;
    size_t end = 0;
    for (size_t above = list->count; end < above;) {
        size_t middle = (end + above) / 2;
        if (order_of(&list->series[middle], run->kind, name, on) <= 0)
            end = middle + 1;
        else
            above = middle;
    }
    Series *last = end ? &list->series[end - 1] : NULL;
    if (last && !order_of(last, run->kind, name, on) && text_equal(last->unit, unit))
        return last;
    (void)APPEND(list->series, list->count);
    Series *series = &list->series[end];
    memmove(series + 1, series, (list->count - 1 - end) * sizeof *series);
    *series = (Series){run->kind, text_copy(name), text_copy(unit), text_copy(body), machine};
    return series;
}

static void read_points(Store *store, const char *sql, SeriesFilter filter, SeriesList *list)
{
    Query query =
        sql_query(store, sql, "ssssii", filter.name ? filter.name : "*", filter.body, filter.label,
                  filter.machine, filter.newest_run, filter.last ? filter.last : INT64_MAX);
    Run *run = list->runs.runs, *end = run + list->runs.count;
    while (sql_next(&query)) {
        int64_t id = sql_integer(&query);
        while (run < end && run->id != id)
            run++;
        if (run == end) /* only a damaged index leads here */
            continue;
        const char *name, *body, *unit, *verdict, *workload;
        sql_read(&query, "ttt", &name, &body, &unit);
        Series *series = series_for(list, run, name, body, unit);
        SeriesPoint *point = APPEND(series->points, series->count);
        sql_read(&query, "ftddidt", &series->is_rate, &verdict, &point->value, &point->limit,
                 &point->cases, &point->ns_per_op, &workload);
        point->run = run;
        point->verdict = stored_verdict(name, verdict, point->limit, point->cases);
        if (!isnan(point->value) && !text_equal(workload, series->workload)) {
            point->changes_workload = series->workload != NULL;
            free(series->workload);
            series->workload = text_copy(workload);
        }
    }
}

bool store_load_series(Store *store, SeriesFilter filter, SeriesList *list, Error *error)
{
    *list = (SeriesList){0};
    /* In one transaction, so that the points' runs are those listed, and in their order. */
    sql_script(store, "BEGIN");
    if (!store_list_all_runs(store, false, &list->runs, error)) {
        sql_rollback(store);
        return false;
    }
    read_points(store, PROPERTY_POINTS, filter, list);
    read_points(store, BENCHMARK_POINTS, filter, list);
    return sql_commit(store, error);
}

/* `sql` gives each known word, and whether it matches the parameter. */
static bool check_word(Store *store, const char *what, const char *word, const char *sql,
                       Error *error)
{
    bool matches = !word;
    for (Query query = word ? sql_query(store, sql, "s", word) : (Query){0}; sql_next(&query);)
        matches |= sql_text(&query) && sql_integer(&query);
    if (!sql_check(store, error))
        return false;
    if (!matches)
        error_write(error, "%s: has no %s '%s'", store->path, what, word);
    return matches || sql_suggest(sql_query(store, sql, "s", word), word, error);
}

bool store_check_series_filter(Store *store, SeriesFilter filter, Error *error)
{
    return check_word(store, "property or benchmark", filter.name,
                      "SELECT name, name GLOB ? FROM "
                      "(SELECT name FROM results UNION SELECT name FROM benchmarks)",
                      error) &&
           check_word(store, "body", filter.body,
                      "SELECT body, body = ?1 OR body GLOB ?1 FROM "
                      "(SELECT DISTINCT body FROM results WHERE body IS NOT NULL)",
                      error) &&
           check_word(store, "run labelled", filter.label,
                      "SELECT DISTINCT label, label = ? FROM runs WHERE label IS NOT NULL", error);
}

void series_list_free(SeriesList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->series[i].name);
        free(list->series[i].unit);
        free(list->series[i].body);
        free(list->series[i].workload);
        free(list->series[i].points);
    }
    free(list->series);
    run_list_free(&list->runs);
    *list = (SeriesList){0};
}
