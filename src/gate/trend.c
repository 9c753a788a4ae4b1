#include "gate/trend.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/stats.h"
#include "gate/judge.h"
#include "gate/steps.h"

static const double LEAST_PROPERTY_RATIO = 1.2;
/* In logarithms. The same cases give the same worst value; other cases give another. */
static const double SAME_CASES_NOISE = 0.002, OTHER_CASES_NOISE = 0.1, TIMING_NOISE = 0.01;
static const double ROUNDING_FLOOR = 1e-9, LOWEST_FLOOR = 1e-12;
/* A rate that rests on fewer events than this is mostly luck. */
static const double FEWEST_EVENTS = 5;

struct KeptComparison {
    const Run *baseline;
    Comparison comparison;
};

double trend_floor(const Series *series)
{
    const SeriesPoint *last = &series->points[series->count - 1];
    if (series->is_rate && last->cases)
        return fmin(FEWEST_EVENTS / (double)last->cases, 0.1);
    return last->limit > 0 ? fmax(LOWEST_FLOOR, fmin(ROUNDING_FLOOR, last->limit / 10))
                           : ROUNDING_FLOOR;
}

double trend_height(double value, double floor)
{
    return copysign(log(fmin(fmax(fabs(value), floor), DBL_MAX)) - log(floor), value);
}

/* Without a config at hand, the gate takes the candidate's. */
static Policy policy_at(const Trend *trend, size_t point)
{
    Policy own;
    if (trend->list->policy)
        return *trend->list->policy;
    policy_read(trend->series->points[point].run->config, &own, &(Error){0});
    return own;
}

static StepScale scale_of(const Trend *trend)
{
    const Series *series = trend->series;
    if (series->kind == RUN_BENCH)
        return (StepScale){log1p(policy_at(trend, series->count - 1).slower_percent / 100),
                           TIMING_NOISE};
    bool same_cases = true;
    for (size_t i = 1; i < series->count; i++)
        same_cases &= series->points[i].run->seed == series->points[0].run->seed &&
                      series->points[i].cases == series->points[0].cases;
    return (StepScale){log(LEAST_PROPERTY_RATIO),
                       same_cases ? SAME_CASES_NOISE : OTHER_CASES_NOISE};
}

/* The step at that point: a new one, unless something else changed there too. */
static TrendStep *step_at(Trend *trend, size_t before, size_t at)
{
    for (size_t i = 0; i < trend->step_count; i++)
        if (trend->steps[i].at == at)
            return &trend->steps[i];
    TrendStep *step = APPEND(trend->steps, trend->step_count);
    *step = (TrendStep){.before = before,
                        .at = at,
                        .confirmed = true,
                        .earliest = at,
                        .latest = at,
                        .value_before = trend->series->points[before].value,
                        .value_after = trend->series->points[at].value};
    return step;
}

static double median_value(const Series *series, const size_t *points, size_t count)
{
    double *values = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = series->points[points[i]].value;
    double median = stats_median(values, count);
    free(values);
    return median;
}

/* `points` have values that compare with each other. */
static void add_level_steps(Trend *trend, const size_t *points, size_t count)
{
    const Series *series = trend->series;
    double *heights = NEW(double, count + 1), floor = trend_floor(series);
    for (size_t i = 0; i < count; i++)
        heights[i] = trend_height(series->points[points[i]].value, floor);
    StepList found = steps_find(heights, count, scale_of(trend));
    for (size_t i = 0; i < found.count; i++) {
        Step level = found.steps[i];
        TrendStep *step = step_at(trend, points[level.at - 1], points[level.at]);
        step->moves_level = true;
        step->confirmed = level.confirmed;
        step->earliest = points[level.earliest];
        step->latest = points[level.latest];
        step->runs_before = level.at - level.from;
        step->runs_since = level.to - level.at;
        step->value_before = median_value(series, points + level.from, step->runs_before);
        step->value_after = median_value(series, points + level.at, step->runs_since);
    }
    free(found.steps);
    free(heights);
}

static int oldest_first(const void *a, const void *b)
{
    size_t x = ((const TrendStep *)a)->at, y = ((const TrendStep *)b)->at;
    return (x > y) - (x < y);
}

static void find_steps(Trend *trend)
{
    const Series *series = trend->series;
    const SeriesPoint *points = series->points;
    size_t *measured = NEW(size_t, series->count), count = 0;
    for (size_t i = 0; i < series->count; i++) {
        if (isnan(points[i].value))
            continue;
        if (points[i].changes_workload) {
            add_level_steps(trend, measured, count);
            step_at(trend, measured[count - 1], i)->changes_workload = true;
            count = 0;
        }
        measured[count++] = i;
    }
    add_level_steps(trend, measured, count);
    free(measured);
    for (size_t i = 1; i < series->count; i++)
        if (compared_verdict(points[i].verdict) != compared_verdict(points[i - 1].verdict))
            step_at(trend, i - 1, i)->changes_verdict = true;
    if (trend->step_count)
        qsort(trend->steps, trend->step_count, sizeof *trend->steps, oldest_first);
}

bool trends_load(Store *store, SeriesFilter filter, const Policy *policy, TrendList *list,
                 Error *error)
{
    *list = (TrendList){.store = store, .policy = policy};
    bool ok = store_load_series(store, filter, &list->source, error);
    list->kept = NEW(struct KeptComparison, list->source.runs.count);
    for (size_t i = 0; ok && i < list->source.count; i++) {
        Trend *trend = APPEND(list->trends, list->count);
        *trend = (Trend){&list->source.series[i], list};
        find_steps(trend);
    }
    return ok;
}

/* Many series step at the same run, so its comparison is kept. */
static const Comparison *compare_step_runs(const Trend *trend, const TrendStep *step)
{
    const TrendList *list = trend->list;
    const RunList *runs = &list->source.runs;
    const Run *before = trend->series->points[step->before].run,
              *run = trend->series->points[step->at].run;
    struct KeptComparison *kept = &list->kept[run - runs->runs];
    if (kept->baseline == before)
        return &kept->comparison;
    Comparison *comparison = &kept->comparison;
    comparison_free(comparison);
    kept->baseline = before;
    comparison->policy = policy_at(trend, step->at);
    Error error;
    if (!compare_runs(comparison, list->store, runs, before, run, &error)) {
        comparison_add(comparison, CHANGE_INCONCLUSIVE, EFFECT_UNDECIDED, NULL, NULL, "%s",
                       error.message);
        comparison_conclude(comparison);
    }
    return comparison;
}

Comparison trend_compare_step(const Trend *trend, const TrendStep *step)
{
    const Series *series = trend->series;
    const Comparison *whole = compare_step_runs(trend, step);
    Comparison own = {.verdict = whole->verdict, .summary = text_copy(whole->summary)};
    const Run *run = series->points[step->at].run;
    for (size_t i = 0; i < whole->change_count; i++) {
        const Change *change = &whole->changes[i];
        if ((!change->name || text_equal(change->name, series->name)) &&
            (!change->body || run_same_path(run, change->body, run, series->body)))
            change_set_numbers(comparison_add(&own, change->kind, change->effect, change->name,
                                              change->body, "%s", change->reason),
                               change->before, change->after, change->unit);
    }
    note_causes(&own, trend, step);
    return own;
}

void trend_list_free(TrendList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->trends[i].steps);
    for (size_t i = 0; i < list->source.runs.count; i++)
        comparison_free(&list->kept[i].comparison);
    free(list->kept);
    free(list->trends);
    series_list_free(&list->source);
    *list = (TrendList){0};
}
