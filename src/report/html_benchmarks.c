/* The page's table of benchmarks, and the plot of their ratios. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/html.h"

/* As the classes of style.css. */
static const char *const TONES[] = {
    [BENCH_TIMED] = "skip", [BENCH_SLOWER] = "fail",         [BENCH_FASTER] = "pass",
    [BENCH_SAME] = "pass",  [BENCH_UNSURE] = "inconclusive", [BENCH_SKIP] = "skip",
    [BENCH_FAIL] = "fail",
};

static void add_row(Page *page, const BenchResult *result, bool paired)
{
    BenchVerdict verdict = result->paired.verdict;
    page_add(page,
             "<details class=\"row\"{}><summary><span class=\"badge {}\">{}</span>"
             "<span class=\"name\">{}</span><span data-label=\"time\">{}</span>",
             result->reason && verdict != BENCH_SKIP ? " open" : "", TONES[verdict],
             bench_verdict_name(verdict), result->name, time_phrase(result->ns_per_op).text);
    if (paired)
        page_add(page, "<span data-label=\"other\">{}</span><span data-label=\"ratio\">{}</span>",
                 time_phrase(result->other_ns_per_op).text, ratio_phrase(&result->paired).text);
    page_add(page, "</summary><p class=\"claim\">{}</p>", result->claim);
    if (result->reason)
        page_add(page, "<p class=\"notice\">{}</p>", result->reason);
    if (bench_was_timed(result))
        page_add(page, "<p>{} processes. Workload: {}.</p>",
                 count_phrase(result->level.processes).text, result->workload);
    page_add(page, "</details>\n");
}

static void add_ratio_plot(Page *page, const BenchList *list)
{
    static const BenchVerdict kinds[] = {BENCH_SAME, BENCH_SLOWER, BENCH_FASTER, BENCH_UNSURE};
    Text rows = {0};
    for (size_t i = 0; i < list->count; i++) {
        const char *name = list->results[i].name;
        TimingComparison paired = list->results[i].paired;
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
            if (paired.verdict == kinds[kind] && paired.low > 0 && isfinite(paired.high))
                text_addf(&rows, "%zu %g %g %g %.*s\n", kind, paired.ratio, paired.low, paired.high,
                          (int)strcspn(name, "\n"), name);
    }
    if (rows.length) {
        page_add(page, "<div class=\"figures\">");
        page_add_plot(page, "ratios", "Each time over the other side's, with its interval.",
                      rows.data, NAN, "");
        page_add(page, "</div>\n");
    }
    text_free(&rows);
}

void html_add_benchmarks(Page *page, const Run *run)
{
    const BenchList *list = &page->report->benchmarks;
    const RunInput *against = bench_opponent(run);
    page_add(page, "<h2>Benchmarks</h2>\n");
    if (against)
        page_add(page, "<p>Against <code>{}</code>; a ratio above 1 is slower.</p>\n",
                 against->path);
    add_ratio_plot(page, list);
    page_add(page, "<div class=\"row head\"><span></span><span class=\"name\">benchmark</span>"
                   "<span>time</span>");
    page_add(page,
             against ? "<span>other</span><span>ratio (interval)</span></div>\n" : "</div>\n");
    for (size_t i = 0; i < list->count; i++)
        add_row(page, &list->results[i], against != NULL);
}
