/* A run's findings, each with links to the properties that show it. */
#include "base/memory.h"
#include "report/html.h"

/* The rest are folded away. */
enum { MOST_OPEN_FINDINGS = 12 };

static void add_links(Page *page, const StoredFinding *finding)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, finding->properties) {
        const Result *result =
            result_list_find(&page->report->results, cJSON_GetStringValue(name), finding->body);
        if (result)
            page_add(page, "{} <a href=\"#{}\">{}</a>",
                     name == finding->properties->child ? "Seen in" : ",",
                     html_anchor(page, result).text, result->name);
    }
}

static void add_finding(Page *page, const StoredFinding *finding, size_t number)
{
    const char *heading = finding_heading(finding);
    char *facts = finding_facts(finding);
    page_add(page,
             "<div class=\"finding\"><span class=\"badge {}\">{}</span><div><p><b>{}</b> of {} "
             "<small>finding {}, {}</small></p>\n<p>{}.</p><p>{}</p><p>Fix: {}</p><p><small>",
             text_equal(heading, "error") ? "fail" : heading, heading, finding->where,
             finding->body, count_phrase((int64_t)number).text, finding->code, finding->message,
             facts, finding->fix);
    add_links(page, finding);
    page_add(page, "</small></p></div></div>\n");
    free(facts);
}

void html_add_findings(Page *page)
{
    const StoredFindings *findings = &page->report->findings;
    size_t shown = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (!finding_heading(&findings->items[i]))
            continue;
        if (shown == 0)
            page_add(page, "<h2 id=\"findings\">Findings</h2>\n");
        if (shown++ == MOST_OPEN_FINDINGS)
            page_add(page, "<details class=\"more\"><summary>More findings</summary>\n");
        add_finding(page, &findings->items[i], i + 1);
    }
    page_add(page, shown > MOST_OPEN_FINDINGS ? "</details>\n" : "");
}
