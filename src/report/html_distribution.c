/* A result's histogram, regrouped into bars that a reader can take in. */
#include <math.h>

#include "report/html.h"

enum { BARS = 40, FEWEST_BINS = 4, FEWEST_CASES = 20 };

typedef struct Axis {
    bool logarithmic;
    double origin, step;
} Axis;

static double axis_position(const Axis *axis, double value)
{
    return axis->logarithmic ? log10(value) : value;
}

static double bar_edge(const Axis *axis, double bar)
{
    double position = axis->origin + bar * axis->step;
    return axis->logarithmic ? pow(10, position) : position;
}

static Axis choose_axis(const Result *result, double least_above_zero)
{
    double low = histogram_quantile(result->histogram, 0);
    double high = histogram_quantile(result->histogram, 1);
    double reach = fmax(high, result->limit);
    bool spans_decades = histogram_quantile(result->histogram, 0.25) < reach / 100;
    Axis axis = {.logarithmic = low >= 0 && spans_decades};
    if (axis.logarithmic)
        low = least_above_zero;
    axis.origin = axis_position(&axis, low);
    /* No finer than the bins, or gaps would show that are not in the data. */
    axis.step = fmax((axis_position(&axis, reach) - axis.origin) / BARS,
                     axis.logarithmic ? 0.03 : fmax(fabs(low), fabs(high)) / 16);
    /* An edge on the limit, so that no bar is on both sides of it. */
    if (isfinite(result->limit) && (!axis.logarithmic || result->limit > 0))
        axis.origin = axis_position(&axis, result->limit);
    return axis;
}

void html_add_distribution(Page *page, const Result *result)
{
    const int64_t *counts = result->histogram->counts;
    int used_bins = 0;
    double least_above_zero = INFINITY;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++) {
        used_bins += counts[bin] > 0;
        if (counts[bin] && bin > HISTOGRAM_SIDE)
            least_above_zero = fmin(least_above_zero, histogram_bin_value(bin));
    }
    if (used_bins < FEWEST_BINS || result->counts.cases < FEWEST_CASES || result->is_rate)
        return;
    Axis axis = choose_axis(result, least_above_zero);
    Text rows = {0};
    double bar = 0, cases = 0;
    for (int bin = axis.logarithmic ? HISTOGRAM_SIDE + 1 : 0; bin <= HISTOGRAM_BINS; bin++) {
        bool ended = bin == HISTOGRAM_BINS;
        if (!ended && !counts[bin])
            continue;
        double position = ended ? 0 : axis_position(&axis, histogram_bin_value(bin));
        double next = ceil((position - axis.origin) / axis.step) - 1;
        if (cases > 0 && (ended || next != bar)) {
            text_addf(&rows, "%.17g %.17g %.0f %d\n", bar_edge(&axis, bar + 0.04),
                      bar_edge(&axis, bar + 0.96), cases, axis.logarithmic);
            cases = 0;
        }
        bar = next;
        cases += ended ? 0 : (double)counts[bin];
    }
    /* A logarithmic axis has no place for zero. */
    int64_t zeros = axis.logarithmic ? counts[HISTOGRAM_SIDE] : 0;
    const char *against = isnan(result->limit) ? "" : " against the limit";
    Phrase caption = zeros ? phrase_format("The cases%s; %s more measured exactly 0.", against,
                                           count_phrase(zeros).text)
                           : phrase_format("All the cases%s.", against);
    if (rows.length)
        page_add_plot(page, "distribution", caption.text, rows.data, result->limit, result->unit);
    text_free(&rows);
}
