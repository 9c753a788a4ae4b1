#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/publish.h"
#include "cli/run_print.h"
#include "cli/setup.h"
#include "harness/timer_worker.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/machine.h"
#include "os/self.h"
#include "report/json.h"
#include "run/bench_session.h"
#include "run/plan.h"

static const double DEFAULT_BUDGET_S = 10;
/* A rigproof answers its hello at once; another program may never. */
static const double HELLO_PATIENCE_S = 5;

static const Option options[] = {
    {"--against", "OTHER", "Pair with another rigproof program, or with the solver in a .so"},
    {"--against-cmd", "CMD", "Pair with the solver that this shell command starts"},
    {"--subject", "LIB.so", "Time the solver in this shared library"},
    {"--subject-cmd", "CMD", "Time the solver that this shell command starts"},
    {"--rig"},
    {CONFIG_OPTION},
    {"--slower-percent", "P", "The least change that counts (default: the policy's, or 3)"},
    {"--budget", "SECONDS", "How long to sample each undecided benchmark (default 10)"},
    {"--timeout", "SECONDS", "How long a solver may take over one sample (default 5)"},
    {"--label", "TEXT", "A name for the run, such as 'main'"},
    {"--google-json", "FILE", "Also write the times as Google Benchmark JSON"},
    {0},
};

typedef struct Bench {
    const Config *config; /* the command's */
    Config other_config;
    char *program, *other_program;
    Session session;
    const Benchmark **chosen;
    size_t chosen_count;
    Run run;
    BenchList list;
} Bench;

static bool names_a_library(const char *path)
{
    return text_has_suffix(path, ".so") || text_has_suffix(path, ".dylib") ||
           text_has_suffix(path, ".dll") || strstr(path_name(path), ".so.");
}

/* Loads the subject once here, so that bad input shows before anything is stored. */
static bool try_subject(const Config *config, Run *run, Error *error)
{
    Plan plan = {0};
    bool ok = plan_open_subject(config, &plan, run, error);
    plan_free(&plan);
    return ok;
}

static bool open_other_subject(Bench *bench, const char *key, const char *value, Error *error)
{
    cJSON *json = cJSON_Duplicate(bench->config->json, true);
    config_json_set(json, key, cJSON_CreateString(value));
    Run unused = {0};
    bool ok = config_take(json, &bench->other_config, error) &&
              try_subject(&bench->other_config, &unused, error);
    run_free(&unused);
    bench->session.sides[SIDE_OTHER] = (TimedSide){bench->program, json};
    return ok;
}

static bool open_other_build(Bench *bench, const char *path, Error *error)
{
    bench->other_program = path_explicit(path);
    bench->session.sides[SIDE_OTHER] = (TimedSide){bench->other_program, bench->config->json};
    TimerWorker worker;
    bool ok =
        timer_worker_start(&worker, bench->other_program, NULL, NULL, 0, HELLO_PATIENCE_S, error);
    timer_worker_stop(&worker);
    if (ok)
        return true;
    error_prepend(error, "%s: is no rigproof that can be paired with", path);
    return error_add(
        error, "; give --against an executable rigproof, or a library whose name ends in .so");
}

static bool open_other(Bench *bench, const Args *args, Error *error)
{
    const char *path = args_string(args, "--against", NULL);
    const char *command = args_string(args, "--against-cmd", NULL);
    if (path && command)
        return error_set(error, "give only one of --against and --against-cmd");
    if (command) {
        run_add_input(&bench->run, "against_cmd", command, content_hash(command, strlen(command)));
        return open_other_subject(bench, "subject_cmd", command, error);
    }
    if (!path)
        return true;
    uint64_t hash;
    if (!file_hash(path, &hash, error))
        return false;
    run_add_input(&bench->run, names_a_library(path) ? "against" : "against_program", path, hash);
    if (names_a_library(path))
        return open_other_subject(bench, "subject", path, error);
    if (!open_other_build(bench, path, error))
        return false;
    if (config_json_starts_solver(bench->config->json))
        warn("both programs load the same solver, so this says nothing of its speed; to pair two "
             "solvers, give --against a library, or use --against-cmd");
    return true;
}

static bool check_pattern(const char *pattern, Error *error)
{
    Suggestion suggestion = {pattern};
    const Benchmark *benchmark;
    for (size_t i = 0; (benchmark = benchmark_at(i)); i++) {
        if (benchmark_matches(benchmark, pattern))
            return true;
        suggestion_offer(&suggestion, benchmark->name);
        suggestion_offer(&suggestion, strchr(benchmark->name, '.') + 1);
    }
    error_write(error, "no benchmark matches '%s' ('rigproof list bench' has them)", pattern);
    return suggestion_explain(&suggestion, error);
}

/* The skin tools are no part of a subject, so with one they are timed only on request. */
static bool choose(Bench *bench, const Args *args, Error *error)
{
    for (int i = 0; i < args->operand_count; i++)
        if (!check_pattern(args->operands[i], error))
            return false;
    bool about_subjects =
        config_json_starts_solver(bench->config->json) || bench->other_config.json;
    const Benchmark *benchmark;
    for (size_t i = 0; (benchmark = benchmark_at(i)); i++) {
        bool wanted = !args->operand_count && (benchmark->needs || !about_subjects);
        for (int j = 0; j < args->operand_count; j++)
            wanted |= benchmark_matches(benchmark, args->operands[j]);
        if (wanted)
            *APPEND(bench->chosen, bench->chosen_count) = benchmark;
    }
    return true;
}

static bool open_bench(Bench *bench, const Args *args, Error *error)
{
    const char *label = args_string(args, "--label", NULL);
    if (!run_label_check(label, error) || !setup_gather(args, args->config, error) ||
        !setup_take(args, args->config, error))
        return false;
    if (bench->config->answers)
        return error_set(error,
                         "a file of answers cannot be timed; give --subject or --subject-cmd");
    bench->program = self_program();
    const cJSON *json = bench->config->json;
    Session *session = &bench->session;
    *session = (Session){{{bench->program, json}},
                         {bench->config->policy.slower_percent},
                         DEFAULT_BUDGET_S,
                         bench->config->timeout_s};
    if (!args_number(args, "--slower-percent", 0.01, 1e6, &session->policy.slower_percent, error) ||
        !args_number(args, "--budget", 0, 86400, &session->budget_s, error) ||
        !try_subject(bench->config, &bench->run, error) || !open_other(bench, args, error) ||
        !choose(bench, args, error))
        return false;
    session->policy.benchmarks = bench->chosen_count;
    bench->run.kind = RUN_BENCH;
    return setup_describe_run(args, &bench->run, error);
}

/* Asked to compare, it passes only if something was compared and nothing is in doubt. */
static Verdict overall_verdict(const BenchList *list, bool paired)
{
    BenchCounts counts = bench_list_count(list);
    if (counts.of[BENCH_SLOWER] || counts.of[BENCH_FAIL])
        return VERDICT_FAIL;
    size_t good = paired ? counts.of[BENCH_SAME] + counts.of[BENCH_FASTER] : counts.of[BENCH_TIMED];
    return good && !counts.of[BENCH_UNSURE] ? VERDICT_PASS : VERDICT_INCONCLUSIVE;
}

static bool measure_and_store(Bench *bench, Store *store, Error *error)
{
    if (!store_begin_run(store, &bench->run, error))
        return false;
    double start_s = clock_now_s();
    for (size_t i = 0; i < bench->chosen_count; i++) {
        progress_show(bench->chosen[i]->name, (double)i / (double)bench->chosen_count);
        session_measure(&bench->session, bench->chosen[i],
                        APPEND(bench->list.results, bench->list.count));
    }
    progress_clear();
    bench->run.duration_s = clock_now_s() - start_s;
    bench->run.verdict =
        overall_verdict(&bench->list, bench->session.sides[SIDE_OTHER].program != NULL);
    return store_finish_bench_run(store, &bench->run, &bench->list, error);
}

static bool publish(const Bench *bench, const Args *args, Error *error)
{
    const Report report = {bench->run, .benchmarks = bench->list};
    if (args_has(args, "--json"))
        say_json(report_json(&report, NULL));
    else
        bench_print(&bench->run, &bench->list);
    const char *path = args_string(args, "--google-json", NULL);
    return !path || output_write_json(
                        args, path, FILE_BENCHMARKS,
                        benchmarks_google_json(&bench->run, &bench->list, machine_cores()), error);
}

static Exit run(const Args *args, Error *error)
{
    Bench bench = {args->config};
    Store *store =
        open_bench(&bench, args, error) ? database_open(args, STORE_CREATE, error) : NULL;
    output_spare_inputs_of(&bench.run);
    bool ok =
        store &&
        output_check(args, args_string(args, "--google-json", NULL), FILE_BENCHMARKS, error) &&
        measure_and_store(&bench, store, error) && publish(&bench, args, error);
    Exit status = ok ? exit_for_verdict(bench.run.verdict) : EXIT_BAD_INPUT;
    store_close(store);
    bench_list_free(&bench.list);
    run_free(&bench.run);
    config_free(&bench.other_config);
    free(bench.chosen);
    free(bench.program);
    free(bench.other_program);
    return status;
}

const Command bench_command = {
    .name = "bench",
    .operands = "[GLOB...]",
    .summary = "Time the benchmarks and store them, alone or against another build or solver",
    .details = "A GLOB chooses among those of 'rigproof list bench', and may leave out 'bench.'.\n"
               "It exits with 1 if one is slower, crashes, hangs or answers wrongly, and with 3\n"
               "if one is unsure or nothing was measured.",
    .example = "rigproof bench \"reach.*\" --subject new.so --against old.so",
    .options = {options, database_options, json_options},
    .run = run,
};
