/* A run's findings, each with links to the properties that show it. */
#include "base/memory.h"
#include "report/html.h"

/* The rest, repeats, and all that are less grave than the first, are folded away. */
enum { MOST_OPEN_FINDINGS = 8 };

static void add_links(Page *page, const StoredFinding *finding)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, finding->properties) {
        const Result *result =
            result_list_find(&page->report->results, cJSON_GetStringValue(name), finding->body);
        if (result)
            page_add(page, "{} <a href=\"#{}\">{}</a>",
                     name == finding->properties->child ? "; seen in" : ",",
                     html_anchor(page, result).text, result->name);
    }
}

static void add_finding(Page *page, const StoredFinding *finding, bool repeats)
{
    const StoredFindings *findings = &page->report->findings;
    const char *heading = finding_heading(finding);
    char *facts = finding_facts(finding);
    page_add(page,
             "<div class=\"finding\"><span class=\"badge {}\">{}</span><div><p><b>{}</b> of {} "
             "<small>finding {}, {}",
             text_equal(heading, "error") ? "fail" : heading, heading, finding->where,
             finding->body, count_phrase(finding - findings->items + 1).text, finding->code);
    add_links(page, finding);
    page_add(page, "</small></p>\n<p>{}. {} Fix: {}</p>", finding->message, facts, finding->fix);
    char *others = repeats ? NULL : finding_repeats_line(findings, finding);
    if (others)
        page_add(page, "<p>{}: see <a href=\"#table\">the table</a>.</p>", others);
    page_add(page, "</div></div>\n");
    free(others);
    free(facts);
}

void html_add_findings(Page *page)
{
    const StoredFindings *findings = &page->report->findings;
    size_t shown = 0;
    bool is_folded = false;
    for (int repeats = 0; repeats < 2; repeats++) {
        FOR_EACH (const StoredFinding, finding, findings->items, findings->count) {
            if (!finding_heading(finding) || finding_repeats(findings, finding) != repeats)
                continue;
            if (shown == 0)
                page_add(page, "<h2 id=\"findings\">Findings</h2>\n");
            bool is_lesser = repeats || !text_equal(finding->severity, findings->items->severity);
            if (!is_folded && shown > 0 && (shown == MOST_OPEN_FINDINGS || is_lesser)) {
                page_add(page, "<details class=\"more\"><summary>More findings</summary>\n");
                is_folded = true;
            }
            add_finding(page, finding, repeats);
            shown++;
        }
    }
    page_add(page, is_folded ? "</details>\n" : "");
}
