/* The lists of results: those that need attention, and then all of them. */
#include <string.h>

#include "base/memory.h"
#include "report/html.h"
#include "report/skips.h"

static const char COLUMN_HEADS[] =
    "<div class=\"row head\"><span></span><span class=\"name\">property</span>"
    "<span>cases</span><span>worst</span><span>limit</span></div>\n";

bool html_needs_attention(const Result *result)
{
    Verdict verdict = result->verdict;
    return verdict == VERDICT_FAIL || verdict == VERDICT_INCONCLUSIVE ||
           verdict_is_excused(verdict);
}

static size_t count_problems(const ResultList *results)
{
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++)
        count += html_needs_attention(&results->results[i]);
    return count;
}

/* One fault usually fails several properties, so those that show it come first. */
static void add_problems_of(Page *page, const ResultList *body)
{
    if (body->results->body)
        page_add(page, "<h3 id=\"body-{}\">{}</h3>\n", html_anchor(page, body->results).text,
                 body->results->body);
    page_add(page, COLUMN_HEADS);
    for (int pictured = 1; pictured >= 0; pictured--)
        FOR_EACH (const Result, result, body->results, body->count)
            if (html_needs_attention(result) && html_has_picture(result) == pictured)
                html_add_result(page, result, false);
}

static void add_problems(Page *page)
{
    size_t count = count_problems(&page->report->results);
    if (!count)
        return;
    page_add(page,
             "<details class=\"group\" id=\"problems\"><summary><h3>Those that need attention</h3> "
             "<small>{}</small></summary>\n",
             count_phrase((int64_t)count).text);
    for (int failed = 1; failed >= 0; failed--)
        for (ResultList body = {0}; bodies_next(&page->report->results, &body);)
            if (count_problems(&body) && (bodies_verdict(&body) == VERDICT_FAIL) == failed)
                add_problems_of(page, &body);
    page_add(page, "</details>\n");
}

static void add_group(Page *page, const ResultList *group, const char *name, bool open)
{
    const char *verdict = count_problems(group) ? verdict_name(result_list_verdict(group)) : "";
    if (group->results->body && !count_problems(group))
        page_add(page, "<span id=\"body-{}\"></span>", html_anchor(page, group->results).text);
    page_add(page,
             "<details class=\"group\"{}><summary><h3>{}</h3> <small class=\"{}\">{}</small>"
             "</summary>\n",
             open ? " open" : "", name, verdict, verdicts_phrase(group).text);
    page_add(page, COLUMN_HEADS);
    FOR_EACH (const Result, result, group->results, group->count)
        if (result->verdict != VERDICT_SKIP)
            html_add_result(page, result, html_needs_attention(result));
    page_add(page, "</details>\n");
}

static bool skip_alike(const Result *a, const Result *b)
{
    return a->verdict == b->verdict && text_equal(a->reason, b->reason);
}

static bool is_first_of_its_reason(const Result *result, const ResultList *body)
{
    for (const Result *earlier = body->results; earlier < result; earlier++)
        if (skip_alike(earlier, result))
            return false;
    return true;
}

static void add_reason(Page *page, const Result *first, const ResultList *body)
{
    page_add(page, "<p><b>{}{}{}</b>:", first->body, first->body ? ": " : "", first->reason);
    for (const Result *result = first; result < body->results + body->count; result++)
        if (skip_alike(first, result))
            page_add(page, "{} <span id=\"{}\" title=\"{}\">{}</span>", result == first ? "" : ",",
                     html_anchor(page, result).text, result->claim, result->name);
    page_add(page, "</p>\n");
}

static void add_skips(Page *page, SkipKind kind)
{
    char *line = skips_line(page->report, kind, "");
    if (!line)
        return;
    page_add(page, "<details class=\"more\"><summary>{}</summary>\n", line);
    free(line);
    for (ResultList body = {0}; bodies_next(&page->report->results, &body);)
        FOR_EACH (const Result, result, body.results, body.count)
            if (is_skip_of(result, kind) && is_first_of_its_reason(result, &body))
                add_reason(page, result, &body);
    page_add(page, "</details>\n");
}

/* A body's properties are one group; the others group by all but the last part of their names. */
void html_add_properties(Page *page, bool open)
{
    const ResultList *results = &page->report->results;
    page_add(page, "<h2 id=\"properties\">Properties</h2>\n");
    add_problems(page);
    for (ResultList group = {0}; bodies_next(results, &group);) {
        const char *body = group.results->body, *name = group.results->name,
                   *dot = strrchr(name, '.');
        size_t length = dot ? (size_t)(dot - name) : strlen(name), count = 0;
        bool ran = false;
        while (count < group.count &&
               (body || !strncmp(group.results[count].name, name, length + 1)))
            ran |= group.results[count++].verdict != VERDICT_SKIP;
        group.count = count;
        if (ran || body)
            add_group(page, &group, body ? body : phrase_format("%.*s", (int)length, name).text,
                      open);
    }
    for (int kind = 0; kind < SKIP_KIND_COUNT; kind++)
        add_skips(page, (SkipKind)kind);
}
