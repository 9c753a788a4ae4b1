/* A stored run, and the forms in which it is told. Reports read only the store, so any past run can
 * be drawn again. */
#pragma once

#include <stdio.h>

#include "config/config.h"
#include "gate/trend.h"
#include "store/benchmarks.h"
#include "store/cells.h"
#include "store/illustrations.h"
#include "store/results.h"

typedef struct Report {
    Run run;
    ResultList results;           /* at DETAIL_OUTLINE; the page loads the rest as it goes */
    const char *database;         /* its path, for replay commands; the store owns it */
    BenchList benchmarks;         /* of a bench run, or of the bench that goes with a candidate */
    const Comparison *comparison; /* with its baseline, or NULL; the caller owns it */
    const char *why_no_run;       /* or NULL; when set, it is all that the report tells */
    StoredFindings findings;
    CellTable table;
    Illustrations illustrations; /* without their bytes */
    Store *store;                /* the caller owns it */
} Report;

/* `run_name` as for store_find_run. Free the report whether or not these succeed. */
bool report_load(Store *store, const char *run_name, Report *report, Error *error);
/* The report of the comparison's candidate; without one, the report has no run. */
bool report_load_candidate(Store *store, const Comparison *comparison, Report *report,
                           Error *error);
void report_free(Report *report);
/* What `replay` takes to show one of its findings, or 0. */
int64_t report_failure_of(const Report *report, const StoredFinding *finding);

/* The results that share a body, or the lack of one, are a list that owns nothing. Start with an
 * empty one. Gives false after the last. */
bool bodies_next(const ResultList *results, ResultList *body);
/* The same, but only the bodies that have that verdict. */
bool bodies_next_with(const ResultList *results, Verdict verdict, ResultList *body);
size_t bodies_count(const ResultList *results);
/* As for a run, but waived or staged if it passes with such a failure. */
Verdict bodies_verdict(const ResultList *body);

/* One file that needs no other. `plot_problem` says why plots are missing, or is left empty. */
bool report_html_to(const Report *report, FILE *file, Error *plot_problem, Error *error);
/* The short forms, for CI. With a comparison they tell the gate's verdict. The Markdown is short
 * enough for a comment on a pull request. */
void report_junit(const Report *report, Text *xml);
void report_markdown(const Report *report, Text *markdown);
