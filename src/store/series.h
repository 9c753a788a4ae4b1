/* One property or benchmark followed over the stored runs. Only whole, finished runs count: a lone
 * shard saw a part of the cases. */
#pragma once

#include "store/runs.h"

/* NULL and 0 leave a field open. */
typedef struct SeriesFilter {
    const char *name, *body; /* globs */
    const char *label, *machine;
    int64_t newest_run; /* an id: only that run and those before it */
    int64_t last;       /* only this many of the newest runs of each kind */
} SeriesFilter;

typedef struct SeriesPoint {
    Run *run;
    Verdict verdict; /* a benchmark that was timed passes */
    double value;    /* the worst measure, or calibration steps an operation; NaN for none */
    double limit;    /* of a property */
    int64_t cases;
    double ns_per_op;      /* of a benchmark */
    bool changes_workload; /* from the last point that has a value */
} SeriesPoint;

typedef struct Series {
    RunKind kind;
    char *name, *unit;
    char *body;          /* or NULL */
    const char *machine; /* a benchmark has a series for each; NULL for a property */
    char *workload;      /* a benchmark's latest */
    bool is_rate;
    SeriesPoint *points; /* the oldest first; never empty */
    size_t count;
} Series;

typedef struct SeriesList {
    Series *series; /* properties by name and body, then benchmarks by name and machine */
    size_t count;
    RunList runs; /* all that the store has, the oldest first, without their inputs */
} SeriesList;

/* As verdict_name or, `for_people`, as verdict_word; but a benchmark's pass is "timed". */
const char *series_verdict(const Series *series, size_t point, bool for_people);

/* Free the list whether or not this succeeds. */
bool store_load_series(Store *store, SeriesFilter filter, SeriesList *list, Error *error);
/* Says which part of a filter that found nothing is at fault, if one is. Then it gives false. */
bool store_check_series_filter(Store *store, SeriesFilter filter, Error *error);
void series_list_free(SeriesList *list);
