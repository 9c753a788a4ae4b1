/* A stored run, and the forms in which it is told. Reports read only the store, so any past run can
 * be drawn again. */
#pragma once

#include <stdio.h>

#include "config/config.h"
#include "gate/comparison.h"
#include "gate/trend.h"
#include "store/benchmarks.h"
#include "store/results.h"
#include "store/runs.h"

typedef struct Report {
    Run run;
    /* Without what only the page shows: histograms, samples, the bytes of attachments, and the
     * inputs of cases that no failure tells of. */
    ResultList results;
    const char *database;         /* its path, for replay commands; the store owns it */
    BenchList benchmarks;         /* in place of results, in a bench run */
    TrendList trends;             /* up to this run */
    const Comparison *comparison; /* with its baseline, or NULL; the caller owns it */
    const char *why_no_run;       /* or NULL; when set, it is all that the report tells */
    Store *store;                 /* for report_load_whole; the caller owns it */
} Report;

/* `run_name` as for store_find_run. Free the report whether or not this succeeds. */
bool report_load(Store *store, const char *run_name, Report *report, Error *error);
/* One of its results with nothing left out, as a list of one. */
bool report_load_whole(const Report *report, const Result *result, ResultList *whole, Error *error);
void report_free(Report *report);

/* `html_path` may be NULL. */
cJSON *report_json(const Report *report, const char *html_path);
/* One file that needs no other. `plot_problem` says why plots are missing, or is left empty. */
bool report_html_to(const Report *report, FILE *file, Error *plot_problem, Error *error);
