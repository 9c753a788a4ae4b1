/* The table of bodies against poses and clips, the gravest first. Each cell leads to its evidence.
 */
#include "base/memory.h"
#include "report/html.h"

/* The JSON and the store have the rest. */
enum { MOST_BODIES = 500, MOST_CASES = 200, MOST_CELLS = 12000 };
/* With more, each body gets a row. */
enum { MOST_BODY_COLUMNS = 12 };

typedef struct Grid {
    const BodyCells *bodies[MOST_BODIES];
    const Cell *cases[MOST_CASES]; /* the gravest cell of each */
    size_t body_count, case_count;
    size_t counts[CELL_VERDICT_COUNT]; /* of the whole table */
    bool is_cut;
} Grid;

static CellVerdict gravest_of(const BodyCells *body)
{
    CellVerdict gravest = CELL_PASS;
    FOR_EACH (const Cell, cell, body->cells, body->count)
        gravest = cell->verdict > gravest ? cell->verdict : gravest;
    return gravest;
}

static bool share_case(const Cell *a, const Cell *b)
{
    return a->kind == b->kind && text_equal(a->name, b->name);
}

static void offer_case(Grid *grid, const Cell *cell)
{
    for (size_t i = 0; i < grid->case_count; i++)
        if (share_case(grid->cases[i], cell))
            return;
    if (grid->case_count < MOST_CASES && grid->case_count * grid->body_count < MOST_CELLS)
        grid->cases[grid->case_count++] = cell;
    else
        grid->is_cut = true;
}

static Grid lay_out(const CellTable *table)
{
    Grid grid = {.is_cut = table->count > MOST_BODIES};
    FOR_EACH (const BodyCells, body, table->bodies, table->count)
        FOR_EACH (const Cell, cell, body->cells, body->count)
            grid.counts[cell->verdict]++;
    for (int verdict = CELL_FAIL; verdict >= CELL_PASS; verdict--)
        FOR_EACH (const BodyCells, body, table->bodies, table->count)
            if (grid.body_count < MOST_BODIES && (int)gravest_of(body) == verdict)
                grid.bodies[grid.body_count++] = body;
    /* The poses are what bodies have in common. */
    for (int verdict = CELL_FAIL; verdict >= CELL_PASS; verdict--)
        for (CaseKind kind = KIND_POSE; kind < CASE_KIND_COUNT; kind++)
            for (size_t i = 0; i < grid.body_count; i++)
                FOR_EACH (const Cell, cell, grid.bodies[i]->cells, grid.bodies[i]->count)
                    if ((int)cell->verdict == verdict && cell->kind == kind)
                        offer_case(&grid, cell);
    return grid;
}

/* Its finding's card; or else its property, its tile, or the property that measures most of it. */
Phrase html_cell_anchor(const Page *page, const char *body, const Cell *cell)
{
    const Report *report = page->report;
    const cJSON *number;
    cJSON_ArrayForEach (number, cell->findings)
        if (number->valueint > 0 && (size_t)number->valueint <= report->findings.count &&
            finding_heading(&report->findings.items[number->valueint - 1]))
            return phrase_format("finding-%d", number->valueint);
    const char *property = json_first_string(cell->properties);
    Illustrations tiles = cell->kind == KIND_POSE && !property
                              ? illustrations_tiles(&report->illustrations, body)
                              : (Illustrations){0};
    FOR_EACH (const Illustration, tile, tiles.items, tiles.count)
        if (text_equal(tile->pose, cell->name) &&
            page->has_tile[tile - report->illustrations.items])
            return html_tile_anchor(page, tile);
    ResultList own = {0};
    while (bodies_next(&report->results, &own) && !text_equal(own.results->body, body))
        continue;
    const Result *result = result_list_find(&own,
                                            property                  ? property
                                            : cell->kind == KIND_CLIP ? "skin.clips"
                                                                      : "skin.named_poses",
                                            body);
    return result ? html_anchor(page, result)
                  : phrase_format("body-%s", html_anchor(page, own.results).text);
}

static void add_cell(Page *page, const BodyCells *body, const Cell *like)
{
    const Cell *cell = body->cells;
    while (cell < body->cells + body->count && !share_case(cell, like))
        cell++;
    if (cell == body->cells + body->count) {
        page_add(page, "<td>none");
        return;
    }
    const char *verdict = cell_verdict_names[cell->verdict];
    page_add(page, "<td><a class=\"{}{}\" href=\"#{}\">{}</a>",
             cell->verdict == CELL_PASS ? "" : "badge ", verdict,
             html_cell_anchor(page, body->body, cell).text, verdict);
    if (!isnan(cell->share))
        page_add(page, " {}", measure_phrase(cell->share, "×").text);
    if (!isnan(cell->time_s))
        page_add(page, " at {} s", phrase_format("%.4g", cell->time_s).text);
    const cJSON *number;
    cJSON_ArrayForEach (number, cell->findings)
        page_add(page, "{} {}{}",
                 number != cell->findings->child ? ""
                 : number->next                  ? "; findings"
                                                 : "; finding",
                 number_exact(number->valuedouble).text, number->next ? "," : "");
    if (cell->failure)
        page_add(page, "; replay {}", number_exact((double)cell->failure).text);
}

static void add_heading(Page *page, const Grid *grid, bool of_body, size_t at, const char *scope)
{
    if (of_body)
        page_add(page, "<th scope=\"{}\">{}", scope, grid->bodies[at]->body);
    else
        page_add(page, "<th scope=\"{}\">{} <small>{}</small>", scope, grid->cases[at]->name,
                 case_kind_word(grid->cases[at]->kind));
}

static void add_rows(Page *page, const Grid *grid)
{
    bool by_body = grid->body_count > MOST_BODY_COLUMNS;
    size_t rows = by_body ? grid->body_count : grid->case_count;
    size_t columns = by_body ? grid->case_count : grid->body_count;
    page_add(page, "<thead><tr><th scope=\"col\">{}", by_body ? "Body" : "Pose or clip");
    for (size_t column = 0; column < columns; column++)
        add_heading(page, grid, !by_body, column, "col");
    page_add(page, "</thead>\n<tbody>");
    for (size_t row = 0; row < rows; row++) {
        page_add(page, "\n<tr>");
        add_heading(page, grid, by_body, row, "row");
        for (size_t column = 0; column < columns; column++)
            add_cell(page, grid->bodies[by_body ? row : column],
                     grid->cases[by_body ? column : row]);
    }
    page_add(page, "</tbody>");
}

void html_add_table(Page *page)
{
    if (!page->report->table.count)
        return;
    const Grid grid = lay_out(&page->report->table);
    page_add(page, "<h2 id=\"table\">Poses and clips</h2>\n<p id=\"table-key\"><b>");
    const char *comma = "";
    for (int verdict = CELL_FAIL; verdict >= CELL_PASS; verdict--) {
        if (!grid.counts[verdict])
            continue;
        page_add(page, "{}{}: {}", comma, cell_verdict_names[verdict],
                 count_phrase((int64_t)grid.counts[verdict]).text);
        comma = ", ";
    }
    page_add(page,
             ".</b> A cell opens its evidence, and gives its worst share of a limit (×) and the "
             "number for <code>rigproof replay</code>.{}</p>\n"
             "<div class=\"table\" role=\"region\" aria-labelledby=\"table\" tabindex=\"0\">"
             "<table aria-labelledby=\"table\" aria-describedby=\"table-key\">\n",
             grid.is_cut ? " These are the gravest; the JSON and the view v_cells have all." : "");
    add_rows(page, &grid);
    page_add(page, "</table></div>\n");
}
