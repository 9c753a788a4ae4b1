/* An HTML page under construction. Text goes in escaped. It goes to its file piece by piece, so
 * that its pictures are never all in memory, and the plots of a piece are drawn together. */
#pragma once

#include "report/plot.h"
#include "report/report.h"

/* What a page of many bodies may spend on pictures. Each kind has its own, so that the first cannot
 * starve those below it. */
typedef enum Purse {
    PURSE_LEADS,  /* the views of each body's worst error */
    PURSE_STILLS, /* of other findings */
    PURSE_SHEET,
    PURSE_REST,
    PURSE_COUNT,
} Purse;

typedef struct Page {
    const Report *report;
    FILE *file;
    Text html;        /* this and the next three are of the piece that is being made */
    size_t notice_at; /* where it says that plots are missing */
    PlotList plots;
    struct PagePlot *places; /* one for each plot */
    Error plot_problem;      /* the first, or empty */
    Error error;             /* why the page is not whole, or empty */
    bool is_crowded; /* so its bodies' properties get no plots, and their passes only rows */
    size_t purses[PURSE_COUNT]; /* in bytes */
    bool *has_tile;             /* for each of the report's illustrations, so far */
} Page;

Page page_begin(const Report *report, FILE *file);
/* Writes what is left, and frees all but its errors. */
void page_end(Page *page);
/* Takes the bytes from the purse, if it has them. */
bool page_affords(Page *page, Purse purse, size_t bytes);

/* Adds HTML or XML, with each "{}" replaced by the next string, escaped; NULL is empty. */
void markup_add(Text *text, const char *markup, ...);
#define page_add(page, ...) markup_add(&(page)->html, __VA_ARGS__)

void page_add_plot(Page *page, const char *script, const char *caption, const char *rows,
                   double limit, const char *unit);
/* A picture if the name ends in .png or .jpg, and otherwise a link that saves the file. */
void page_add_file(Page *page, const char *name, const char *caption, const Text *bytes);
/* Draws the plots into their places, and writes the piece. */
void page_flush_if_large(Page *page);
