/* One result: its numbers in a row, and its evidence below. */
#include <string.h>

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "picture/turntable.h"
#include "report/html.h"

enum { LONGEST_OPEN_INPUT = 400, MOST_OTHER_FAILURES = 12 };

Phrase html_anchor(const Page *page, const Result *result)
{
    return phrase_format("result-%td", result - page->report->results.results);
}

bool html_is_picture(const Attachment *attachment)
{
    return attachment->kind == ATTACHMENT_FILE && text_has_suffix(attachment->name, ".png");
}

bool html_has_picture(const Result *result)
{
    const Example *worst = result_worst_example(result);
    for (size_t i = 0; worst && i < worst->explanation.attachment_count; i++)
        if (html_is_picture(&worst->explanation.attachments[i]))
            return true;
    return false;
}

/* A crowded page has no room for a body's plots and files. */
static bool is_in_full(const Page *page, const Result *result)
{
    return !page->is_crowded || !result->body;
}

static void add_picture(Page *page, const Result *result, const Attachment *file)
{
    if (is_in_full(page, result) || page_affords(page, PURSE_REST, file->bytes.length))
        page_add_file(page, file->name, file->caption, &file->bytes);
}

typedef enum Section { SECTION_PICTURES, SECTION_PLOTS, SECTION_FILES } Section;

static Section section_of(const Attachment *attachment)
{
    return html_is_picture(attachment)           ? SECTION_PICTURES
           : attachment->kind == ATTACHMENT_PLOT ? SECTION_PLOTS
                                                 : SECTION_FILES;
}

static void add_attachments(Page *page, const Result *result, const ToldCases *told,
                            Section section)
{
    if (section != SECTION_PICTURES && !is_in_full(page, result))
        return;
    for (int i = 0; i < told->count; i++) {
        const Explanation *explanation = &told->examples[i]->explanation;
        for (size_t j = 0; j < explanation->attachment_count; j++) {
            const Attachment *attachment = &explanation->attachments[j];
            if (section_of(attachment) != section || text_equal(attachment->name, TURNTABLE_FILE))
                continue;
            if (section == SECTION_PICTURES)
                add_picture(page, result, attachment);
            else if (section == SECTION_PLOTS)
                page_add_plot(page, attachment->name, attachment->caption,
                              text_string(&attachment->bytes), result->limit, result->unit);
            else
                page_add_file(page, attachment->name, attachment->caption, &attachment->bytes);
        }
    }
}

/* In the order in which they are shown. */
static const char *const causes[] = {PLACE_LABEL, MOMENT_LABEL,   WEIGHTS_LABEL,
                                     BONE_LABEL,  VERTICES_LABEL, REPAIR_LABEL};

/* The index in `causes`, or its length for any other line. */
static size_t rank_of(const char *line)
{
    size_t rank = 0;
    while (rank < COUNT_OF(causes) && !text_starts_with(line, causes[rank]))
        rank++;
    return rank;
}

/* The lines that tell the cause, or the others. */
static void add_lines(Page *page, const Example *example, bool of_cause)
{
    size_t first = of_cause ? 0 : COUNT_OF(causes), end = COUNT_OF(causes) + !of_cause;
    bool any = false;
    for (size_t rank = first; rank < end; rank++) {
        for (const char *at = text_string(&example->explanation.lines); *at; at = line_after(at)) {
            if (rank_of(at) != rank)
                continue;
            char *line = text_format("%.*s", (int)strcspn(at, "\n"), at);
            page_add(page, any ? "" : "<ul class=\"{}\">", of_cause ? "cause" : "lines");
            bool runs = text_starts_with(line, REPAIR_LABEL "rigproof ");
            page_add(page,
                     runs ? "<li>" REPAIR_LABEL "<code class=\"command\">{}</code>" : "<li>{}",
                     runs ? line + strlen(REPAIR_LABEL) : line);
            any = true;
            free(line);
        }
    }
    page_add(page, any ? "</ul>\n" : "");
}

void html_add_cause(Page *page, const Example *example)
{
    add_lines(page, example, true);
}

static void add_example(Page *page, const Result *result, const Example *example,
                        const char *heading)
{
    page_add(page, "<div><h4>{} case: {}</h4>\n", heading,
             case_phrase(example, result->unit, result->is_rate).text);
    if (example->message)
        page_add(page, "<p>{}</p>\n", example->message);
    if (example->flaky)
        page_add(page, "<p class=\"notice\">{}</p>\n", FLAKY_NOTE);
    add_lines(page, example, false);
    if (example->input && example->input->child) {
        char *input = input_phrase(example->input, INT32_MAX);
        page_add(page,
                 "<details class=\"more\"{}><summary>Input</summary><code>{}</code></details>\n",
                 strlen(input) < LONGEST_OPEN_INPUT ? " open" : "", input);
        free(input);
    }
    if (example->failed || result_is_high_rate(result)) {
        char *command = replay_line(example, page->report->database);
        page_add(page, "<pre class=\"command\">{}</pre>\n", command);
        free(command);
    }
    page_add(page, "</div>\n");
}

const Result *html_picture_of_place(const Page *page, const Result *result)
{
    const ResultList *all = &page->report->results;
    FOR_EACH (const Result, other, all->results, all->count)
        if (html_has_picture(other) && places_match(result, other))
            return other;
    return NULL;
}

static void add_link_to_picture(Page *page, const Result *result)
{
    const Example *worst = result_worst_example(result);
    const Result *other = page->is_crowded ? NULL : html_picture_of_place(page, result);
    if (other)
        page_add(page, "<p>The pictures of {} are under <a href=\"#{}\">{}</a>.</p>\n",
                 place_phrase(result).text, html_anchor(page, other).text, other->name);
    if (other && !result->named.count)
        return;
    char *command = replay_line(worst, page->report->database);
    page_add(page,
             "<p>For its pictures, run <code class=\"command\">{} --out pictures</code></p>\n",
             command);
    free(command);
}

static void add_other_failures(Page *page, const Result *result)
{
    int count = 0;
    FOR_EACH (const Example, one, result->examples, result->example_count) {
        const NamedCase *named = result_named_case(result, one);
        const Explanation *explanation = &one->explanation;
        if (!named || !one->failed || one == result_worst_example(result) ||
            (count >= MOST_OTHER_FAILURES && !explanation->attachment_count))
            continue;
        char *command = replay_line(one, page->report->database);
        page_add(page, count++ ? "" : "<h4>It also fails in</h4>\n");
        page_add(page, "<p><b>{}</b>: {} <code class=\"command\">{}</code></p>\n", named->name,
                 measure_phrase(one->value, result->unit).text, command);
        free(command);
        FOR_EACH (const Attachment, file, explanation->attachments, explanation->attachment_count)
            if (html_is_picture(file))
                add_picture(page, result, file);
    }
    if (count && result->counts.failures > count + 1)
        page_add(page, "<p>And {} more, which are in <a href=\"#table\">the table</a>.</p>\n",
                 count_phrase(result->counts.failures - count - 1).text);
}

static void add_evidence(Page *page, const Result *result)
{
    page_add(page, "<p class=\"claim\">{}</p>\n", result->claim);
    if (result->reason)
        page_add(page, "<p class=\"notice\">{}</p>\n", result->reason);
    if (result->warning)
        page_add(page, "<p class=\"notice\">Warning: {}</p>\n", result->warning);
    bool is_of_the_rest =
        result->verdict == VERDICT_WAIVED && result->body && !result->counts.failures;
    if (result->counts.cases)
        page_add(page, "<p>{}{}. Measured: <strong>{}</strong>.</p>\n",
                 is_of_the_rest ? "Outside what is waived, " : "", failures_phrase(result).text,
                 against_limit_phrase(result->worst, result->limit, result->unit).text);
    ToldCases told = told_cases(result);
    if (told.count)
        add_lines(page, result_worst_example(result), true);
    add_attachments(page, result, &told, SECTION_PICTURES);
    if (*place_phrase(result).text && (page->is_crowded || !html_has_picture(result)))
        add_link_to_picture(page, result);
    page_add(page, "<div class=\"cases\">");
    for (int i = 0; i < told.count; i++)
        add_example(page, result, told.examples[i], told.headings[i]);
    page_add(page, "</div><div class=\"figures\">");
    add_attachments(page, result, &told, SECTION_PLOTS);
    if (is_in_full(page, result))
        html_add_distribution(page, result);
    page_add(page, "</div>\n");
    add_attachments(page, result, &told, SECTION_FILES);
    if (result->named.count && result->counts.failures > 1)
        add_other_failures(page, result);
}

bool html_load_result(Page *page, const Result *result, ResultList *whole)
{
    if (store_load_result(page->report->store, result->id, whole, &page->error) && whole->count)
        return true;
    if (!*page->error.message)
        error_write(&page->error, "%s: the run was removed while it was being read",
                    page->report->database);
    return false;
}

static void add_numbers(Page *page, const Result *result)
{
    page_add(page,
             "<span class=\"badge {}\">{}</span><span class=\"name\">{}{}</span><span>{}</span>"
             "<span>{}</span><span>{}</span>",
             verdict_name(result->verdict), verdict_word(result->verdict), result->name,
             result->warning ? " (warns)" : "", count_phrase(result->counts.cases).text,
             measure_phrase(result->worst, result->unit).text,
             measure_phrase(result->limit, result->unit).text);
}

void html_add_result(Page *page, const Result *result, bool as_link)
{
    Phrase anchor = html_anchor(page, result);
    if (as_link ||
        (!is_in_full(page, result) && !html_needs_attention(result) && !result->warning)) {
        page_add(page, as_link ? "<a class=\"row\" href=\"#{}\">" : "<div class=\"row\" id=\"{}\">",
                 anchor.text);
        add_numbers(page, result);
        page_add(page, as_link ? "</a>\n" : "</div>\n");
        return;
    }
    ResultList whole = {0};
    page_add(page, "<details class=\"row\" id=\"{}\"><summary>", anchor.text);
    add_numbers(page, result);
    page_add(page, "</summary>\n");
    if (html_load_result(page, result, &whole))
        add_evidence(page, whole.results);
    result_list_free(&whole);
    page_add(page, "</details>\n");
    page_flush_if_large(page);
}
