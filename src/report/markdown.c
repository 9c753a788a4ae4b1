/* A summary in GitHub's and GitLab's Markdown. It uses lists, since a table cell cannot hold every
 * mix of pipes and backslashes. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/unicode.h"
#include "report/skips.h"
#include "report/solver_terms.h"
#include "report/wording.h"

/* GitHub refuses a comment of more than 65,536 characters. */
enum { MOST_ITEMS = 40, MOST_BYTES = 50000, LONGEST_STRING = 600 };

static char *one_short_line(const char *string)
{
    Text printable = {0};
    char *cut =
        text_format("%.*s%s", LONGEST_STRING, string, strlen(string) > LONGEST_STRING ? "..." : "");
    text_add_printable(&printable, cut);
    free(cut);
    char *line = text_take(&printable);
    for (char *c = line; (c = strpbrk(c, "\n\t"));)
        *c = ' ';
    return line;
}

/* A code span, fenced by more backticks than any run inside it. */
static void add_code(Text *text, const char *string)
{
    char *line = one_short_line(string);
    size_t longest = 0;
    for (const char *c = line; (c = strchr(c, '`')); c += strspn(c, "`"))
        longest = strspn(c, "`") > longest ? strspn(c, "`") : longest;
    Text fence = {0};
    while (fence.length <= longest)
        text_add(&fence, "`");
    const char *pad = longest || !*line || *line == ' ' ? " " : "";
    text_addf(text, "%s%s%s%s%s", fence.data, pad, line, pad, fence.data);
    text_free(&fence);
    free(line);
}

/* Forges turn a mention, a reference or an address into a link even when it is escaped, but never
 * inside a code span. */
static void add_plain(Text *text, const char *string)
{
    if (strpbrk(string, "@#") || strstr(string, "://") || strstr(string, "www.")) {
        add_code(text, string);
        return;
    }
    char *line = one_short_line(string);
    for (const char *c = line; *c; c++) {
        if (strchr("\\`*_[]<>&|~!$", *c))
            text_add(text, "\\");
        text_add_bytes(text, c, 1);
    }
    free(line);
}

typedef struct List {
    Text *text;
    const char *heading;
    size_t shown, left_out;
} List;

/* `name` and `body` may be NULL. Gives whether there was room. */
static bool add_item(List *list, const char *title, const char *name, const char *body,
                     const char *reason)
{
    Text *text = list->text;
    if (!list->shown && !list->left_out)
        text_addf(text, "\n### %s\n", list->heading);
    if (list->shown == MOST_ITEMS || text->length > MOST_BYTES) {
        list->left_out++;
        return false;
    }
    list->shown++;
    text_addf(text, "\n- **%s**%s", title, name || body ? " " : "");
    if (name)
        add_code(text, name);
    text_add(text, name && body ? " on " : "");
    if (body)
        add_code(text, body);
    text_add(text, ": ");
    add_plain(text, reason);
    return true;
}

static void end_list(const List *list)
{
    if (list->left_out)
        text_addf(list->text, "\n- and %zu more", list->left_out);
    if (list->shown || list->left_out)
        text_add(list->text, "\n");
}

static void add_replay(Text *text, const Report *report, const Result *result)
{
    const Example *worst = result ? result_failed_example(result) : NULL;
    if (!worst || (result->verdict != VERDICT_FAIL && result->verdict != VERDICT_STAGED))
        return;
    char *command = replay_line(worst, report->database);
    text_add(text, ". Replay: ");
    add_code(text, command);
    free(command);
}

static void add_findings(Text *text, const Report *report)
{
    const StoredFindings *findings = &report->findings;
    List list = {text, "Findings"};
    FOR_EACH (const StoredFinding, finding, findings->items, findings->count) {
        if (!finding_heading(finding) || finding_repeats(findings, finding))
            continue;
        char *line = finding_line(finding), *repeats = finding_repeats_line(findings, finding);
        if (add_item(&list, finding_heading(finding), finding->code, finding->body, line) &&
            repeats) {
            text_add(text, ". ");
            add_plain(text, repeats);
        }
        free(line);
        free(repeats);
    }
    end_list(&list);
}

static void add_cells(Text *text, const CellTable *table)
{
    List list = {text, "Poses and clips"};
    FOR_EACH (const CellVerdict, verdict, told_cell_verdicts, COUNT_OF(told_cell_verdicts)) {
        FOR_EACH (const BodyCells, body, table->bodies, table->count) {
            char *line = cells_line(body, *verdict);
            if (line)
                add_item(&list, cell_verdict_names[*verdict], NULL, body->body, line);
            free(line);
        }
    }
    end_list(&list);
}

static void add_changes(Text *text, const Report *report, bool blocking)
{
    const Comparison *comparison = report->comparison;
    List list = {text, blocking ? "What stops the release" : "Other changes"};
    for (size_t i = 0; i < comparison->change_count; i++) {
        const Change *change = &comparison->changes[i];
        const char *title = change_kind_title(change->kind);
        if ((change->effect != EFFECT_NONE) == blocking &&
            add_item(&list, title, change->name, change->body, change->reason) &&
            change->kind <= CHANGE_STILL_FAILING)
            add_replay(text, report,
                       result_list_find(&report->results, change->name, change->body));
    }
    end_list(&list);
}

/* Frees the line, which may be NULL. */
static void add_paragraph(Text *text, char *line)
{
    if (!line)
        return;
    text_add(text, "\n");
    add_plain(text, line);
    text_add(text, "\n");
    free(line);
}

static void add_terms_and_skips(Text *text, const Report *report)
{
    add_paragraph(text, declared_line(&report->run));
    add_paragraph(text, miss_line(report));
    for (int kind = 0; kind < SKIP_KIND_COUNT; kind++)
        add_paragraph(text, skips_line(report, (SkipKind)kind, "; the HTML report says why"));
}

static void add_comparison(Text *text, const Report *report)
{
    const Comparison *comparison = report->comparison;
    text_addf(text, "## rigproof gate: %s\n\nIn short: ", verdict_name(comparison->verdict));
    add_plain(text, comparison->summary);
    text_add(text, ".\n\nCandidate: ");
    add_plain(text, comparison->candidate.phrase);
    text_add(text, ". Baseline: ");
    add_plain(text, comparison->baseline.phrase);
    text_addf(text, ". Properties compared: %zu. Benchmarks compared: %zu.\n",
              comparison->properties, comparison->benchmarks);
    for (size_t i = 0; i < comparison->note_count && i < MOST_ITEMS; i++) {
        text_add(text, "\n> ");
        add_plain(text, comparison->notes[i]);
        text_add(text, "\n");
    }
    add_terms_and_skips(text, report);
    add_changes(text, report, true);
    add_findings(text, report);
    add_cells(text, &report->table);
    add_changes(text, report, false);
}

static void add_results(Text *text, const Report *report, Verdict verdict, const char *heading)
{
    List list = {text, heading};
    for (size_t i = 0; i < report->results.count; i++) {
        const Result *result = &report->results.results[i];
        if (result->verdict != verdict)
            continue;
        char *line = result_line(result);
        if (add_item(&list, verdict_word(verdict), result->name, result->body, line))
            add_replay(text, report, result);
        free(line);
    }
    end_list(&list);
}

static void add_run(Text *text, const Report *report)
{
    const Run *run = &report->run;
    text_addf(text, "## rigproof run %" PRId64 ": %s", run->id, run_verdict_name(run));
    if (run->shards)
        text_addf(text, " (only shard %d of %d)", run->shard, run->shards);
    if (run->kind == RUN_BENCH)
        text_addf(text, "\n\n**%s**", bench_verdicts_phrase(&report->benchmarks).text);
    else
        text_addf(text, "\n\n**%s**; %s cases, seed %" PRId64,
                  verdicts_phrase(&report->results).text, count_phrase(run->cases).text, run->seed);
    text_add(text, "\n\nSubject: ");
    add_plain(text, subject_phrase(run).text);
    text_add(text, "\n");
    add_terms_and_skips(text, report);
    add_findings(text, report);
    add_cells(text, &report->table);
    add_results(text, report, VERDICT_FAIL, "Failures");
    add_results(text, report, VERDICT_INCONCLUSIVE, "Not decided");
    add_results(text, report, VERDICT_WAIVED, "Waived");
    add_results(text, report, VERDICT_STAGED, "Staged");
    List list = {text, "Benchmarks"};
    for (size_t i = 0; i < report->benchmarks.count; i++) {
        char *line = benchmark_line(&report->benchmarks.results[i]);
        add_item(&list, "bench", report->benchmarks.results[i].name, NULL, line);
        free(line);
    }
    end_list(&list);
}

void report_markdown(const Report *report, Text *markdown)
{
    if (report->why_no_run) {
        text_add(markdown, "## rigproof run: unfinished\n\nIn short: ");
        add_plain(markdown, report->why_no_run);
        text_add(markdown, ".\n");
    } else if (report->comparison) {
        add_comparison(markdown, report);
    } else {
        add_run(markdown, report);
    }
}
