/* One result: its numbers in a row, and its evidence below. */
#include <string.h>

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "report/html.h"

enum { LONGEST_OPEN_INPUT = 400, MOST_OTHER_FAILURES = 12 };
/* With more, the page has only the pictures of worst cases, or it would be too large to open. */
enum { MOST_BODIES_WITH_ALL_PICTURES = 8 };

Phrase html_anchor(const Page *page, const Result *result)
{
    return phrase_format("result-%td", result - page->report->results.results);
}

static bool is_picture(const Attachment *attachment)
{
    return attachment->kind == ATTACHMENT_FILE && text_has_suffix(attachment->name, ".png");
}

bool html_has_picture(const Result *result)
{
    const Example *worst = result_worst_example(result);
    for (size_t i = 0; worst && i < worst->explanation.attachment_count; i++)
        if (is_picture(&worst->explanation.attachments[i]))
            return true;
    return false;
}

typedef enum Section { SECTION_PICTURES, SECTION_PLOTS, SECTION_FILES } Section;

static void add_attachments(Page *page, const Result *result, const ToldCases *told,
                            Section section)
{
    for (int i = 0; i < told->count; i++) {
        const Explanation *explanation = &told->examples[i]->explanation;
        for (size_t j = 0; j < explanation->attachment_count; j++) {
            const Attachment *attachment = &explanation->attachments[j];
            if (attachment->kind == ATTACHMENT_PLOT && section == SECTION_PLOTS)
                page_add_plot(page, attachment->name, attachment->caption,
                              text_string(&attachment->bytes), result->limit, result->unit);
            else if (attachment->kind == ATTACHMENT_FILE &&
                     section == (is_picture(attachment) ? SECTION_PICTURES : SECTION_FILES))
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

static void add_link_to_picture(Page *page, const Result *result)
{
    const ResultList *all = &page->report->results;
    const Example *worst = result_worst_example(result);
    FOR_EACH (const Result, other, all->results, all->count) {
        if (!html_has_picture(other) || !places_match(result, other))
            continue;
        page_add(page, "<p>The pictures of {} are under <a href=\"#{}\">{}</a>.</p>\n",
                 place_phrase(result).text, html_anchor(page, other).text, other->name);
        if (!result->named.count)
            return;
        break;
    }
    char *command = replay_line(worst, page->report->database);
    page_add(page,
             "<p>For its pictures, run <code class=\"command\">{} --out pictures</code></p>\n",
             command);
    free(command);
}

static void add_other_failures(Page *page, const Result *result)
{
    bool has_room = bodies_count(&page->report->results) <= MOST_BODIES_WITH_ALL_PICTURES;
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
            if (has_room && is_picture(file))
                page_add_file(page, file->name, file->caption, &file->bytes);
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
    if (*place_phrase(result).text && !html_has_picture(result))
        add_link_to_picture(page, result);
    page_add(page, "<div class=\"cases\">");
    for (int i = 0; i < told.count; i++)
        add_example(page, result, told.examples[i], told.headings[i]);
    page_add(page, "</div><div class=\"figures\">");
    add_attachments(page, result, &told, SECTION_PLOTS);
    html_add_distribution(page, result);
    page_add(page, "</div>\n");
    add_attachments(page, result, &told, SECTION_FILES);
    if (result->named.count && result->counts.failures > 1)
        add_other_failures(page, result);
}

void html_add_result(Page *page, const Result *result, bool open, bool as_link)
{
    Phrase anchor = html_anchor(page, result);
    if (as_link)
        page_add(page, "<details class=\"row\">");
    else
        page_add(page, "<details class=\"row\" id=\"{}\"{}>", anchor.text, open ? " open" : "");
    page_add(page,
             "<summary><span class=\"badge {}\">{}</span><span class=\"name\">{}{}"
             "</span><span data-label=\"cases\">{}</span><span data-label=\"worst\">{}</span>"
             "<span data-label=\"limit\">{}</span></summary>\n",
             verdict_name(result->verdict), verdict_word(result->verdict), result->name,
             result->warning ? " (warns)" : "", count_phrase(result->counts.cases).text,
             measure_phrase(result->worst, result->unit).text,
             measure_phrase(result->limit, result->unit).text);
    ResultList whole = {0};
    if (as_link)
        page_add(page, "<p><a href=\"#{}\">Explained above.</a></p>", anchor.text);
    else if (store_load_result(page->report->store, result->id, &whole, &page->error) &&
             whole.count)
        add_evidence(page, whole.results);
    else if (!*page->error.message)
        error_write(&page->error, "%s: the run was removed while it was being read",
                    page->report->database);
    result_list_free(&whole);
    page_add(page, "</details>\n");
    page_flush_if_large(page);
}
