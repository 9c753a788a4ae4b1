#include "cli/commands.h"
#include "cli/gate.h"
#include "cli/publish.h"

static bool report_changes(Store *store, const Args *args, Error *error)
{
    Comparison comparison;
    Report report = {0};
    bool ok =
        baseline_compare(store, args, &comparison, error) &&
        report_load_candidate(store, &comparison, &report, error) &&
        (report.run.id || error_set(error, "%s: has no such run; 'rigproof history' lists them",
                                    store_path(store))) &&
        publish_report(&report, args, error);
    report_free(&report);
    comparison_free(&comparison);
    return ok;
}

static Exit report(const Args *args, Error *error)
{
    bool compares = args_has(args, "--baseline") || args_has(args, "--baseline-db");
    if (!compares && (args_has(args, "--allow") || args_has(args, "--config")))
        return bad_input(error, "--allow and --config apply to a comparison; give --baseline too");
    Store *store = database_open(args, STORE_MUST_EXIST, error);
    const char *name = args->operand_count ? args->operands[0] : "latest";
    bool ok = store && (compares ? report_changes(store, args, error)
                                 : publish_run(store, name, args, error));
    store_close(store);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command report_command = {
    .name = "report",
    .operands = "[RUN]",
    .summary = "Write the report of a stored run again",
    .details = "RUN is an id, a label or 'latest' (the default). The exit code says whether the\n"
               "report was written, whatever the run's verdict. With --baseline or --baseline-db\n"
               "it also tells what has changed, as 'rigproof gate' does.",
    .example = "rigproof report 12 --out site",
    .options = {baseline_options, database_options, report_options, summary_options, json_options},
    .run = report,
};
