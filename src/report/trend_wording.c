/* A series and its steps, in plain text. */
#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "gate/steps.h"
#include "report/wording.h"

enum { MOST_CAUSES_TOLD = 4 };

static void add_commits(Text *text, const Run *before, const Run *after)
{
    if (!after->git_commit)
        return;
    bool same = text_equal(before->git_commit, after->git_commit);
    text_addf(text, " (%s %.8s%s", same ? "still commit" : "commit", after->git_commit,
              after->git_dirty ? "+" : "");
    if (before->git_commit && (!same || before->git_dirty != after->git_dirty))
        text_addf(text, ", after %.8s%s", before->git_commit, before->git_dirty ? "+" : "");
    text_add(text, ")");
}

static void add_change(Text *text, const Series *series, const TrendStep *step)
{
    double from = step->value_before, to = step->value_after;
    if (step->changes_verdict)
        text_addf(text, "%s to %s", series_verdict(series, step->at - 1, true),
                  series_verdict(series, step->at, true));
    const char *joint = step->changes_verdict ? "; " : "";
    if (step->changes_workload) {
        text_addf(text, "%sthe workload changed, so earlier times do not compare", joint);
    } else if (series->kind == RUN_BENCH && step->moves_level) {
        text_addf(text, "%s%.0f%% %s time", joint, 100 * fabs(to / from - 1),
                  to > from ? "more" : "less");
    } else if (islessgreater(from, to)) {
        text_addf(text, "%s%s from %s to %s", joint, to > from ? "rose" : "fell",
                  measure_phrase(from, "").text, measure_phrase(to, series->unit).text);
    }
}

static void add_doubts(Text *text, const Series *series, const TrendStep *step)
{
    if (!step->confirmed) {
        bool is_recent = step->runs_since < STEP_SETTLED;
        size_t runs = is_recent ? step->runs_since : step->runs_before;
        text_addf(text, " Unconfirmed: the %s level rests on %zu run%s.", is_recent ? "new" : "old",
                  runs, runs == 1 ? "" : "s");
    }
    if (step->earliest != step->latest)
        text_addf(text, " Given the noise, it began between runs %" PRId64 " and %" PRId64 ".",
                  series->points[step->earliest].run->id, series->points[step->latest].run->id);
}

/* What stops a release is told alone, so that no such step reads as an improvement. */
static void add_judgement(Text *text, const Comparison *comparison)
{
    const Change *changes = comparison->changes;
    bool stops = comparison->verdict != VERDICT_PASS;
    const char *lead = stops ? "stops it: " : "calls it: ";
    size_t length = text->length;
    for (size_t i = 0; i < comparison->change_count; i += comparison_count_alike(comparison, i)) {
        if (stops ? changes[i].effect == EFFECT_NONE : !changes[i].name)
            continue;
        text_addf(text, "%s%s", text->length > length ? ", " : lead,
                  change_kind_title(changes[i].kind));
        if (!changes[i].name)
            text_addf(text, " (%s)", changes[i].reason);
    }
    if (text->length > length)
        text_add(text, ".");
    else if (stops)
        text_addf(text, "stops it for other results (%s).", comparison->summary);
    else
        text_add(text, "sees no change.");
}

char *step_line(const Trend *trend, const TrendStep *step)
{
    const Series *series = trend->series;
    const Run *before = series->points[step->before].run, *run = series->points[step->at].run;
    Comparison comparison = trend_compare_step(trend, step);
    Text text = {0};
    text_addf(&text, "run %" PRId64, run->id);
    add_commits(&text, before, run);
    text_add(&text, ": ");
    add_change(&text, series, step);
    text_addf(&text, ". Against run %" PRId64 ", the gate ", before->id);
    add_judgement(&text, &comparison);
    add_doubts(&text, series, step);
    size_t causes = comparison.note_count;
    for (size_t i = 0; i < causes && i < MOST_CAUSES_TOLD; i++)
        text_addf(&text, "%s%s", i ? "; " : " Possible cause: ", comparison.notes[i]);
    if (causes > MOST_CAUSES_TOLD)
        text_addf(&text, "; and %zu more", causes - MOST_CAUSES_TOLD);
    text_add(&text, causes ? "." : "");
    comparison_free(&comparison);
    return text_take(&text);
}

char *sparkline(const Series *series, size_t width)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t cells = series->count < width ? series->count : width;
    double *heights = NEW(double, cells), floor = trend_floor(series), low = NAN, high = NAN;
    for (size_t cell = 0; cell < cells; cell++) {
        heights[cell] = NAN;
        for (size_t i = cell * series->count / cells; i < (cell + 1) * series->count / cells; i++)
            if (!isnan(series->points[i].value))
                heights[cell] = fmax(heights[cell], trend_height(series->points[i].value, floor));
        low = fmin(low, heights[cell]);
        high = fmax(high, heights[cell]);
    }
    /* A least span, or a steady series would look wild. */
    double span = fmax(high - low, log(series->kind == RUN_BENCH ? 1.25 : 2));
    Text text = {0};
    for (size_t cell = 0; cell < cells; cell++)
        text_add(&text,
                 isnan(heights[cell]) ? "·" : bars[lround(7 * (heights[cell] - low) / span)]);
    free(heights);
    return text_take(&text);
}
