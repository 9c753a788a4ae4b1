/* Lint is every check of the table that has no command of its own. It counts their errors. */
#include <stdlib.h>

#include "skin/checks/table.h"

static void add_counts(const Body *body, const Findings *findings, Text *text)
{
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        size_t count = 0;
        for (size_t i = 0; i < findings->count; i++)
            count += findings->items[i].rule->severity == severity;
        text_addf(text, "%s%zu %s%s", severity ? ", " : "", count, severity_names[severity],
                  count == 1 ? "" : "s");
    }
    text_addf(text, " in %zu vertices\n", body->vertex_count);
}

static int by_rule(const void *a, const void *b)
{
    return (int)(((const Finding *)a)->rule - ((const Finding *)b)->rule);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    for (const CheckRow *row = skin_checks; row->check; row++) {
        size_t known = findings->count;
        if (!row->check->command)
            row->check->inspect(inspection, findings);
        if (findings->count > known)
            qsort(findings->items + known, findings->count - known, sizeof(Finding), by_rule);
    }
    findings_sort(findings);
    /* Only now, since a check reads what those above it found anywhere. */
    findings_keep_in_focus(findings, character->focus);
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rule->severity == SEVERITY_ERROR)
            findings->measure += (double)findings->items[i].count;
    if (inspection->report && inspection->is_verbose)
        add_counts(character->body, findings, inspection->report);
    if (inspection->report)
        findings_add_report(character, findings, inspection->report);
}

const SkinCheck lint_check = {
    (const Rule[]){{0}},
    inspect,
    "lint",
    "errors",
    .claims = {{"skin.lint", "The weights that the file stores have no error."}},
    .needs_no_hands = true,
};
