/* The commands that set a stored run against a baseline: gate, compare and report. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/publish.h"
#include "cli/run_print.h"
#include "cli/setup.h"
#include "gate/comparison.h"
#include "os/file.h"
#include "report/json.h"
#include "run/inputs.h"

const Option baseline_options[] = {
    {"--baseline", "RUN",
     "An id, label or commit (default: the policy's, or " DEFAULT_BASELINE ")"},
    {"--baseline-db", "FILE", "The database that holds it; there the default is the newest run"},
    {"--config", "FILE", "Whose policy applies (default " DEFAULT_CONFIG ", or else the run's)"},
    {"--allow", "KIND", "A kind of change that does not block this time, such as missing", true},
    {0},
};

/* A `run` that stopped on bad input stores nothing, and an older run must not pass for it. */
static void check_is_current(Comparison *comparison, const char *config_path)
{
    const Side *side = &comparison->candidate;
    const Run *run = side_main_run(side);
    if (!run->id || comparison->change_count)
        return;
    char *change = inputs_staleness(run, config_path);
    if (!change && side->sweep.id && side->bench.id)
        change = inputs_staleness(&side->bench, config_path);
    if (change)
        comparison_add(comparison, CHANGE_INCONCLUSIVE, EFFECT_UNDECIDED, NULL, NULL,
                       "%s since the newest run; run again, or name run %" PRId64
                       " to judge it anyway",
                       change, run->id);
    free(change);
}

static bool read_policy(const Args *args, const cJSON *config, Policy *policy, Error *error)
{
    if (!policy_read(config, policy, error))
        return false;
    const char *kind;
    for (int i = 0; (kind = args_nth(args, "--allow", i)); i++)
        if (!policy_allow(policy, kind, error))
            return error_at(error, "--allow");
    return true;
}

/* On a project's first day in CI there is no such file, which is no error. */
static bool open_if_there(const char *path, Store **store, Error *error)
{
    bool is_there = path && (file_exists(path) || folder_exists(path));
    *store = is_there ? store_open(path, STORE_MUST_EXIST, error) : NULL;
    return *store || !is_there;
}

/* `name` may be NULL, for the default. */
static bool compare_with(Store *store, const Args *args, const char *name, Comparison *comparison,
                         Error *error)
{
    const char *path = args_string(args, "--baseline-db", NULL),
               *named = comparison->policy.baseline;
    name = name ? name : named ? named : path ? "latest" : DEFAULT_BASELINE;
    Store *other;
    bool ok = open_if_there(path, &other, error) &&
              compare_choose_baseline(comparison, path ? other : store, name, error) &&
              compare_sides(comparison, error);
    store_close(other);
    return ok;
}

/* Compares the run that the last operand names, or the newest; an operand before it is the
 * baseline. `store` may be NULL, for a database that is not there. Free the comparison whether or
 * not this succeeds. */
static bool baseline_compare(Store *store, const Args *args, Comparison *comparison, Error *error)
{
    int count = args->operand_count;
    if (count == 2 && args_has(args, "--baseline"))
        return error_set(error, "the baseline is given twice; drop --baseline or '%s'",
                         args->operands[0]);
    const char *baseline = count == 2 ? args->operands[0] : args_string(args, "--baseline", NULL);
    if (!compare_choose_candidate(comparison, store, count ? args->operands[count - 1] : "latest",
                                  error))
        return false;
    const char *path = setup_config_path(args);
    if (!count)
        check_is_current(comparison, path ? path : DEFAULT_CONFIG);
    cJSON *file = path ? setup_read_config(args, error) : NULL;
    const Run *run = side_main_run(&comparison->candidate);
    const cJSON *applied = json_get(file, "policy"), *of_run = json_get(run->config, "policy");
    if (file && run->id && applied != of_run && !cJSON_Compare(applied, of_run, true))
        comparison_note(comparison, "The policy is that of %s, which differs from the run's.",
                        path);
    Policy *policy = &comparison->policy;
    bool ok = (file || !path) && read_policy(args, file ? file : run->config, policy, error);
    policy->is_separate = args_has(args, "--config") && !inputs_have_config(run, path);
    ok = ok && compare_with(store, args, baseline, comparison, error);
    policy->baseline = NULL; /* it points into the file */
    cJSON_Delete(file);
    return ok;
}

/* `compare` is the gate that shortens no list, and leaves the page alone. */
static Exit judge(const Args *args, bool is_gate, Error *error)
{
    const char *path = args_string(args, "--db", DEFAULT_DATABASE);
    Store *store;
    Comparison comparison = {.is_illustrated = is_gate};
    Report report = {.database = path};
    bool ok = open_if_there(path, &store, error) &&
              baseline_compare(store, args, &comparison, error) &&
              report_load_candidate(store, &comparison, &report, error);
    bool has_page = is_gate && report.run.id;
    output_spare_inputs_of(&comparison.candidate.bench);
    ok = ok && (!has_page || report_check(path, &report.run, args, error)) &&
         summaries_write(args, &report, error);
    /* So that the page on disk never says pass after a gate that failed. Trouble in writing it
     * leaves the verdict as it is. */
    Error no_page;
    char *page = ok && has_page ? report_write(&report, args, &no_page) : NULL;
    if (ok && has_page && !page)
        warn("no report: %s", no_page.message);
    if (ok && args_has(args, "--json"))
        say_json(comparison_json(&comparison));
    else if (ok)
        comparison_print(&comparison, !is_gate);
    if (page && !args_has(args, "--json"))
        say("Report: %s\n", page);
    Exit status = ok ? exit_for_verdict(comparison.verdict) : EXIT_BAD_INPUT;
    free(page);
    report_free(&report);
    comparison_free(&comparison);
    store_close(store);
    return status;
}

static Exit gate(const Args *args, Error *error)
{
    return judge(args, true, error);
}

static Exit compare(const Args *args, Error *error)
{
    return judge(args, false, error);
}

const Command gate_command = {
    .name = "gate",
    .operands = "[RUN]",
    .summary = "Decide whether a stored run may ship, against a baseline",
    .details =
        "RUN is an id, a label or a commit; the default is the newest run. The bench that\n"
        "follows a sweep is judged with it. It exits with 1 on a failure, drift, a slowdown,\n"
        "skin or an elbow that moved, an expired waiver, a looser limit or anything gone missing,\n"
        "and with 3 when there is no baseline or a filtered one, or the run is unfinished,\n"
        "inconclusive or has fewer cases.\n"
        "Without RUN it also exits with 3 if the project has changed since the run.\n"
        "It also writes the report again, with what changed at the top.",
    .example = "rigproof gate --baseline main --junit reports/junit.xml",
    .options = {baseline_options, database_options, report_options, summary_options, json_options},
    .run = gate,
};

const Command compare_command = {
    .name = "compare",
    .operands = "[[BASE] RUN]",
    .summary = "List every difference between a stored run and a baseline",
    .details =
        "It chooses and judges runs as 'rigproof gate' does, and has the same exit codes.\n"
        "It shortens no list, and leaves the report alone. BASE is the same as --baseline BASE.",
    .example = "rigproof compare 9 12",
    .options = {baseline_options, database_options, summary_options, json_options},
    .run = compare,
};

static bool report_changes(Store *store, const Args *args, Error *error)
{
    Comparison comparison = {.is_illustrated = true};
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
                                 : publish_run(store, name, args, error) != EXIT_BAD_INPUT);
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
    .options = {baseline_options, database_options, report_options, listing_options,
                summary_options, json_options},
    .run = report,
};
