/* A stored run, told on the terminal. */
#pragma once

#include "report/report.h"

typedef enum Listing { LISTING_SHORT, LISTING_TABLE, LISTING_WITH_SKIPS } Listing;

void run_print(const Report *report, const char *html_path, Listing listing);
/* Among many bodies it is brief, and leaves the warnings to the table. */
void print_findings(const StoredFindings *findings, bool is_brief);
void bench_print(const Run *run, const BenchList *list);
/* Without `whole`, a long list of one kind of change is cut short. */
void comparison_print(const Comparison *comparison, bool whole);
/* `body` and `note` may be NULL. */
void print_claim(Verdict verdict, const char *name, const char *body, const char *claim,
                 const char *note);
/* Prints one case, indented. With a `database`, also the command that replays it. */
void print_example(const Example *example, const char *heading, const char *measured,
                   const char *database);
