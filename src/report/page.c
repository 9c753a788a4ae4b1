#include "report/page.h"

#include <errno.h>
#include <string.h>

#include "base/base64.h"
#include "base/memory.h"
#include "base/unicode.h"

/* Each piece costs a start of gnuplot. */
enum { PIECE_BYTES = 2 << 20, PIECE_PLOTS = 100 };

/* The results of about three bodies. Each has some 30 kB of plots. */
enum { MOST_RESULTS_IN_FULL = 100 };

typedef struct PagePlot {
    size_t offset;
    char *caption;
} PagePlot;

Page page_begin(const Report *report, FILE *file)
{
    /* With a third more for base64, and the text, a page of 200 bodies stays under 15 MB. A small
     * cast has more to spare for its lesser findings. */
    static const double leads_bytes = 4e6, sheet_bytes = 3.5e6, least_bytes = 3e5,
                        spare_bytes = 1.5e6;
    size_t ran = 0;
    FOR_EACH (const Result, result, report->results.results, report->results.count)
        ran += result->body && result->verdict != VERDICT_SKIP;
    size_t share = (size_t)(least_bytes + spare_bytes / (1 + (double)ran / MOST_RESULTS_IN_FULL));
    return (Page){report, file, .is_crowded = ran > MOST_RESULTS_IN_FULL,
                  .purses = {[PURSE_LEADS] = (size_t)leads_bytes,
                             [PURSE_STILLS] = share,
                             [PURSE_SHEET] = (size_t)sheet_bytes,
                             [PURSE_REST] = share},
                  .has_tile = NEW(bool, report->illustrations.count)};
}

bool page_affords(Page *page, Purse purse, size_t bytes)
{
    if (!page->is_crowded)
        return true;
    if (bytes > page->purses[purse])
        return false;
    page->purses[purse] -= bytes;
    return true;
}

static void add_escaped(Text *text, const char *string)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    Text printable = {0};
    text_add_printable(&printable, string ? string : "");
    for (const char *c = text_string(&printable); *c; c++) {
        const char *found = strchr(special, *c);
        if (found)
            text_add(text, entities[found - special]);
        else
            text_add_bytes(text, c, 1);
    }
    text_free(&printable);
}

void markup_add(Text *text, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *hole; (hole = strstr(markup, "{}")); markup = hole + 2) {
        text_add_bytes(text, markup, (size_t)(hole - markup));
        add_escaped(text, va_arg(arguments, const char *));
    }
    va_end(arguments);
    text_add(text, markup);
}

static void add_figure(Text *html, const char *kind, const char *type, const char *caption,
                       const Text *bytes)
{
    markup_add(html, "<figure class=\"{}\"><img alt=\"{}\" src=\"", kind, caption);
    base64_add_data_uri(html, type, bytes);
    markup_add(html, "\"><figcaption>{}</figcaption></figure>\n", caption);
}

void page_add_file(Page *page, const char *name, const char *caption, const Text *bytes)
{
    bool is_png = text_has_suffix(name, ".png");
    if (is_png || text_has_suffix(name, ".jpg")) {
        add_figure(&page->html, "picture", is_png ? "image/png" : "image/jpeg", caption, bytes);
        return;
    }
    page_add(page, "<p class=\"file\"><a download=\"{}\" href=\"", name);
    base64_add_data_uri(&page->html, "application/octet-stream", bytes);
    page_add(page, "\">{}</a> {}</p>\n", name, caption);
}

void page_add_plot(Page *page, const char *script, const char *caption, const char *rows,
                   double limit, const char *unit)
{
    size_t number = plot_add(&page->plots, script, rows, limit, unit);
    *APPEND(page->places, number) = (PagePlot){page->html.length, text_copy(caption)};
}

static void page_flush(Page *page)
{
    Text piece = {0};
    const char *source = text_string(&page->html);
    size_t copied = page->notice_at;
    text_add_bytes(&piece, source, copied);
    Error problem;
    if (!plot_draw_all(&page->plots, &problem)) {
        markup_add(&piece, "<p class=\"notice\">{}</p>\n", problem.message);
        page->plot_problem = *page->plot_problem.message ? page->plot_problem : problem;
    }
    for (size_t i = 0; i < page->plots.count; i++) {
        PagePlot *place = &page->places[i];
        text_add_bytes(&piece, source + copied, place->offset - copied);
        copied = place->offset;
        if (page->plots.plots[i].svg.length)
            add_figure(&piece, "plot", "image/svg+xml", place->caption, &page->plots.plots[i].svg);
        free(place->caption);
    }
    text_add(&piece, source + copied);
    if (fwrite(piece.data, 1, piece.length, page->file) != piece.length || fflush(page->file) != 0)
        error_write_system(&page->error, errno, "cannot write the page");
    text_free(&piece);
    free(page->places);
    plot_list_free(&page->plots);
    text_free(&page->html);
    page->places = NULL;
    page->plots = (PlotList){0};
    page->notice_at = 0;
}

void page_end(Page *page)
{
    page_flush(page);
    free(page->has_tile);
}

void page_flush_if_large(Page *page)
{
    if (page->html.length >= PIECE_BYTES || page->plots.count >= PIECE_PLOTS)
        page_flush(page);
}
