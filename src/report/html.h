/* The sections of the HTML report. */
#pragma once

#include "report/page.h"
#include "report/wording.h"

/* The ids of the places where a result, a tile and a cell are explained. */
Phrase html_anchor(const Page *page, const Result *result);
Phrase html_tile_anchor(const Page *page, const Illustration *tile);
Phrase html_cell_anchor(const Page *page, const char *body, const Cell *cell);

bool html_is_picture(const Attachment *attachment);
bool html_has_picture(const Result *result);
/* Another result that has pictures of the same place, or NULL. */
const Result *html_picture_of_place(const Page *page, const Result *result);
/* With its attachments. A failure is the page's. */
bool html_load_result(Page *page, const Result *result, ResultList *whole);
bool html_needs_attention(const Result *result);

/* The lines of its explanation that tell where it fails, and why. */
void html_add_cause(Page *page, const Example *example);
/* A row that unfolds to the result's evidence, or with `as_link` points to where that is. */
void html_add_result(Page *page, const Result *result, bool as_link);
/* Nothing when its measures are too alike to be worth a plot. */
void html_add_distribution(Page *page, const Result *result);

/* Each adds nothing if there is no picture. `result`, which may be NULL, shows the finding best. */
void html_add_finding_views(Page *page, const StoredFinding *finding, const Result *result);
void html_add_result_views(Page *page, const Result *result);
void html_add_change_views(Page *page, const Change *change);

/* Gives whether there are any. */
bool html_add_cards(Page *page);
void html_add_sheet(Page *page);
void html_add_table(Page *page);
void html_add_properties(Page *page, bool open);
void html_add_benchmarks(Page *page, const Run *run);
/* Nothing until there is a trend worth showing. */
void html_add_trends(Page *page);
