/* The table of bodies against poses and clips, in words. */
#include "base/memory.h"
#include "report/wording.h"

enum { MOST_CELLS_NAMED = 8, MOST_FINDINGS_NAMED = 5 };

const CellVerdict told_cell_verdicts[3] = {CELL_FAIL, CELL_STAGED, CELL_WAIVED};

const char *case_kind_word(CaseKind kind)
{
    return kind == KIND_STAGED_POSE ? "staged pose" : case_kind_name(kind);
}

static void add_names(const BodyCells *body, CaseKind kind, CellVerdict verdict, Text *line)
{
    Text names = {0};
    size_t total = 0, count = 0;
    FOR_EACH (const Cell, cell, body->cells, body->count) {
        total += cell->kind == kind;
        if (cell->kind != kind || cell->verdict != verdict || count++ >= MOST_CELLS_NAMED)
            continue;
        text_addf(&names, "%s%s", count > 1 ? ", " : "", cell->name);
        if (!isnan(cell->time_s))
            text_addf(&names, " at %.4g s", cell->time_s);
    }
    if (count > MOST_CELLS_NAMED)
        text_addf(&names, " and %zu more", count - MOST_CELLS_NAMED);
    if (count)
        text_addf(line, "%s%zu of %zu %s%s (%s)", line->length ? "; " : "", count, total,
                  case_kind_word(kind), total == 1 ? "" : "s", names.data);
    text_free(&names);
}

char *cells_line(const BodyCells *body, CellVerdict verdict)
{
    Text line = {0};
    for (CaseKind kind = KIND_POSE; kind < CASE_KIND_COUNT; kind++)
        add_names(body, kind, verdict, &line);
    return line.length ? text_take(&line) : NULL;
}

static bool is_of_motion(const StoredFinding *finding)
{
    return (finding->pose || finding->clip) &&
           (text_equal(finding->cause, cause_names[finding->pose ? CAUSE_POSE : CAUSE_CLIP]) ||
            text_equal(finding->cause, cause_names[CAUSE_MESH]));
}

/* One mistake in an exporter or a retargeter spoils a whole library. */
static bool are_alike(const StoredFinding *a, const StoredFinding *b)
{
    return text_equal(a->body, b->body) && text_equal(a->code, b->code) &&
           text_equal(a->cause, b->cause) && text_equal(finding_heading(a), finding_heading(b)) &&
           is_of_motion(a) && is_of_motion(b);
}

bool finding_repeats(const StoredFindings *findings, const StoredFinding *finding)
{
    for (const StoredFinding *earlier = findings->items; earlier < finding; earlier++)
        if (are_alike(earlier, finding))
            return true;
    return false;
}

char *finding_repeats_line(const StoredFindings *findings, const StoredFinding *first)
{
    Text line = {0};
    size_t count = 0;
    for (const StoredFinding *other = first + 1; other < findings->items + findings->count;
         other++) {
        if (!are_alike(first, other) || count++ >= MOST_FINDINGS_NAMED)
            continue;
        text_addf(&line, "%s%s", count > 1 ? ", " : "Likewise in ",
                  other->clip ? other->clip : other->pose);
        if (other->clip)
            text_addf(&line, " at %.4g s", other->time_s);
        text_addf(&line, " (finding %td, %s)", other - findings->items + 1, other->where);
    }
    if (count > MOST_FINDINGS_NAMED)
        text_addf(&line, " and %zu more", count - MOST_FINDINGS_NAMED);
    return count ? text_take(&line) : NULL;
}
