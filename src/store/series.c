#include "store/series.h"

#include <math.h>

#include "base/memory.h"
#include "store/benchmarks.h"
#include "store/results.h"
#include "store/sql.h"

/* A shard never has a verdict. Runs are in the order of their recency, since one copied from
 * another database has a new id. */
#define CHOSEN_RUNS(kind)                                                                          \
    "(SELECT id AS run, recency, machine FROM runs WHERE kind = '" kind "' AND verdict NOT NULL "  \
    "AND (?3 IS NULL OR label = ?3) AND (?4 IS NULL OR kind = 'sweep' OR machine = ?4) "           \
    "AND (?5 = 0 OR (recency, id) <= (SELECT recency, id FROM runs WHERE id = ?5)) "               \
    "ORDER BY recency DESC, id DESC LIMIT ?6)"
#define SWEEPS CHOSEN_RUNS("sweep")
#define BENCHES CHOSEN_RUNS("bench")

/* Both take the same parameters and give the same columns. */
static const char PROPERTY_POINTS[] =
    "SELECT run, name, body, unit, is_rate, verdict, worst, limit_value, cases, NULL, NULL "
    "FROM " SWEEPS " CROSS JOIN results ON run_id = run "
    "WHERE name GLOB ?1 AND (?2 IS NULL OR body = ?2 OR body GLOB ?2) "
    "ORDER BY name, body, recency, run";
/* A paired verdict is about the other build, so it is no part of the series. */
static const char BENCHMARK_POINTS[] =
    "SELECT run, name, NULL, 'loops', 0, iif(verdict IN ('skip', 'fail'), verdict, 'pass'), "
    "iif(verdict NOT IN ('skip', 'fail') AND relative > 0, relative, NULL), NULL, 0, ns_per_op, "
    "workload FROM " BENCHES " CROSS JOIN benchmarks ON run_id = run "
    "WHERE name GLOB ?1 AND ?2 IS NULL ORDER BY name, machine, recency, run";

const char *series_verdict(const Series *series, size_t point, bool for_people)
{
    Verdict verdict = series->points[point].verdict;
    if (series->kind == RUN_BENCH && verdict == VERDICT_PASS)
        return bench_verdict_name(BENCH_TIMED);
    return for_people ? verdict_word(verdict) : verdict_name(verdict);
}

static int lowest_id_first(const void *a, const void *b)
{
    int64_t x = ((const Run *)a)->id, y = ((const Run *)b)->id;
    return (x > y) - (x < y);
}

/* NULL for a run that had not finished when the runs were listed. */
static Run *run_with_id(const RunList *list, int64_t id)
{
    Run wanted = {.id = id};
    Run *run = list->count ? bsearch(&wanted, list->runs, list->count, sizeof(Run), lowest_id_first)
                           : NULL;
    return run && run->finished ? run : NULL;
}

/* Rows come grouped, so the series is the last one or a new one. */
static Series *series_for(SeriesList *list, const Run *run, const char *name, const char *body,
                          const char *unit)
{
    const char *machine = run->kind == RUN_BENCH ? run->machine : NULL;
    Series *last = list->count ? &list->series[list->count - 1] : NULL;
    if (last && text_equal(last->name, name) && text_equal(last->body, body) &&
        text_equal(last->machine, machine) && text_equal(last->unit, unit))
        return last;
    last = APPEND(list->series, list->count);
    *last = (Series){run->kind, text_copy(name), text_copy(unit), text_copy(body), machine};
    return last;
}

static void read_points(Store *store, const char *sql, SeriesFilter filter, SeriesList *list)
{
    Query query =
        sql_query(store, sql, "ssssii", filter.name ? filter.name : "*", filter.body, filter.label,
                  filter.machine, filter.newest_run, filter.last ? filter.last : INT64_MAX);
    char *last_workload = NULL;
    int workloads = 0;
    while (sql_next(&query)) {
        Run *run = run_with_id(&list->runs, sql_integer(&query));
        if (!run)
            continue;
        const char *name, *body, *unit, *verdict, *workload;
        sql_read(&query, "ttt", &name, &body, &unit);
        Series *series = series_for(list, run, name, body, unit);
        SeriesPoint *point = APPEND(series->points, series->count);
        sql_read(&query, "ftddidt", &series->is_rate, &verdict, &point->value, &point->limit,
                 &point->cases, &point->ns_per_op, &workload);
        if (!isnan(point->value) && !text_equal(workload, last_workload)) {
            free(last_workload);
            last_workload = text_copy(workload);
            workloads++;
        }
        point->run = run;
        point->verdict = stored_verdict(verdict, point->limit, point->cases);
        point->workload = workloads;
    }
    free(last_workload);
}

bool store_load_series(Store *store, SeriesFilter filter, SeriesList *list, Error *error)
{
    *list = (SeriesList){0};
    if (!store_list_runs(store, NULL, INT64_MAX, &list->runs, error))
        return false;
    if (list->runs.count)
        qsort(list->runs.runs, list->runs.count, sizeof(Run), lowest_id_first);
    read_points(store, PROPERTY_POINTS, filter, list);
    read_points(store, BENCHMARK_POINTS, filter, list);
    return sql_check(store, error);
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
        free(list->series[i].points);
    }
    free(list->series);
    run_list_free(&list->runs);
    *list = (SeriesList){0};
}
