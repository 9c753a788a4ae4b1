#include "cli/publish.h"

#include "base/memory.h"
#include "cli/baseline.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/run_print.h"
#include "cli/summaries.h"
#include "os/file.h"

const Option database_options[] = {
    {"--db", "FILE", "The database (default " DEFAULT_DATABASE ")"},
    {0},
};

const Option report_options[] = {
    {"--out", "DIR", "Where index.html goes (default: the database's folder)"},
    {0},
};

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

bool report_write(const Args *args, const Report *report, const char *path, Error *error)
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

char *report_path(const Store *store, const Run *run, const Args *args, Error *error)
{
    char *path = page_path(store_path(store), args), *folder = path_folder(path);
    bool ok = report_check(store_path(store), run, args, error) && folder_make(folder, error);
    free(folder);
    if (ok)
        return path;
    free(path);
    return NULL;
}

bool publish_report(const Store *store, const Report *report, const Args *args, Error *error)
{
    char *path = report_path(store, &report->run, args, error);
    bool ok =
        path && report_write(args, report, path, error) && summaries_write(args, report, error);
    if (ok && args_has(args, "--json")) {
        say_json(report_json(report, path));
    } else if (ok) {
        run_print(report, path);
        if (report->comparison) {
            say("\n");
            baseline_print(report->comparison, false);
        }
    }
    free(path);
    return ok;
}

bool publish_run(Store *store, const char *run_name, const Args *args, Error *error)
{
    Report report;
    bool ok =
        report_load(store, run_name, &report, error) && publish_report(store, &report, args, error);
    report_free(&report);
    return ok;
}
