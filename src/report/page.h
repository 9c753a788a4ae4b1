/* An HTML page under construction. Text goes in escaped, and plots are drawn together at the end.
 */
#pragma once

#include <stdio.h>

#include "report/plot.h"

typedef struct PageStream {
    FILE *file;
    size_t notice_at;   /* as for page_finish, in the piece that is being made */
    Error plot_problem; /* the first, or empty */
    bool failed;
    Error error;
} PageStream;

/* Starts as {0}. */
typedef struct Page {
    Text html;
    PlotList plots;
    struct PagePlot *places;
    size_t place_count;
    PageStream *stream; /* for page_flush */
} Page;

/* Adds `markup`, with each "{}" replaced by the next string, escaped; NULL is empty. */
void page_add(Page *page, const char *markup, ...);
void page_add_plot(Page *page, const char *script, const char *caption, const char *rows,
                   double limit, const char *unit);
/* A picture if the name ends in .png, and otherwise a link that saves the file. */
void page_add_file(Page *page, const char *name, const char *caption, const Text *bytes);
/* Draws the plots into their places and frees the page. Without some plot it gives false, with the
 * reason, and the page says so at `notice_at`. */
bool page_finish(Page *page, size_t notice_at, Text *html, Error *plot_problem);
/* Finishes what is there into the page's stream, and empties the page. */
void page_flush(Page *page);
void page_flush_if_large(Page *page);

/* For HTML and XML alike. */
void markup_add_escaped(Text *text, const char *string);
