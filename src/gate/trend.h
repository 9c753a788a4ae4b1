/* Stored series with their steps. This finds at which run each moved; whether that is better or
 * worse is for the gate's comparison to say. */
#pragma once

#include "gate/compare.h"
#include "store/series.h"

/* Numbers are of points in the series. */
typedef struct TrendStep {
    size_t before, at; /* the last point of the old state, and the first of the new */
    bool moves_level, changes_verdict, changes_workload;
    /* A change of level is unconfirmed while a side of it is short enough to be an outlier. */
    bool confirmed;
    size_t earliest, latest;          /* where `at` may really be */
    size_t runs_before, runs_since;   /* how long each level lasted */
    double value_before, value_after; /* medians of the levels, or else the two points' values */
} TrendStep;

typedef struct Trend {
    const Series *series;
    const struct TrendList *list;
    TrendStep *steps; /* the oldest first */
    size_t step_count;
} Trend;

typedef struct TrendList {
    Trend *trends;
    size_t count;
    SeriesList source;
    Store *store;
    const Policy *policy;        /* NULL for that of each step's own run */
    struct KeptComparison *kept; /* one for each run */
} TrendList;

/* Free the list whether or not this succeeds. */
bool trends_load(Store *store, SeriesFilter filter, const Policy *policy, TrendList *list,
                 Error *error);
void trend_list_free(TrendList *list);

/* What the gate makes of the step's two runs. The verdict and the summary are of the whole runs;
 * the changes are those of the series, its body and its run. The notes are its possible causes,
 * such as "the seed changed". It reads the store, so ask only for steps that are told. */
Comparison trend_compare_step(const Trend *trend, const TrendStep *step);

/* Values nearer to zero than this are rounding noise, and all alike. */
double trend_floor(const Series *series);
/* A value on the scale on which steps are sought: its logarithm above `floor`, with its sign. */
double trend_height(double value, double floor);

/* Notes what differs across the step, and could bear on the series. */
void note_causes(Comparison *causes, const Trend *trend, const TrendStep *step);
