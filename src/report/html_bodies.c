/* Every body on one line, with a cell for each of its properties. */
#include "report/html.h"

/* More are folded away when other bodies need the room. */
enum { MOST_OPEN_PASSES = 8 };

/* The verdicts differ in shape as well as in colour. */
static const char *mark_of(Verdict verdict)
{
    static const char *const marks[] = {
        [VERDICT_PASS] = "",  [VERDICT_FAIL] = "×",   [VERDICT_INCONCLUSIVE] = "?",
        [VERDICT_SKIP] = "–", [VERDICT_WAIVED] = "w", [VERDICT_MEASURED] = "m"};
    return marks[verdict];
}

static void add_body(Page *page, const Report *report, const ResultList *body)
{
    const char *verdict = verdict_name(bodies_verdict(body));
    page_add(page,
             "<div class=\"body\"><span class=\"badge {}\">{}</span><a href=\"#body-{}\">{}</a>"
             "<span class=\"cells\">",
             verdict, verdict, html_anchor(report, body->results).text, body->results->body);
    for (const Result *result = body->results; result < body->results + body->count; result++)
        page_add(page, "<a class=\"{}\" href=\"#{}\" title=\"{}: {}\">{}</a>",
                 verdict_name(result->verdict), html_anchor(report, result).text, result->name,
                 verdict_word(result->verdict), mark_of(result->verdict));
    page_add(page, "</span><small>{}</small></div>\n", verdicts_phrase(body).text);
}

static size_t count_bodies(const ResultList *results, Verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < results->count;) {
        ResultList body = bodies_from(results, i);
        count += body.results->body && bodies_verdict(&body) == verdict;
        i += body.count;
    }
    return count;
}

static void add_bodies_with(Page *page, const Report *report, Verdict verdict)
{
    for (size_t i = 0; i < report->results.count;) {
        ResultList body = bodies_from(&report->results, i);
        if (body.results->body && bodies_verdict(&body) == verdict)
            add_body(page, report, &body);
        i += body.count;
    }
}

void html_add_bodies(Page *page, const Report *report)
{
    size_t passed = count_bodies(&report->results, VERDICT_PASS);
    bool folds = passed > MOST_OPEN_PASSES && passed < bodies_count(&report->results);
    page_add(page, "<h2 id=\"bodies\">Bodies</h2>\n");
    add_bodies_with(page, report, VERDICT_FAIL);
    add_bodies_with(page, report, VERDICT_INCONCLUSIVE);
    add_bodies_with(page, report, VERDICT_WAIVED);
    if (folds)
        page_add(page, "<details class=\"more\"><summary>{} bodies pass</summary>\n",
                 count_phrase((int64_t)passed).text);
    add_bodies_with(page, report, VERDICT_PASS);
    page_add(page, folds ? "</details>\n" : "");
}
