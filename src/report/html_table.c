/* The table of bodies against poses and clips: a column for each body, the gravest first. */
#include "base/memory.h"
#include "report/html.h"

/* The JSON and the store have the rest. */
enum { MOST_COLUMNS = 12, MOST_ROWS = 60 };

typedef struct Grid {
    const BodyCells *columns[MOST_COLUMNS];
    const Cell *rows[MOST_ROWS]; /* the gravest cell of each */
    size_t column_count, row_count;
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

static bool share_row(const Cell *a, const Cell *b)
{
    return a->kind == b->kind && text_equal(a->name, b->name);
}

static void offer_row(Grid *grid, const Cell *cell)
{
    for (size_t i = 0; i < grid->row_count; i++)
        if (share_row(grid->rows[i], cell))
            return;
    if (grid->row_count < MOST_ROWS)
        grid->rows[grid->row_count++] = cell;
    else
        grid->is_cut = true;
}

static Grid lay_out(const CellTable *table)
{
    Grid grid = {.is_cut = table->count > MOST_COLUMNS};
    FOR_EACH (const BodyCells, body, table->bodies, table->count)
        FOR_EACH (const Cell, cell, body->cells, body->count)
            grid.counts[cell->verdict]++;
    for (int verdict = CELL_FAIL; verdict >= CELL_PASS; verdict--)
        FOR_EACH (const BodyCells, body, table->bodies, table->count)
            if (grid.column_count < MOST_COLUMNS && (int)gravest_of(body) == verdict)
                grid.columns[grid.column_count++] = body;
    for (int verdict = CELL_FAIL; verdict >= CELL_PASS; verdict--)
        for (size_t i = 0; i < grid.column_count; i++)
            FOR_EACH (const Cell, cell, grid.columns[i]->cells, grid.columns[i]->count)
                if ((int)cell->verdict == verdict)
                    offer_row(&grid, cell);
    return grid;
}

static void add_cell(Page *page, const char *body, const Cell *cell)
{
    const char *verdict = cell_verdict_names[cell->verdict];
    const char *property = cJSON_GetStringValue(cJSON_GetArrayItem(cell->properties, 0));
    const Result *result =
        property ? result_list_find(&page->report->results, property, body) : NULL;
    page_add(page, "<td class=\"{}\">", verdict);
    if (result)
        page_add(page, "<a class=\"badge\" href=\"#{}\" title=\"{}\">{}</a>",
                 html_anchor(page, result).text, property, verdict);
    else
        page_add(page, "{}", verdict);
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
    page_add(page, "</td>");
}

static void add_row(Page *page, const Grid *grid, const Cell *row)
{
    page_add(page, "<tr><th scope=\"row\">{} <small>{}</small></th>", row->name,
             case_kind_word(row->kind));
    for (size_t i = 0; i < grid->column_count; i++) {
        const BodyCells *body = grid->columns[i];
        size_t at = 0;
        while (at < body->count && !share_row(&body->cells[at], row))
            at++;
        if (at < body->count)
            add_cell(page, body->body, &body->cells[at]);
        else
            page_add(page, "<td class=\"skip\">none</td>");
    }
    page_add(page, "</tr>\n");
}

void html_add_table(Page *page)
{
    if (!page->report->table.count)
        return;
    const Grid grid = lay_out(&page->report->table);
    page_add(page, "<h2 id=\"table\">Poses and clips</h2>\n<details class=\"more\"{}><summary>",
             grid.rows[0]->verdict > CELL_WARN ? " open" : "");
    const char *comma = "";
    for (int verdict = CELL_FAIL; verdict >= CELL_PASS; verdict--) {
        if (!grid.counts[verdict])
            continue;
        page_add(page, "{}{}: {}", comma, cell_verdict_names[verdict],
                 count_phrase((int64_t)grid.counts[verdict]).text);
        comma = ", ";
    }
    page_add(
        page,
        "</summary>\n<p id=\"table-key\">Each body in each pose and clip, with its worst share "
        "of a limit (×) and the number for <code>rigproof replay</code>.{}</p>\n"
        "<div class=\"table\" role=\"region\" aria-labelledby=\"table\" tabindex=\"0\">"
        "<table aria-labelledby=\"table\" aria-describedby=\"table-key\">\n"
        "<thead><tr><th scope=\"col\">Pose or clip</th>",
        grid.is_cut ? " These are the gravest; the JSON and the view v_cells have all." : "");
    for (size_t i = 0; i < grid.column_count; i++)
        page_add(page, "<th scope=\"col\">{}</th>", grid.columns[i]->body);
    page_add(page, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < grid.row_count; i++)
        add_row(page, &grid, grid.rows[i]);
    page_add(page, "</tbody></table></div></details>\n");
}
