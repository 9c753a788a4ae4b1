/* The lists of results: each body on a line, those that need attention, and then all of them. */
#include <string.h>

#include "base/memory.h"
#include "report/html.h"
#include "report/skips.h"

/* Past these, the rest stays folded, so that the page can still be scanned. */
enum { MOST_OPEN_PROBLEMS = 3, MOST_OPEN_BODIES = 2, MOST_OPEN_PASSES = 8 };

static const char COLUMN_HEADS[] =
    "<div class=\"row head\"><span></span><span class=\"name\">property</span>"
    "<span>cases</span><span>worst</span><span>limit</span></div>\n";

static void add_bodies_with(Page *page, Verdict verdict)
{
    /* The verdicts differ in shape as well as in colour. */
    static const char *const marks[VERDICT_COUNT] = {
        [VERDICT_FAIL] = "×",   [VERDICT_INCONCLUSIVE] = "?", [VERDICT_SKIP] = "–",
        [VERDICT_WAIVED] = "w", [VERDICT_MEASURED] = "m",     [VERDICT_STAGED] = "s"};
    for (ResultList body = {0}; bodies_next_with(&page->report->results, verdict, &body);) {
        page_add(page,
                 "<div class=\"body\"><span class=\"badge {}\">{}</span><a href=\"#body-{}\">{}</a>"
                 "<span class=\"cells\">",
                 verdict_name(verdict), verdict_word(verdict), html_anchor(page, body.results).text,
                 body.results->body);
        FOR_EACH (const Result, result, body.results, body.count)
            page_add(page, "<a class=\"{}\" href=\"#{}\" title=\"{}: {}\">{}</a>",
                     verdict_name(result->verdict), html_anchor(page, result).text, result->name,
                     verdict_word(result->verdict), marks[result->verdict]);
        page_add(page, "</span><small>{}</small></div>\n", verdicts_phrase(&body).text);
    }
}

void html_add_bodies(Page *page)
{
    size_t passed = 0;
    for (ResultList body = {0}; bodies_next_with(&page->report->results, VERDICT_PASS, &body);)
        passed++;
    bool folds = passed > MOST_OPEN_PASSES && passed < bodies_count(&page->report->results);
    page_add(page, "<h2 id=\"bodies\">Bodies</h2>\n");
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

static bool needs_attention(const Result *result)
{
    Verdict verdict = result->verdict;
    return verdict == VERDICT_FAIL || verdict == VERDICT_INCONCLUSIVE ||
           verdict_is_excused(verdict);
}

static size_t count_problems(const ResultList *results)
{
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++)
        count += needs_attention(&results->results[i]);
    return count;
}

/* One fault usually fails several properties, so those that show it come first. */
static void add_problems_of(Page *page, const ResultList *body, int *opened)
{
    bool are_few = count_problems(&page->report->results) <= MOST_OPEN_PROBLEMS, is_first = true;
    if (body->results->body)
        page_add(page, "<h3 id=\"body-{}\">{}</h3>\n", html_anchor(page, body->results).text,
                 body->results->body);
    page_add(page, COLUMN_HEADS);
    for (int pictured = 1; pictured >= 0; pictured--) {
        FOR_EACH (const Result, result, body->results, body->count) {
            if (!needs_attention(result) || html_has_picture(result) != pictured)
                continue;
            bool open = are_few || (is_first && (*opened)++ < MOST_OPEN_PROBLEMS);
            html_add_result(page, result, open, false);
            is_first = false;
        }
    }
}

void html_add_problems(Page *page)
{
    if (!count_problems(&page->report->results))
        return;
    page_add(page, "<h2 id=\"problems\">What needs attention</h2>\n");
    int opened = 0;
    for (int failed = 1; failed >= 0; failed--)
        for (ResultList body = {0}; bodies_next(&page->report->results, &body);)
            if (count_problems(&body) && (bodies_verdict(&body) == VERDICT_FAIL) == failed)
                add_problems_of(page, &body, &opened);
}

static bool has_own_figure(const Result *result)
{
    const Example *worst = result_worst_example(result);
    return worst && worst->explanation.attachment_count;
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
    bool shows_a_figure = false;
    FOR_EACH (const Result, result, group->results, group->count) {
        if (result->verdict == VERDICT_SKIP)
            continue;
        bool is_above = needs_attention(result);
        bool shows = !shows_a_figure && !is_above && has_own_figure(result);
        shows_a_figure |= shows;
        html_add_result(page, result, shows, is_above);
    }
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
void html_add_properties(Page *page)
{
    const ResultList *results = &page->report->results;
    bool few_bodies = bodies_count(results) <= MOST_OPEN_BODIES;
    page_add(page, "<h2 id=\"properties\">Every property</h2>\n");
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
                      ran && (!body || few_bodies));
    }
    for (int kind = 0; kind < SKIP_KIND_COUNT; kind++)
        add_skips(page, (SkipKind)kind);
}
