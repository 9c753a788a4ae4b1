/* What the page leads with: a card for each finding, and for the failures that no finding tells. */
#include <string.h>

#include "base/memory.h"
#include "report/html.h"
#include "skin/faults/symptom_result.h"

/* The rest, repeats, and all that are less grave than the first, are folded away. */
enum { MOST_OPEN_CARDS = 8 };

/* One of the two is set. */
typedef struct Card {
    const StoredFinding *finding;
    const Result *result;
    int gravity; /* 0 for what fails the run, and more for what is further from that */
} Card;

enum { FAILS, LEAVES_DOUBT, WARNS, IS_EXCUSED, REPEATS, GRAVITY_COUNT };

static void add_command(Page *page, char *command)
{
    page_add(page, "<pre class=\"command\">{}</pre>\n", command);
    free(command);
}

static const Result *result_named(const Page *page, const cJSON *name, const char *body)
{
    return result_list_find(&page->report->results, cJSON_GetStringValue(name), body);
}

static void add_facts(Page *page, const StoredFinding *finding)
{
    page_add(page, "<ul class=\"facts\"><li class=\"lead\">Cause: {}", finding->cause);
    if (!isnan(finding->harm_cm))
        page_add(page, "<li class=\"lead\">Harm: {}", measure_phrase(finding->harm_cm, "cm").text);
    if (finding->pose)
        page_add(page, "<li>Pose: {}", finding->pose);
    if (finding->clip)
        page_add(page, "<li>Clip: {}, at {} s", finding->clip,
                 phrase_format("%.4g", finding->time_s).text);
    const cJSON *bone;
    cJSON_ArrayForEach (bone, finding->bones)
        page_add(page, bone == finding->bones->child ? "<li>Bones: {}" : ", {}",
                 cJSON_GetStringValue(bone));
    page_add(page, "</ul>\n");
}

static void add_advice(Page *page, const StoredFinding *finding)
{
    const char *repair = stored_finding_repair(finding);
    char *fix = stored_finding_advice(finding);
    int64_t failure = report_failure_of(page->report, finding);
    page_add(page, "<h4>What to change</h4><p class=\"sentence\">{}.</p>\n", fix);
    free(fix);
    if (failure) {
        page_add(page, "<p>Save or export it, and try the case again:</p>");
        add_command(page, replay_line(&(Example){failure}, page->report->database));
    }
    if (repair) {
        page_add(page, "<p>Or let rigproof mend a copy:</p>");
        add_command(page, text_copy(repair));
    }
}

/* A name must not get a capital. */
static bool starts_with_bone(const StoredFinding *finding)
{
    const cJSON *bone;
    cJSON_ArrayForEach (bone, finding->bones)
        if (cJSON_IsString(bone) && text_starts_with(finding->message, bone->valuestring))
            return true;
    return false;
}

static void add_finding(Page *page, const StoredFinding *finding, bool repeats)
{
    const StoredFindings *findings = &page->report->findings;
    const char *heading = finding_heading(finding);
    const char *tone = stored_finding_is_error(finding) ? "fail" : heading;
    const Result *result = result_named(page, finding->properties->child, finding->body);
    Phrase number = phrase_format("%td", finding - findings->items + 1);
    page_add(page,
             "<article class=\"card {}\" id=\"finding-{}\"><h3><span class=\"badge\">{}</span> "
             "<b>{}</b> <small>of {}</small></h3>\n<div class=\"told\">",
             tone, number.text, heading, finding->where, finding->body);
    page_add(page, "<p class=\"{}message\">{}.</p>", starts_with_bone(finding) ? "" : "sentence ",
             finding->message);
    add_facts(page, finding);
    page_add(page, "</div>\n");
    html_add_finding_views(page, finding, result);
    page_add(page, "<div class=\"advice\">");
    add_advice(page, finding);
    char *others = repeats ? NULL : finding_repeats_line(findings, finding);
    if (others)
        page_add(page, "<p>{}: see <a href=\"#table\">the table</a>.</p>", others);
    free(others);
    page_add(page, "<p><small>Finding {}, {}", number.text, finding->code);
    const cJSON *name;
    cJSON_ArrayForEach (name, finding->properties)
        if ((result = result_named(page, name, finding->body)))
            page_add(page, "{} <a href=\"#{}\">{}</a>",
                     name == finding->properties->child ? "; seen in" : ",",
                     html_anchor(page, result).text, result->name);
    page_add(page, "</small></p></div></article>\n");
}

/* One fault of a solver fails each property of a family that takes the same measure of it. */
static bool share_cause(const Result *a, const Result *b)
{
    if (a->verdict != b->verdict || !text_equal(a->body, b->body))
        return false;
    if (a->verdict == VERDICT_INCONCLUSIVE)
        return text_equal(a->reason, b->reason);
    if (a->body)
        return places_match(a, b);
    const char *dot = strrchr(a->name, '.');
    return dot && strncmp(a->name, b->name, (size_t)(dot - a->name) + 1) == 0 &&
           text_equal(a->unit, b->unit) && a->limit == b->limit;
}

static void add_result(Page *page, const Result *result)
{
    const ResultList *all = &page->report->results;
    const Example *worst = result_failed_example(result);
    char *line = result_line(result);
    page_add(page,
             "<article class=\"card {}\"><h3><span class=\"badge\">{}</span> {} <small>{}{}</small>"
             "</h3>\n<div class=\"told\"><p class=\"sentence message\">{}</p>",
             verdict_name(result->verdict), verdict_word(result->verdict), result->name,
             result->body ? "on " : "", result->body, line);
    free(line);
    if (worst)
        html_add_cause(page, worst);
    page_add(page, "</div>\n");
    html_add_result_views(page, result);
    page_add(page, "<div class=\"advice\"><h4>What should hold</h4><p>{}</p>\n", result->claim);
    if (worst) {
        page_add(page, "<p>Run the worst case again:</p>");
        add_command(page, replay_line(worst, page->report->database));
    }
    const char *lead = "Seen in";
    page_add(page, "<p><small>");
    FOR_EACH (const Result, other, all->results, all->count) {
        if (other != result && !share_cause(result, other))
            continue;
        page_add(page, "{} <a href=\"#{}\">{}</a>", lead, html_anchor(page, other).text,
                 other->name);
        lead = ",";
    }
    page_add(page, "</small></p></div></article>\n");
}

static int gravity_of(const StoredFindings *findings, const StoredFinding *finding)
{
    return finding_repeats(findings, finding)         ? REPEATS
           : stored_finding_is_error(finding)         ? FAILS
           : finding->is_waived || finding->is_staged ? IS_EXCUSED
           : code_is_doubt(finding->code)             ? LEAVES_DOUBT
                                                      : WARNS;
}

static bool has_own_card(const Report *report, const Result *result)
{
    if (result->verdict != VERDICT_FAIL && result->verdict != VERDICT_INCONCLUSIVE)
        return false;
    FOR_EACH (const StoredFinding, finding, report->findings.items, report->findings.count)
        if (text_equal(finding->body, result->body))
            return false;
    for (const Result *earlier = report->results.results; earlier < result; earlier++)
        if (share_cause(earlier, result))
            return false;
    return true;
}

static Card *deal(const Report *report, size_t *count)
{
    Card *cards = NULL;
    FOR_EACH (const StoredFinding, finding, report->findings.items, report->findings.count)
        if (finding_heading(finding))
            *APPEND(cards, *count) = (Card){finding, NULL, gravity_of(&report->findings, finding)};
    FOR_EACH (const Result, result, report->results.results, report->results.count)
        if (has_own_card(report, result))
            *APPEND(cards, *count) =
                (Card){NULL, result, result->verdict == VERDICT_FAIL ? FAILS : LEAVES_DOUBT};
    return cards;
}

bool html_add_cards(Page *page)
{
    size_t count = 0, shown = 0;
    Card *cards = deal(page->report, &count);
    int first_gravity = 0;
    bool is_folded = false;
    for (int gravity = 0; gravity < GRAVITY_COUNT; gravity++) {
        FOR_EACH (const Card, card, cards, count) {
            if (card->gravity != gravity)
                continue;
            if (shown == 0) {
                page_add(page, "<h2 id=\"findings\">Findings</h2>\n");
                first_gravity = gravity;
            } else if (!is_folded && (shown == MOST_OPEN_CARDS || gravity > first_gravity)) {
                page_add(page, "<details class=\"more\"><summary>{} more finding{}</summary>\n",
                         count_phrase((int64_t)(count - shown)).text, count - shown > 1 ? "s" : "");
                is_folded = true;
            }
            if (card->finding)
                add_finding(page, card->finding, gravity == REPEATS);
            else
                add_result(page, card->result);
            page_flush_if_large(page);
            shown++;
        }
    }
    page_add(page, is_folded ? "</details>\n" : "");
    free(cards);
    return count > 0;
}
