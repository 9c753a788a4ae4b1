#include "cli/publish.h"

#include "base/memory.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/run_locate.h"
#include "os/file.h"
#include "report/json.h"

const Option database_options[] = {
    {"--db", "FILE", "The database (default " DEFAULT_DATABASE ")"},
    {0},
};

const Option report_options[] = {
    {"--out", "DIR", "Where index.html goes (default: the database's folder)"},
    {0},
};

const Option listing_options[] = {
    {"--verbose", NULL, "Print every property, warning and failing case"},
    {"--why-skipped", NULL, "As --verbose, and give each skipped property a row, with its reason"},
    {0},
};

const Option summary_options[] = {
    {"--junit", "FILE", "Also write JUnit XML, for CI to show"},
    {"--markdown", "FILE", "Also write a summary for a pull request"},
    {FORCE_OPTION},
    {0},
};

static const struct {
    const char *option;
    FileKind kind;
    void (*make)(const Report *, Text *);
} summaries[] = {{"--junit", FILE_JUNIT, report_junit},
                 {"--markdown", FILE_MARKDOWN, report_markdown}};

bool summaries_check(const Args *args, const Run *run, Error *error)
{
    output_spare_inputs_of(run);
    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        if (!output_check(args, args_string(args, summaries[i].option, NULL), summaries[i].kind,
                          error))
            return false;
    return true;
}

bool summaries_write(const Args *args, const Report *report, Error *error)
{
    bool ok = summaries_check(args, &report->run, error);
    for (size_t i = 0; ok && i < COUNT_OF(summaries); i++) {
        const char *path = args_string(args, summaries[i].option, NULL);
        if (!path)
            continue;
        Text text = {0};
        summaries[i].make(report, &text);
        ok = output_write(args, path, summaries[i].kind, &text, error);
        text_free(&text);
    }
    return ok;
}

Store *database_open(const Args *args, StoreMode mode, Error *error)
{
    return store_open(args_string(args, "--db", DEFAULT_DATABASE), mode, error);
}

Exit exit_for_verdict(Verdict verdict)
{
    if (verdict == VERDICT_PASS || verdict == VERDICT_WAIVED)
        return EXIT_PASSED;
    return verdict == VERDICT_FAIL ? EXIT_FAULT : EXIT_INCONCLUSIVE;
}

static char *page_path(const char *database, const Args *args)
{
    char *beside = path_folder(database);
    char *path = path_join(args_string(args, "--out", beside), "index.html");
    free(beside);
    return path;
}

bool report_check(const char *database, const Run *run, const Args *args, Error *error)
{
    char *path = page_path(database, args);
    bool ok = summaries_check(args, run, error) && output_check(args, path, FILE_HTML, error);
    free(path);
    return ok;
}

bool report_prepare(const char *database, const Run *run, const Args *args, Error *error)
{
    char *path = page_path(database, args), *folder = path_folder(path);
    bool ok = report_check(database, run, args, error) && folder_make(folder, error);
    free(folder);
    free(path);
    return ok;
}

static bool write_page(const Report *report, const Args *args, const char *path, Error *error)
{
    FILE *html = file_open_scratch(path, error);
    if (!html)
        return false;
    Error plot_problem;
    bool ok = report_html_to(report, html, &plot_problem, error) || error_at(error, "%s", path);
    if (plot_problem.message[0])
        warn("%s", plot_problem.message);
    ok = ok && output_write_page(args, path, html, error);
    fclose(html);
    return ok;
}

char *report_write(const Report *report, const Args *args, Error *error)
{
    char *path = page_path(report->database, args);
    if (report_prepare(report->database, &report->run, args, error) &&
        write_page(report, args, path, error))
        return path;
    free(path);
    return NULL;
}

static void print_json(const Report *report, const char *page, const Args *args)
{
    cJSON *json = report_json(report, page);
    if (args_has(args, "--locate"))
        findings_add_locations(args->config, &report->findings, json_get(json, "findings"));
    say_json(json);
}

Listing listing_asked(const Args *args)
{
    return args_has(args, "--why-skipped") ? LISTING_WITH_SKIPS
           : args_has(args, "--verbose")   ? LISTING_TABLE
                                           : LISTING_SHORT;
}

bool publish_report(const Report *report, const Args *args, Error *error)
{
    char *path = report_write(report, args, error);
    bool ok = path && summaries_write(args, report, error);
    if (ok && args_has(args, "--json"))
        print_json(report, path, args);
    else if (ok)
        run_print(report, path, listing_asked(args));
    free(path);
    return ok;
}

Exit publish_run(Store *store, const char *run_name, const Args *args, Error *error)
{
    Report report;
    bool ok = report_load(store, run_name, &report, error) && publish_report(&report, args, error);
    Exit status = ok ? exit_for_verdict(report.run.verdict) : EXIT_BAD_INPUT;
    report_free(&report);
    return status;
}
