/* The contact sheet: a line for each body, the gravest first, with its hands in each shipped pose.
 */
#include "base/base64.h"
#include "base/memory.h"
#include "report/html.h"

/* Past these, and below any that do not pass, they stay folded. */
enum { MOST_OPEN_PASSES = 8 };

Phrase html_tile_anchor(const Page *page, const Illustration *tile)
{
    return phrase_format("tile-%td", tile - page->report->illustrations.items);
}

static void add_tile(Page *page, const Illustration *tile)
{
    const Cell *cell = cell_table_find(&page->report->table, tile->body, KIND_POSE, tile->pose);
    Text bytes = {0};
    store_load_blob(page->report->store, tile->blob_id, &bytes, &page->error);
    page_add(page, "<figure id=\"{}\"><img alt=\"The hands in {}\" src=\"",
             html_tile_anchor(page, tile).text, tile->pose);
    base64_add_data_uri(&page->html, "image/jpeg", &bytes);
    page_add(page, "\"><figcaption>{}", tile->pose);
    if (cell && cell->verdict != CELL_PASS)
        page_add(page, " <a class=\"badge {}\" href=\"#{}\">{}</a>",
                 cell_verdict_names[cell->verdict], html_cell_anchor(page, tile->body, cell).text,
                 cell_verdict_names[cell->verdict]);
    page_add(page, "</figcaption></figure>");
    text_free(&bytes);
}

static void add_tiles(Page *page, const char *body)
{
    Illustrations tiles = illustrations_tiles(&page->report->illustrations, body);
    size_t size = illustrations_size(&tiles, ILLUSTRATION_TILE);
    if (!size)
        return;
    if (!page_affords(page, PURSE_SHEET, size)) {
        page_add(page,
                 "<small class=\"tiles\">Its hands are left out, to keep this page small.</small>");
        return;
    }
    page_add(page, "<div class=\"tiles\">");
    FOR_EACH (const Illustration, tile, tiles.items, tiles.count) {
        add_tile(page, tile);
        page->has_tile[tile - page->report->illustrations.items] = true;
    }
    page_add(page, "</div>");
}

static void add_bodies_with(Page *page, Verdict verdict)
{
    for (ResultList body = {0}; bodies_next_with(&page->report->results, verdict, &body);) {
        page_add(page,
                 "<div class=\"body\"><span class=\"badge {}\">{}</span><a href=\"#body-{}\">{}</a>"
                 "<small>{}</small>",
                 verdict_name(verdict), verdict_word(verdict), html_anchor(page, body.results).text,
                 body.results->body, verdicts_phrase(&body).text);
        add_tiles(page, body.results->body);
        page_add(page, "</div>\n");
        page_flush_if_large(page);
    }
}

void html_add_sheet(Page *page)
{
    size_t passed = 0, count = bodies_count(&page->report->results);
    for (ResultList body = {0}; bodies_next_with(&page->report->results, VERDICT_PASS, &body);)
        passed++;
    if (!count)
        return;
    bool folds = passed > MOST_OPEN_PASSES && passed < count;
    page_add(page, "<h2 id=\"bodies\">Contact sheet</h2>\n");
    add_bodies_with(page, VERDICT_FAIL);
    add_bodies_with(page, VERDICT_INCONCLUSIVE);
    add_bodies_with(page, VERDICT_WAIVED);
    add_bodies_with(page, VERDICT_STAGED);
    if (folds)
        page_add(page, "<details class=\"more\"><summary>{} bodies pass</summary>\n",
                 count_phrase((int64_t)passed).text);
    add_bodies_with(page, VERDICT_PASS);
    page_add(page, folds ? "</details>\n" : "");
}
