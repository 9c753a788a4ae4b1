/* The HTML report: the verdict, what changed, what failed and why, every property, the run. */
#include "report/html.h"

#include "base/embedded.h"
#include "report/benchmarks.h"
#include "report/trends.h"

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

static void add_head(Page *page, const char *run_name, const char *verdict)
{
    page_add(page, embedded_text("src/report/head.html"), run_name, verdict);
    text_addf(&page->html, "<style>\n%s</style>\n", embedded_text("src/report/style.css"));
}

static void add_header(Page *page, const Report *report)
{
    const Run *run = &report->run;
    const Comparison *comparison = report->comparison;
    const char *verdict = comparison ? verdict_name(comparison->verdict) : run_verdict_name(run);
    NumberText id = number_exact((double)run->id);
    add_head(page, id.text, verdict);
    page_add(page, "<header class=\"{}\"><p>rigproof · run {}{}{}</p><h1>{}</h1>\n", verdict,
             id.text, run->label ? " · " : "", run->label, verdict);
    if (comparison)
        page_add(page, "<p><strong>Against the baseline: {}.</strong></p>", comparison->summary);
    if (run->kind == RUN_SWEEP)
        page_add(page, "<p>Properties: {}. {} cases.</p>", verdicts_phrase(&report->results).text,
                 count_phrase(run->cases).text);
    if (run->kind == RUN_BENCH || report->benchmarks.count)
        page_add(page, "<p>Benchmarks: {}.</p>", bench_verdicts_phrase(&report->benchmarks).text);
    page_add(page, "<p>Subject: {}</p></header>\n", subject_phrase(run).text);
    if (run->shards)
        page_add(page,
                 "<p class=\"notice\">This is only shard {} of {}; <code>rigproof merge</code> "
                 "gives the run's verdict.</p>\n",
                 count_phrase(run->shard).text, count_phrase(run->shards).text);
}

static void add_run(Page *page, const Report *report)
{
    const Run *run = &report->run;
    add_header(page, report);
    page->stream->notice_at = page->html.length;
    if (report->comparison)
        html_add_changes(page, report);
    if (bodies_count(&report->results) > 1)
        html_add_bodies(page, report);
    html_add_problems(page, report);
    if (run->kind == RUN_BENCH)
        benchmarks_add_html(page, run, &report->benchmarks);
    else if (report->comparison && report->benchmarks.count)
        benchmarks_add_html(page, &report->comparison->candidate.bench, &report->benchmarks);
    page_add_trends(page, &report->trends, run);
    if (run->kind == RUN_SWEEP)
        html_add_properties(page, report);
    add_provenance(page, run);
}

bool report_html_to(const Report *report, FILE *file, Error *plot_problem, Error *error)
{
    PageStream stream = {file};
    Page page = {.stream = &stream};
    if (report->why_no_run) {
        add_head(&page, "to come", "unfinished");
        page_add(&page,
                 "<header class=\"unfinished\"><p>rigproof</p><h1>unfinished</h1>\n"
                 "<p>No verdict: {}.</p></header>\n",
                 report->why_no_run);
    } else {
        add_run(&page, report);
    }
    page_flush(&page);
    *plot_problem = stream.plot_problem;
    if (stream.failed)
        *error = stream.error;
    return !stream.failed;
}
