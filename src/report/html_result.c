/* One result: its numbers in a row, and its evidence below. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/distribution.h"
#include "report/html.h"
#include "report/places.h"

#define MEND "to mend: "

enum { LONGEST_OPEN_INPUT = 400 };

Phrase html_anchor(const Report *report, const Result *result)
{
    Phrase anchor;
    text_put(anchor.text, sizeof anchor.text, "result-%td", result - report->results.results);
    return anchor;
}

bool html_needs_attention(const Result *result)
{
    return result->verdict != VERDICT_PASS && result->verdict != VERDICT_SKIP &&
           result->verdict != VERDICT_MEASURED;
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

typedef enum Shelf { SHELF_PICTURES, SHELF_PLOTS, SHELF_FILES } Shelf;

static void add_attachments(Page *page, const Result *result, const Example *const *examples,
                            int count, Shelf shelf)
{
    for (int i = 0; i < count; i++) {
        const Explanation *explanation = &examples[i]->explanation;
        for (size_t j = 0; j < explanation->attachment_count; j++) {
            const Attachment *attachment = &explanation->attachments[j];
            if (attachment->kind == ATTACHMENT_PLOT && shelf == SHELF_PLOTS)
                page_add_plot(page, attachment->name, attachment->caption,
                              text_string(&attachment->bytes), result->limit, result->unit);
            else if (attachment->kind == ATTACHMENT_FILE &&
                     shelf == (is_picture(attachment) ? SHELF_PICTURES : SHELF_FILES))
                page_add_file(page, attachment->name, attachment->caption, &attachment->bytes);
        }
    }
}

static void add_distribution(Page *page, const Result *result)
{
    Text rows = {0};
    int64_t zeros;
    distribution_rows(result, &rows, &zeros);
    const char *against = isnan(result->limit) ? "" : " against the limit";
    char *caption = zeros ? text_format("The cases%s; %s more measured exactly 0.", against,
                                        count_phrase(zeros).text)
                          : text_format("All the cases%s.", against);
    if (rows.length)
        page_add_plot(page, "distribution", caption, rows.data, result->limit, result->unit);
    free(caption);
    text_free(&rows);
}

/* How the lines that tell a failure's cause start, in the order in which they are shown. */
static const char *const causes[] = {
    PLACE_LINE, "weights to blame: ", "bone to blame: ", "vertices to blame: ", MEND};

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
        for (const char *at = text_string(&example->explanation.lines); *at;) {
            int length = (int)strcspn(at, "\n");
            char *line = text_format("%.*s", length, at);
            at += length + (at[length] != '\0');
            if (rank_of(line) == rank) {
                page_add(page, any ? "" : "<ul class=\"{}\">", of_cause ? "cause" : "lines");
                bool runs = text_starts_with(line, MEND "rigproof ");
                page_add(page, runs ? "<li>" MEND "<code class=\"command\">{}</code>" : "<li>{}",
                         runs ? line + strlen(MEND) : line);
                any = true;
            }
            free(line);
        }
    }
    page_add(page, any ? "</ul>\n" : "");
}

static void add_example(Page *page, const Report *report, const Result *result,
                        const Example *example, const char *heading)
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
        char *command = replay_line(example, report->database);
        page_add(page, "<pre class=\"command\">{}</pre>\n", command);
        free(command);
    }
    page_add(page, "</div>\n");
}

static void add_link_to_picture(Page *page, const Report *report, const Result *result)
{
    const ResultList *all = &report->results;
    for (const Result *other = all->results; other < all->results + all->count; other++) {
        if (!html_has_picture(other) || !places_match(result, other))
            continue;
        page_add(page, "<p>The pictures of {} are under <a href=\"#{}\">{}</a>.</p>\n",
                 place_of(result).text, html_anchor(report, other).text, other->name);
        return;
    }
    char *command = replay_line(result_worst_example(result), report->database);
    page_add(page,
             "<p>For its pictures, run <code class=\"command\">{} --out pictures</code></p>\n",
             command);
    free(command);
}

static void add_evidence(Page *page, const Report *report, const Result *result)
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
    const Example *examples[2];
    const char *headings[2];
    int count = failure_examples(result, examples, headings);
    if (count)
        add_lines(page, result_worst_example(result), true);
    add_attachments(page, result, examples, count, SHELF_PICTURES);
    if (*place_of(result).text && !html_has_picture(result))
        add_link_to_picture(page, report, result);
    page_add(page, "<div class=\"cases\">");
    for (int i = 0; i < count; i++)
        add_example(page, report, result, examples[i], headings[i]);
    page_add(page, "</div><div class=\"figures\">");
    add_attachments(page, result, examples, count, SHELF_PLOTS);
    add_distribution(page, result);
    page_add(page, "</div>\n");
    add_attachments(page, result, examples, count, SHELF_FILES);
}

static void add_stored_evidence(Page *page, const Report *report, const Result *result)
{
    PageStream *stream = page->stream;
    ResultList whole = {0};
    stream->failed = stream->failed || !report_load_whole(report, result, &whole, &stream->error);
    if (!stream->failed)
        add_evidence(page, report, whole.results);
    result_list_free(&whole);
}

void html_add_column_heads(Page *page)
{
    page_add(page, "<div class=\"row head\"><span></span><span class=\"name\">property</span>"
                   "<span>cases</span><span>worst</span><span>limit</span></div>\n");
}

void html_add_result(Page *page, const Report *report, const Result *result, bool open,
                     bool as_link)
{
    Phrase anchor = html_anchor(report, result);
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
    if (as_link)
        page_add(page, "<p><a href=\"#{}\">Explained above.</a></p>", anchor.text);
    else
        add_stored_evidence(page, report, result);
    page_add(page, "</details>\n");
    page_flush_if_large(page);
}
