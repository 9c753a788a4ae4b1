#include "cli/run.h"

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/publish.h"
#include "cli/run_summary.h"
#include "cli/setup.h"
#include "gate/compare.h"
#include "harness/sweep.h"
#include "os/clock.h"
#include "os/machine.h"
#include "run/plan_advice.h"
#include "run/plan_records.h"
#include "store/cases.h"
#include "store/peaks.h"
#include "store/spool.h"

enum { MAX_JOBS = 256, MAX_SHARDS = 10000 };

static const Option sweep_options[] = {{.sections = SECTION_SWEEP}, {0}};
static const Option options[] = {
    {"--jobs", "N", "Worker processes (default: one for each core, or fewer for a huge body)"},
    {"--label", "TEXT", "A name for the run, such as 'main'"},
    {"--shard", "I/N", "Run only share I of N, from 1; 'rigproof merge' joins the shares"},
    {"--keep", "sample|all", "Which cases to store, besides the worst (default: a sample)"},
    {"--locate", NULL, "With --json, give each finding's vertices and a pose that shows it"},
    {0},
};

static cJSON *earlier_failures(Store *store, const FailureList *files, const Check *check,
                               Error *error)
{
    const char *name = check->property.name;
    cJSON *inputs = store_remembered(store, name, check->body, error);
    for (size_t i = 0; inputs && i < files->count; i++) {
        const Failure *failure = &files->failures[i];
        if (text_equal(failure->property, name) && config_same_path(failure->body, check->body))
            cJSON_AddItemToArray(inputs, cJSON_Duplicate(failure->input, true));
    }
    return inputs;
}

/* The checks are swept a few bodies at a time. */
typedef struct Stage {
    size_t first, end, total; /* in the plan's checks */
    CaseWriter *writer;       /* or NULL */
    int64_t baseline;         /* the sweep that the gate would choose here, or 0 */
    Illustrator *illustrator; /* or NULL, for a run that gets no report */
} Stage;

static void show_progress(void *caller, const char *label, double done)
{
    const Stage *stage = caller;
    progress_show(label, ((double)stage->first + done * (double)(stage->end - stage->first)) /
                             (double)stage->total);
}

static bool keep_block(void *caller, size_t check, const Block *block, Error *error)
{
    const Stage *stage = caller;
    return case_writer_add(stage->writer, stage->first + check, block, error);
}

static bool sweep_stage(Store *store, const Plan *plan, Stage *stage, SweepOptions sweep,
                        ResultList *results, Error *error)
{
    const CheckList checks = {plan->checks.checks + stage->first, stage->end - stage->first};
    cJSON **remembered = NEW(cJSON *, checks.count), **revisited = NEW(cJSON *, checks.count);
    bool ok = true;
    for (size_t i = 0; ok && i < checks.count; i++) {
        const Check *check = &checks.checks[i];
        /* Fixed cases all run anyway. */
        if (check->fixed_cases || check->never_aims)
            continue;
        revisited[i] = store_worst_input(store, stage->baseline, check->property.name, check->body);
        remembered[i] = earlier_failures(store, &plan->failures, check, error);
        ok = remembered[i] != NULL;
    }
    sweep.remembered = remembered;
    sweep.revisited = revisited;
    sweep.caller = stage;
    ok = ok && sweep_run(&checks, &sweep, results, error);
    if (ok) {
        plan_conclude(plan, stage->first, results);
        plan_advise_repair(plan, stage->first, results, stage->illustrator);
    }
    for (size_t i = 0; i < checks.count; i++) {
        cJSON_Delete(remembered[i]);
        cJSON_Delete(revisited[i]);
    }
    free(remembered);
    free(revisited);
    return ok;
}

/* They are the same in every shard, so the first keeps them. */
static bool keep_records(Store *store, const Plan *plan, size_t first, const ResultList *results,
                         const Run *run, Error *error)
{
    RecordList records = {0};
    if (run->shard <= 1)
        plan_make_records(plan, first, results, &records);
    bool ok = store_add_records(store, run->id, &records, error);
    record_list_free(&records);
    return ok;
}

static bool keep_illustrations(Store *store, const Run *run, Illustrator *illustrator, Error *error)
{
    bool ok = store_add_illustrations(store, run->id, &illustrator->list, error);
    illustrations_free(&illustrator->list);
    return ok;
}

/* A name that fits no run, or several, is for the gate to complain of. */
static int64_t find_baseline(Store *store, const Config *config)
{
    const char *name = config->policy.baseline;
    int64_t ids[2] = {0};
    compare_find_baseline(store, name ? name : DEFAULT_BASELINE, ids, &(Error){0});
    return ids[0];
}

static bool sweep_and_store(Store *store, Plan *plan, const SweepOptions *sweep, Run *run,
                            bool illustrates, Error *error)
{
    if (!store_begin_run(store, run, error))
        return false;
    Stage stage = {.total = plan->checks.count, .baseline = find_baseline(store, plan->config)};
    stage.writer = sweep->keep_block ? case_writer_new(store, run->id, &plan->checks) : NULL;
    Illustrator illustrator = {.skips_poses = run->shard > 1};
    stage.illustrator = illustrates ? &illustrator : NULL;
    Spool spool = {store};
    ResultList results = {0};
    VerdictCounts verdicts = {0};
    double start_s = clock_now_s();
    bool ok = true;
    for (; ok && stage.first < stage.total; stage.first = stage.end) {
        ok = !results.count || spool_add(&spool, &results, error);
        result_list_free(&results);
        stage.end = plan_hold_from(plan, stage.first);
        ok = ok && sweep_stage(store, plan, &stage, *sweep, &results, error) &&
             keep_illustrations(store, run, &illustrator, error) &&
             keep_records(store, plan, stage.first, &results, run, error);
        verdict_counts_add(&verdicts, &results);
    }
    ok = ok && (!stage.writer || case_writer_flush(stage.writer, error));
    case_writer_free(stage.writer);
    run->duration_s = clock_now_s() - start_s;
    run->verdict = verdict_counts_judge(&verdicts);
    ok = ok && spool_finish_run(&spool, run, &results, error);
    result_list_free(&results);
    spool_free(&spool);
    return ok;
}

static bool read_shard(const Args *args, Run *run, Error *error)
{
    const char *text = args_string(args, "--shard", NULL);
    if (!text)
        return true;
    char *slash, *end = NULL;
    long shard = strtol(text, &slash, 10);
    long shards = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (!end || *end || shard < 1 || shard > shards || shards > MAX_SHARDS)
        return error_set(error,
                         "--shard: '%s' is not I/N with I from 1 to N, and N at most %d; the "
                         "first of four is 1/4",
                         text, MAX_SHARDS);
    run->shard = (int)shard;
    run->shards = (int)shards;
    return true;
}

static int most_jobs(const Plan *plan)
{
    return (int)fmin(fmin(machine_cores(), MAX_JOBS), (double)plan_most_jobs(plan));
}

static void tell_warnings(const Args *args, const Plan *plan)
{
    if (listing_asked(args) == LISTING_SHORT && !args_has(args, "--json")) {
        run_summary_warn(&plan->warnings, plan->body_count);
        return;
    }
    for (size_t i = 0; i < plan->warnings.count; i++)
        warn("%s", plan->warnings.paths[i]);
}

static Exit run_plan(const Args *args, Plan *plan, Run *run, Error *error)
{
    const Config *config = args->config;
    int64_t jobs = most_jobs(plan);
    const char *label = args_string(args, "--label", NULL);
    int keep_all = 0;
    if (!args_integer(args, "--jobs", 1, MAX_JOBS, &jobs, error) ||
        !run_label_check(label, error) ||
        !args_choice(args, "--keep", (const char *const[]){"sample", "all", NULL}, &keep_all,
                     error) ||
        !read_shard(args, run, error) || !setup_describe_run(args, run, error))
        return EXIT_BAD_INPUT;
    tell_warnings(args, plan);
    run->seed = config->seed;
    SweepOptions sweep = {.seed = (uint64_t)config->seed,
                          .cases = config->cases,
                          .jobs = (int)jobs,
                          .shard = run->shard,
                          .shards = run->shards,
                          .progress = show_progress,
                          .keep_block = keep_all ? keep_block : NULL};
    Store *store = database_open(args, STORE_CREATE, error);
    /* Tried first, so that a bad --out does not waste a sweep. */
    bool ok = store && report_prepare(store_path(store), run, args, error) &&
              sweep_and_store(store, plan, &sweep, run, true, error);
    /* The report has a use for the bodies' memory. */
    plan_free(plan);
    Exit status =
        ok ? publish_run(store, number_exact((double)run->id).text, args, error) : EXIT_BAD_INPUT;
    store_close(store);
    return status;
}

static Exit run(const Args *args, Error *error)
{
    if (args_has(args, "--locate") && !args_has(args, "--json"))
        return bad_input(error, "--locate adds to the JSON; give --json too");
    Plan plan = {0};
    Run record = {0};
    bool ok = setup_for_run(args, error) && plan_open(args->config, &plan, &record, error);
    Exit status = ok ? run_plan(args, &plan, &record, error) : EXIT_BAD_INPUT;
    run_free(&record);
    plan_free(&plan);
    return status;
}

/* The config's choice among the skin properties, or all of them. A failure's config names one. */
static cJSON *skin_suites(const Args *args)
{
    cJSON *suites = cJSON_CreateArray();
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, args->config->suites)
        if (text_starts_with(pattern->valuestring, "skin") && !args_has(args, "--failure"))
            cJSON_AddItemToArray(suites, cJSON_Duplicate(pattern, false));
    if (!suites->child)
        cJSON_AddItemToArray(suites, cJSON_CreateString("skin.*"));
    return suites;
}

static bool configure_for(const Args *args, const char *path, const char *like, Config *config,
                          Error *error)
{
    const cJSON *given = args->config->json;
    cJSON *json = cJSON_Duplicate(given, true), *bodies = cJSON_CreateArray();
    const cJSON *entry = config_body_entry(given, path);
    if (!entry)
        entry = args_has(args, "--failure") ? cJSON_GetArrayItem(json_get(given, "bodies"), 0)
                                            : config_body_entry(given, like);
    cJSON *body = cJSON_IsObject(entry) ? cJSON_Duplicate(entry, true) : cJSON_CreateObject();
    config_json_set(body, "path", cJSON_CreateString(path));
    cJSON_AddItemToArray(bodies, body);
    config_json_set(json, "bodies", bodies);
    config_json_set(json, "suites", skin_suites(args));
    if (!config_take(json, config, error))
        return false;
    text_add(&config->repair_flags, text_string(&args->config->repair_flags));
    return true;
}

Exit run_unrecorded(const Args *args, const char *path, const char *like, StoredFindings *findings,
                    Error *error)
{
    Config config = config_defaults();
    Args own = *args;
    Plan plan = {0};
    Run record = {0};
    Store *store = NULL;
    own.config = &config;
    bool ok = configure_for(args, path, like, &config, error) &&
              plan_open(&config, &plan, &record, error) &&
              setup_describe_run(&own, &record, error) && (store = store_open_nameless(error));
    SweepOptions sweep = {(uint64_t)config.seed, config.cases, most_jobs(&plan),
                          .progress = show_progress};
    ok = ok && sweep_and_store(store, &plan, &sweep, &record, false, error) &&
         store_load_findings(store, record.id, findings, error);
    Exit status = ok ? exit_for_verdict(record.verdict) : EXIT_BAD_INPUT;
    store_close(store);
    run_free(&record);
    plan_free(&plan);
    config_free(&config);
    return status;
}

const Command run_command = {
    .name = "run",
    .operands = "[BODY...]",
    .summary = "Sweep the properties, store the run and write its report",
    .details = "A BODY is a model file, a folder of them, or 'sample:VARIANT'\n"
               "('rigproof skin sample' lists those). Bodies get the skin.* properties, and a rig\n"
               "or a subject gets arm.*. With both, the solver also moves each body's arms, for\n"
               "skin.reach_*. With none of them, the built-in arm and sample are checked.",
    .example = "rigproof run hero.glb --poses poses --label main",
    .options = {sweep_options, case_options, options, database_options, report_options,
                listing_options, summary_options, json_options},
    .run = run,
};
