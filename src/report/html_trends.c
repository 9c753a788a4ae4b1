/* The page's trends: the series that stepped, the latest step first, or else a few steady ones. */
#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "report/html.h"

enum { RUNS_LOOKED_AT = 200, MOST_STEPS_TOLD = 3, FEWEST_TO_PLOT = 3, TICKS = 8 };
static const size_t MOST_PLOTS = 6, STEADY_PLOTS = 2;

/* The first column of trend.gp's rows. */
enum { ROW_RUN, ROW_FAILED, ROW_LEVEL, ROW_STEP, ROW_UNCONFIRMED, ROW_TICK };

/* A series that the run should have added to, and did not, is of some other check. */
static bool concerns(const Series *series, const Run *run)
{
    if (series->kind != run->kind)
        return series->kind == RUN_BENCH;
    return series->points[series->count - 1].run->id == run->id;
}

/* Of series that stepped, the latest step counts most, and then a failure. Of steady ones, the
 * share of its limit that a property uses. */
static double urgency(const Trend *trend)
{
    const Series *series = trend->series;
    const SeriesPoint *last = &series->points[series->count - 1];
    if (!trend->step_count)
        return last->limit > 0 ? last->value / last->limit : 0;
    size_t runs_since = series->count - trend->steps[trend->step_count - 1].at;
    return 0.5 * (last->verdict == VERDICT_FAIL) - (double)runs_since;
}

static int most_urgent_first(const void *a, const void *b)
{
    const Trend *x = a, *y = b;
    if (urgency(x) != urgency(y))
        return urgency(x) > urgency(y) ? -1 : 1;
    return (x->series > y->series) - (x->series < y->series);
}

/* Runs are placed evenly, since their ids have gaps and need not be in order. */
static void add_row(Text *rows, int kind, const Series *series, size_t point, double value)
{
    if (isfinite(value))
        text_addf(rows, "%d %zu %g %g %" PRId64 "\n", kind, point, value, trend_floor(series),
                  series->points[point].run->id);
}

/* Each level is a line of its own, with an empty row to end it. */
static void add_level(Text *rows, const Series *series, size_t from, bool forward, size_t runs,
                      double value)
{
    size_t end = from;
    for (size_t seen = 1; seen < runs; seen += !isnan(series->points[end].value))
        end = forward ? end + 1 : end - 1;
    add_row(rows, ROW_LEVEL, series, from, value);
    add_row(rows, ROW_LEVEL, series, end, value);
    text_add(rows, "\n");
}

static void add_plot(Page *page, const Trend *trend)
{
    const Series *series = trend->series;
    Text rows = {0};
    size_t drawn = 0;
    for (size_t i = 0; i < series->count; i++) {
        const SeriesPoint *point = &series->points[i];
        add_row(&rows, point->verdict == VERDICT_FAIL ? ROW_FAILED : ROW_RUN, series, i,
                point->value);
        drawn += isfinite(point->value) != 0;
        if ((series->count - 1 - i) % (1 + (series->count - 1) / TICKS) == 0)
            add_row(&rows, ROW_TICK, series, i, 0);
    }
    text_add(&rows, "\n");
    for (size_t i = 0; i < trend->step_count; i++) {
        const TrendStep *step = &trend->steps[i];
        if (step->moves_level) {
            add_level(&rows, series, step->before, false, step->runs_before, step->value_before);
            add_level(&rows, series, step->at, true, step->runs_since, step->value_after);
        }
        /* Verdicts show in the points, and one that flaps would fill the plot with lines. */
        if (step->moves_level || i + MOST_STEPS_TOLD >= trend->step_count)
            add_row(&rows, step->confirmed ? ROW_STEP : ROW_UNCONFIRMED, series, step->at, 0);
    }
    if (drawn >= FEWEST_TO_PLOT)
        page_add_plot(page, "trend",
                      series->kind == RUN_BENCH
                          ? "The time of one operation, in turns of the calibration loop."
                          : "The worst value of each run.",
                      rows.data, series->points[series->count - 1].limit, series->unit);
    text_free(&rows);
}

static void add_trend(Page *page, const Trend *trend)
{
    const Series *series = trend->series;
    page_add(page, "<section><h3>{} <small>{}</small></h3>\n", series->name, series->body);
    add_plot(page, trend);
    for (size_t i = 0; i < trend->step_count && i < MOST_STEPS_TOLD; i++) {
        char *sentence = step_line(trend, &trend->steps[trend->step_count - 1 - i]);
        page_add(page, "<p>At {}</p>\n", sentence);
        free(sentence);
    }
    if (trend->step_count > MOST_STEPS_TOLD)
        page_add(page, "<p>Earlier steps: {}.</p>\n",
                 count_phrase((int64_t)trend->step_count - MOST_STEPS_TOLD).text);
    page_add(page, "</section>\n");
}

/* The trends have all stepped, or are all steady. */
static void add_section(Page *page, Trend *trends, size_t count, size_t followed)
{
    bool stepped = trends->step_count;
    qsort(trends, count, sizeof *trends, most_urgent_first);
    page_add(page, "<h2>Trends</h2>\n<p>{} of {} series stepped, looking back at most {} runs.{}",
             count_phrase(stepped ? (int64_t)count : 0).text, count_phrase((int64_t)followed).text,
             count_phrase(RUNS_LOOKED_AT).text,
             stepped && count > MOST_PLOTS ? " These did so most recently." : "");
    page_add(page, stepped ? " <code>rigproof history --steps</code> lists every step."
                           : " <code>rigproof history NAME</code> shows any of them.");
    page_add(page, "</p>\n<div class=\"figures\">");
    for (size_t i = 0; i < count && i < (stepped ? MOST_PLOTS : STEADY_PLOTS); i++)
        add_trend(page, &trends[i]);
    page_add(page, "</div>\n");
}

void html_add_trends(Page *page)
{
    const Report *report = page->report;
    const Run *run = &report->run;
    SeriesFilter filter = {.machine = run->machine, .newest_run = run->id, .last = RUNS_LOOKED_AT};
    TrendList list;
    /* As the gate would have judged each step when this run was the newest. */
    Policy own;
    policy_read(run->config, &own, &(Error){0});
    trends_load(report->store, filter, report->comparison ? &report->comparison->policy : &own,
                &list, &page->error);
    Trend *stepped = NULL, *steady = NULL;
    size_t count = 0, steady_count = 0, followed = 0;
    for (size_t i = 0; i < list.count; i++) {
        const Trend *trend = &list.trends[i];
        const Series *series = trend->series;
        if (series->count < 2 || !concerns(series, run))
            continue;
        followed++;
        if (trend->step_count)
            *APPEND(stepped, count) = *trend;
        else if (series->count >= FEWEST_TO_PLOT && series->kind == run->kind &&
                 isfinite(series->points[series->count - 1].value))
            *APPEND(steady, steady_count) = *trend;
    }
    if (count || steady_count)
        add_section(page, count ? stepped : steady, count ? count : steady_count, followed);
    free(stepped);
    free(steady);
    trend_list_free(&list);
}
