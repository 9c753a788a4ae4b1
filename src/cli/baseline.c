#include "cli/baseline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/publish.h"
#include "cli/setup.h"
#include "cli/summaries.h"
#include "gate/compare.h"
#include "os/file.h"
#include "report/summary.h"
#include "run/inputs.h"
#include "run/provenance.h"

enum { MOST_OF_A_KIND = 12 };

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
    if (!run->id)
        return;
    Run here = {0};
    provenance_fill(&here);
    bool in_git = here.git_commit && run->git_commit;
    /* The commit then stands for the solver, which the job that gates need not have built. */
    bool is_clean = in_git && !here.git_dirty && !run->git_dirty;
    char *change = inputs_staleness(run, config_path, is_clean);
    if (!change && side->sweep.id && side->bench.id)
        change = inputs_staleness(&side->bench, config_path, is_clean);
    if (in_git && !text_equal(here.git_commit, run->git_commit))
        comparison_add(comparison, CHANGE_INCONCLUSIVE, EFFECT_UNDECIDED, NULL, NULL,
                       "the newest run is of commit %.7s, but %.7s is checked out; run again, or "
                       "name run %" PRId64 " to judge it anyway",
                       run->git_commit, here.git_commit, run->id);
    else if (change && !comparison->change_count)
        comparison_add(comparison, CHANGE_INCONCLUSIVE, EFFECT_UNDECIDED, NULL, NULL,
                       "%s since the newest run; run again, or name run %" PRId64
                       " to judge it anyway",
                       change, run->id);
    free(change);
    run_free(&here);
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

/* `name` may be NULL, for the default. */
static bool compare_under(const Policy *policy, Store *store, const Args *args, const char *name,
                          Comparison *comparison, Error *error)
{
    const char *path = args_string(args, "--baseline-db", NULL);
    const char *fallback = policy->baseline ? policy->baseline : path ? "latest" : DEFAULT_BASELINE;
    Store *other = NULL;
    /* On a project's first day in CI there is no such file, which is no baseline. */
    if (path && (file_exists(path) || folder_exists(path)) &&
        !(other = store_open(path, STORE_MUST_EXIST, error)))
        return false;
    Store *holder = path ? other : store;
    bool ok = compare_choose_baseline(comparison, store, holder, name ? name : fallback, error) &&
              compare_sides(comparison, store, holder, policy, error);
    store_close(other);
    return ok;
}

bool baseline_compare(Store *store, const Args *args, Comparison *comparison, Error *error)
{
    *comparison = (Comparison){0};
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
    Policy policy;
    bool ok = (file || !path) && read_policy(args, file ? file : run->config, &policy, error);
    policy.is_separate = args_has(args, "--config") && !inputs_have_config(run, path);
    ok = ok && compare_under(&policy, store, args, baseline, comparison, error);
    cJSON_Delete(file);
    return ok;
}

bool baseline_join_report(Store *store, const Comparison *comparison, Report *report, Error *error)
{
    int64_t bench = comparison->candidate.bench.id;
    report->comparison = comparison;
    return !bench || report->benchmarks.count ||
           store_load_benchmarks(store, bench, false, &report->benchmarks, error);
}

/* Only the page shows pictures and trends. */
static bool load_candidate(Store *store, const Comparison *comparison, bool for_page,
                           Report *report, Error *error)
{
    int64_t id = side_main_run(&comparison->candidate)->id;
    bool ok = true;
    if (id && for_page)
        ok = report_load(store, number_exact((double)id).text, report, error);
    else if (id)
        ok = store_load_run(store, id, &report->run, error) &&
             store_load_results(store, id, DETAIL_EXAMPLES, &report->results, error);
    return ok && baseline_join_report(store, comparison, report, error);
}

static void print_change(const Change *change)
{
    char *line = change_line(change);
    say_verdict(change->effect == EFFECT_NONE ? "note" : effect_name(change->effect), 12);
    say(" %s\n", line);
    free(line);
}

static void print_changes(const Comparison *comparison, bool whole)
{
    for (size_t first = 0, count; first < comparison->change_count; first += count) {
        count = comparison_count_alike(comparison, first);
        size_t shown = whole || count < MOST_OF_A_KIND ? count : MOST_OF_A_KIND;
        for (size_t i = 0; i < shown; i++)
            print_change(&comparison->changes[first + i]);
        if (shown < count)
            say("%-12s and %zu more; 'rigproof compare' lists them\n", "", count - shown);
    }
}

void baseline_print(const Comparison *comparison, bool whole)
{
    char *candidate = side_phrase(&comparison->candidate);
    char *baseline = side_phrase(&comparison->baseline);
    say("Candidate: %s\nBaseline:  %s\nCompared:  properties %zu, benchmarks %zu\n", candidate,
        baseline, comparison->properties, comparison->benchmarks);
    free(candidate);
    free(baseline);
    for (size_t i = 0; i < comparison->note_count; i++)
        say("Note: %s\n", comparison->notes[i]);
    say("\n");
    print_changes(comparison, whole);
    say("%sGate: ", comparison->change_count ? "\n" : "");
    say_verdict(verdict_name(comparison->verdict), 0);
    say(" (%s)\n", comparison->summary);
}

/* So that the page on disk never says pass after a gate that failed. Trouble in writing it
 * leaves the verdict as it is. */
static char *rewrite_page(const Store *store, const Report *report, const Args *args)
{
    Error error;
    char *path = report_path(store, &report->run, args, &error);
    if (path && report_write(args, report, path, &error))
        return path;
    warn("no report: %s", error.message);
    free(path);
    return NULL;
}

Exit baseline_judge(const Args *args, bool whole, Error *error)
{
    const char *path = args_string(args, "--db", DEFAULT_DATABASE);
    Store *store = NULL;
    if ((file_exists(path) || folder_exists(path)) &&
        !(store = store_open(path, STORE_MUST_EXIST, error)))
        return EXIT_BAD_INPUT;
    Comparison comparison = {0};
    Report report = {.database = path};
    bool ok = baseline_compare(store, args, &comparison, error) &&
              load_candidate(store, &comparison, !whole, &report, error);
    bool has_page = !whole && report.run.id;
    output_spare_inputs_of(&comparison.candidate.bench);
    ok = ok && (!has_page || report_check(path, &report.run, args, error)) &&
         summaries_write(args, &report, error);
    char *page = ok && has_page ? rewrite_page(store, &report, args) : NULL;
    if (ok && args_has(args, "--json"))
        say_json(comparison_json(&comparison));
    else if (ok)
        baseline_print(&comparison, whole);
    if (page && !args_has(args, "--json"))
        say("Report: %s\n", page);
    Exit status = ok ? exit_for_verdict(comparison.verdict) : EXIT_BAD_INPUT;
    free(page);
    report_free(&report);
    comparison_free(&comparison);
    store_close(store);
    return status;
}
