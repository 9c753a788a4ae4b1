/* The HTML report: the verdict, a card for each cause, what changed, the hands, and the rest. */
#include "report/html.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "report/skips.h"
#include "report/solver_terms.h"

/* The rest of a longer list of changes is folded away. */
enum { MOST_OF_A_KIND = 5 };

static void add_provenance(Page *page, const Run *run)
{
    static const char row[] = "<dt>{}</dt><dd>{}</dd>\n";
    page_add(page, "<h2 id=\"run\">The run</h2>\n<dl>");
    page_add(page, row, "Started", run->started_at);
    page_add(page, row, "Took", measure_phrase(run->duration_s, "s").text);
    if (run->kind == RUN_SWEEP)
        page_add(page, row, "Seed", number_exact((double)run->seed).text);
    if (run->git_commit)
        page_add(page, "<dt>Commit</dt><dd>{}{}</dd>\n", run->git_commit,
                 run->git_dirty ? ", with uncommitted changes" : "");
    page_add(page, row, "Machine", run->machine);
    page_add(page, row, "rigproof", run->tool_version);
    page_add(page, "</dl>\n");
    if (!run->input_count)
        return;
    page_add(page, "<details class=\"more\"><summary>Its inputs and their hashes</summary><dl>");
    for (size_t i = 0; i < run->input_count; i++)
        page_add(page, "<dt>{}</dt><dd>{} <code>{}</code></dd>\n", run->inputs[i].kind,
                 run->inputs[i].path, run->inputs[i].hash);
    page_add(page, "</dl></details>\n");
}

/* In the order of their names. */
static void add_sources(Page *page, const char *suffix)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (text_starts_with(file->path, "src/report/") && text_has_suffix(file->path, suffix))
            text_add(&page->html, file->text);
}

static void add_head(Page *page, const char *run_name, const char *verdict)
{
    page_add(page, embedded_text("src/report/head.html"), run_name, verdict);
    page_add(page, "<style>\n");
    add_sources(page, ".css");
    page_add(page, "</style>\n");
}

static void add_script(Page *page)
{
    page_add(page, "<script type=\"module\">\n");
    add_sources(page, ".js");
    page_add(page, "</script>\n");
}

/* Frees the line, which may be NULL. */
static void add_paragraph(Page *page, char *line)
{
    if (line)
        page_add(page, "<p>{}</p>", line);
    free(line);
}

/* A new string, or NULL for none. */
static char *findings_line(const StoredFindings *findings)
{
    size_t errors = 0, warnings = 0;
    FOR_EACH (const StoredFinding, finding, findings->items, findings->count) {
        errors += stored_finding_is_error(finding);
        warnings += text_equal(finding_heading(finding), severity_names[SEVERITY_WARNING]);
    }
    Text line = {0};
    if (errors)
        text_addf(&line, "%zu error%s%s", errors, errors > 1 ? "s" : "", warnings ? " and " : "");
    if (warnings)
        text_addf(&line, "%zu warning%s", warnings, warnings > 1 ? "s" : "");
    return line.length ? text_take(&line) : NULL;
}

static void add_header(Page *page, const Report *report)
{
    const Run *run = &report->run;
    const Comparison *comparison = report->comparison;
    const char *verdict = comparison ? verdict_name(comparison->verdict) : run_verdict_name(run);
    NumberText id = number_exact((double)run->id);
    add_head(page, id.text, verdict);
    page_add(page, "<header class=\"{}\"><h1>{}</h1><div>\n", verdict, verdict);
    add_paragraph(page, findings_line(&report->findings));
    if (comparison)
        page_add(page, "<p>Against the baseline: {}.</p>", comparison->summary);
    if (run->kind == RUN_SWEEP)
        page_add(page, "<p>Properties: {}. {} cases.</p>", verdicts_phrase(&report->results).text,
                 count_phrase(run->cases).text);
    add_paragraph(page, skips_line(report, SKIP_LEFT_OUT, ""));
    if (run->kind == RUN_BENCH || report->benchmarks.count)
        page_add(page, "<p>Benchmarks: {}.</p>", bench_verdicts_phrase(&report->benchmarks).text);
    page_add(page, "<p>Run {}{}{}. Subject: {}</p>", id.text, run->label ? ", " : "", run->label,
             subject_phrase(run).text);
    add_paragraph(page, declared_line(run));
    add_paragraph(page, miss_line(report));
    page_add(page, "</div></header>\n");
    if (run->shards)
        page_add(page,
                 "<p class=\"notice\">This is only shard {} of {}; <code>rigproof merge</code> "
                 "gives the run's verdict.</p>\n",
                 count_phrase(run->shard).text, count_phrase(run->shards).text);
}

static const char *tone_of(const Change *change)
{
    if (change->effect != EFFECT_NONE)
        return effect_name(change->effect);
    bool is_good = change->kind == CHANGE_FIXED || change->kind == CHANGE_IMPROVED ||
                   change->kind == CHANGE_FASTER;
    return is_good ? "pass" : "skip";
}

static void add_kind(Page *page, const Change *changes, size_t count)
{
    FOR_EACH (const Change, change, changes, count) {
        if (change - changes == MOST_OF_A_KIND)
            page_add(page, "<details class=\"more\"><summary>{} more of this kind</summary>\n",
                     count_phrase((int64_t)count - MOST_OF_A_KIND).text);
        page_add(page, "<div class=\"change\"><span class=\"badge {}\">{}</span><p>",
                 tone_of(change), change_kind_title(change->kind));
        const Result *result = result_list_find(&page->report->results, change->name, change->body);
        if (result)
            page_add(page, "<a href=\"#{}\">{}</a> ", html_anchor(page, result).text,
                     change->place);
        else
            page_add(page, "<b>{}</b> ", change->place);
        page_add(page, "{}</p></div>\n", change->reason);
        html_add_change_views(page, change);
    }
    page_add(page, count > MOST_OF_A_KIND ? "</details>\n" : "");
}

static void add_changes(Page *page, const Comparison *comparison)
{
    page_add(page,
             "<h2 id=\"changes\">What changed</h2>\n<dl><dt>This build</dt><dd>{}</dd>"
             "<dt>Baseline</dt><dd>{}</dd><dt>Compared</dt><dd>properties: {}, benchmarks: "
             "{}</dd></dl>\n",
             comparison->candidate.phrase, comparison->baseline.phrase,
             count_phrase((int64_t)comparison->properties).text,
             count_phrase((int64_t)comparison->benchmarks).text);
    if (!comparison->change_count)
        page_add(page, "<p>Nothing changed.</p>\n");
    for (size_t i = 0; i < comparison->change_count; i += comparison_count_alike(comparison, i))
        add_kind(page, comparison->changes + i, comparison_count_alike(comparison, i));
    for (size_t i = 0; i < comparison->note_count; i++)
        page_add(page, "<p class=\"notice\">{}</p>\n", comparison->notes[i]);
}

static void add_run(Page *page, const Report *report)
{
    const Run *run = &report->run;
    add_header(page, report);
    page->notice_at = page->html.length;
    /* The page leads with whatever gives it its verdict. */
    bool changes_lead = !run->finished || run->verdict == VERDICT_PASS;
    if (report->comparison && changes_lead)
        add_changes(page, report->comparison);
    bool has_cards = html_add_cards(page);
    if (report->comparison && !changes_lead)
        add_changes(page, report->comparison);
    html_add_sheet(page);
    html_add_table(page);
    if (run->kind == RUN_BENCH)
        html_add_benchmarks(page, run);
    else if (report->comparison && report->benchmarks.count)
        html_add_benchmarks(page, &report->comparison->candidate.bench);
    html_add_trends(page);
    if (run->kind == RUN_SWEEP)
        html_add_properties(page, !has_cards && !bodies_count(&report->results));
    add_provenance(page, run);
    add_script(page);
}

bool report_html_to(const Report *report, FILE *file, Error *plot_problem, Error *error)
{
    Page page = page_begin(report, file);
    if (report->why_no_run) {
        add_head(&page, "to come", "unfinished");
        page_add(&page,
                 "<header class=\"unfinished\"><h1>unfinished</h1>\n"
                 "<p>No verdict: {}.</p></header>\n",
                 report->why_no_run);
    } else {
        add_run(&page, report);
    }
    page_end(&page);
    *plot_problem = page.plot_problem;
    if (*page.error.message)
        *error = page.error;
    return !*page.error.message;
}
