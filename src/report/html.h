/* The sections of the HTML report. */
#pragma once

#include "report/page.h"
#include "report/wording.h"

/* The id of the place where a result is explained. */
Phrase html_anchor(const Page *page, const Result *result);
bool html_has_picture(const Result *result);
/* A row that unfolds to the result's evidence, or with `as_link` points to where that is. */
void html_add_result(Page *page, const Result *result, bool open, bool as_link);
/* Nothing when its measures are too alike to be worth a plot. */
void html_add_distribution(Page *page, const Result *result);

void html_add_findings(Page *page);
void html_add_bodies(Page *page);
void html_add_problems(Page *page);
void html_add_table(Page *page);
void html_add_properties(Page *page);
void html_add_benchmarks(Page *page, const Run *run);
/* Nothing until there is a trend worth showing. */
void html_add_trends(Page *page);
