#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/publish.h"
#include "cli/run_print.h"
#include "cli/setup.h"
#include "cli/stored_failure.h"
#include "harness/sweep.h"
#include "os/shell_word.h"
#include "picture/turntable.h"
#include "report/json.h"
#include "report/plot.h"
#include "report/wording.h"
#include "run/plan_advice.h"
#include "run/plan_waivers.h"

static const Option options[] = {
    {"--export", "FILE", "Write the failure to a file that can be committed, and do not run it"},
    {"--body", "BODY", "Try it on another body, such as a repaired one"},
    {"--out", "DIR", "Save the case's pictures and files there"},
    {"--png", "FILE", "Save the case's picture"},
    {FORCE_OPTION},
    {0},
};

/* The run's hand map, thresholds and limits live only in the failure, so repair is sent there. */
static void send_repair_to_failure(const Args *args, const Failure *failure, Text *flags)
{
    const cJSON *entry = cJSON_GetArrayItem(json_get(failure->config, "bodies"), 0);
    bool needed = file_exists(DEFAULT_CONFIG) || json_get(failure->config, "limits");
    FOR_EACH_SETTING (setting, SECTION_BODY)
        needed |= !(setting->traits & ADDED_FOR_REPAIR) &&
                  (json_get(failure->config, setting->key) || json_get(entry, setting->key));
    if (!needed || args_has(args, "--config"))
        return;
    text_add(flags, " --failure ");
    text_add_shell_word(flags, args->operands[0]);
    args_repeat(args, "--db", flags);
}

/* Release 0.1 found such failures with no setting, and only strictness gives them a verdict. */
static bool open_plan(StoredFailure *stored, Error *error)
{
    Plan *plan = &stored->plan;
    if (!plan_open(&stored->config, plan, &stored->now, error))
        return false;
    if (!plan->checks.count || !text_equal(plan->checks.checks->skip, SUBJECT_NOT_STRICT))
        return true;
    warn("%s is a habit of the built-in core, so this replays it strictly; a run checks it only "
         "with --strict, or \"strict\": true in the config",
         stored->failure.property);
    plan_free(plan);
    run_free(&stored->now);
    stored->config.strict = true;
    return plan_open(&stored->config, plan, &stored->now, error);
}

static bool configure(const Args *args, StoredFailure *stored, Error *error)
{
    const Failure *failure = &stored->failure;
    const char *body = args_string(args, "--body", failure->body);
    bool has_config = args_has(args, "--config");
    stored->config.json = has_config ? NULL : cJSON_Duplicate(failure->config, true);
    if (!setup_gather(args, &stored->config, error))
        return false;
    cJSON *json = stored->config.json;
    /* Another body takes the settings of the one that failed. */
    cJSON *entry = cJSON_GetArrayItem(json_get(json, "bodies"), 0);
    if (body && !has_config && cJSON_IsObject(entry))
        config_json_set(entry, "path", cJSON_CreateString(body));
    if (body && (args_has(args, "--body") || has_config))
        config_json_choose_bodies(json, &body, 1);
    if (!stored_failure_configure(args, stored, error))
        return false;
    send_repair_to_failure(args, failure, &stored->config.repair_flags);
    return open_plan(stored, error);
}

static void warn_of_changed_inputs(const Run *then, const Run *now)
{
    for (size_t i = 0; i < then->input_count; i++)
        for (size_t j = 0; j < now->input_count; j++)
            if (text_equal(then->inputs[i].path, now->inputs[j].path) &&
                !text_equal(then->inputs[i].hash, now->inputs[j].hash))
                warn("%s has changed since the failure was found", now->inputs[j].path);
}

/* Why a case that did not fail still proves nothing, or NULL. */
static const char *doubt_about(const Property *property, const Replay *replay)
{
    if (replay->example.failed)
        return NULL;
    if (property->is_rate)
        return "one case cannot decide a rate; run the property again";
    if (replay->adjusted)
        return "the input no longer fits the property's draws, so another case ran";
    return replay->discarded ? "the input no longer meets the claim's premise" : NULL;
}

static Exit tell(const Args *args, const Check *check, const Ruling *ruling, const Run *run,
                 const Replay *replay, const PathList *saved)
{
    const Property *property = &check->property;
    const Example *example = &replay->example;
    const char *doubt = doubt_about(property, replay);
    Verdict verdict = example->failed ? VERDICT_FAIL : doubt ? VERDICT_INCONCLUSIVE : VERDICT_PASS;
    if (verdict == VERDICT_PASS && ruling && ruling->waived.length) {
        verdict = VERDICT_WAIVED;
        doubt = ruling->waived.data;
    }
    if (args_has(args, "--json")) {
        cJSON *json = example_json(example, NULL);
        json_add_string(json, "verdict", verdict_name(verdict));
        json_add_string(json, "reason", doubt);
        json_add_string(json, "name", property->name);
        json_add_string(json, "body", check->body);
        json_add_string(json, "claim", property->claim);
        cJSON_AddNumberToObject(json, "limit", property_limit(property));
        json_add_string(json, "unit", property->unit);
        json_add_paths(json, "files", saved);
        say_json(json);
        return exit_for_verdict(verdict);
    }
    print_claim(verdict, property->name, check->body, property->claim, doubt);
    if (!property->is_rate)
        say("  Measured: %s\n",
            against_limit_phrase(example->value, property_limit(property), property->unit).text);
    print_example(example, "Replayed", case_phrase(example, property->unit, property->is_rate).text,
                  NULL);
    for (size_t i = 0; i < saved->count; i++)
        say("Wrote %s\n", saved->paths[i]);
    say("Subject: %s\n", subject_phrase(run).text);
    return exit_for_verdict(verdict);
}

static char *path_in(const char *folder, const Attachment *attachment)
{
    char *name = text_format(attachment->kind == ATTACHMENT_PLOT ? "%s.svg" : "%s",
                             path_name(attachment->name));
    char *path = path_join(folder, name);
    free(name);
    return path;
}

/* Only the report can show a turntable. */
static bool is_for_saving(const Attachment *attachment)
{
    return !text_equal(attachment->name, TURNTABLE_FILE);
}

static bool check_folder(const Args *args, const char *folder, const Explanation *explanation,
                         Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < explanation->attachment_count; i++) {
        char *path = path_in(folder, &explanation->attachments[i]);
        ok = !is_for_saving(&explanation->attachments[i]) ||
             output_check(args, path, file_kind_of_name(path), error);
        free(path);
    }
    return ok;
}

static bool save(const Args *args, const char *path, FileKind kind, Text *bytes, PathList *saved,
                 Error *error)
{
    path_list_add(saved, path);
    return output_write(args, path, kind, bytes, error);
}

static bool save_in(const Args *args, const char *folder, const Property *property,
                    Attachment *attachment, PathList *saved, Error *error)
{
    bool is_plot = attachment->kind == ATTACHMENT_PLOT;
    char *path = path_in(folder, attachment);
    PlotList list = {0};
    Error problem;
    bool ok = true;
    if (is_plot)
        plot_add(&list, attachment->name, text_string(&attachment->bytes), property->limit,
                 property->unit);
    if (plot_draw_all(&list, &problem))
        ok = save(args, path, file_kind_of_name(path),
                  is_plot ? &list.plots[0].svg : &attachment->bytes, saved, error);
    else
        warn("%s", problem.message);
    plot_list_free(&list);
    free(path);
    return ok;
}

/* What --out and --png ask for. Adds the path of each file that it writes to `saved`. */
static bool save_files(const Args *args, const Property *property, const Explanation *explanation,
                       PathList *saved, Error *error)
{
    const char *folder = args_string(args, "--out", NULL), *png = args_string(args, "--png", NULL);
    if (folder && !check_folder(args, folder, explanation, error))
        return false;
    for (size_t i = 0; i < explanation->attachment_count; i++) {
        Attachment *attachment = &explanation->attachments[i];
        if (folder && is_for_saving(attachment) &&
            !save_in(args, folder, property, attachment, saved, error))
            return false;
        if (!png || file_kind_of_name(attachment->name) != FILE_PNG)
            continue;
        if (!save(args, png, FILE_PNG, &attachment->bytes, saved, error))
            return false;
        png = NULL;
    }
    if (png || (folder && !saved->count))
        warn("this case has no picture: it holds no pose to draw");
    return true;
}

static Exit replay_on(const Args *args, const Failure *failure, const Plan *plan, const Run *run,
                      Error *error)
{
    if (!plan->checks.count)
        return bad_input(error, "%s names no body for %s", args->operands[0], failure->property);
    const Check *check = plan->checks.checks;
    const char *obstacle = check->skip ? check->skip : check->cannot_tell;
    if (plan->subject && plan->subject->start_failure[0]) {
        /* That the subject starts is the last check, and the only one left to try. */
        check += plan->checks.count - 1;
    } else if (obstacle) {
        complain("cannot replay %s: %s", failure->property, obstacle);
        return EXIT_INCONCLUSIVE;
    }
    Replay replay;
    bool saves = args_has(args, "--out") || args_has(args, "--png");
    if (!output_check(args, args_string(args, "--png", NULL), FILE_PNG, error) ||
        !sweep_replay(check, failure->input, saves, &replay, error))
        return EXIT_BAD_INPUT;
    if (replay.example.failed)
        plan_advise_repair_of(plan, check, &replay.example.explanation);
    PathList saved = {0};
    bool ok = save_files(args, &check->property, &replay.example.explanation, &saved, error);
    const Ruling *ruling = plan_ruling(plan, (size_t)(check - plan->checks.checks));
    Exit status = ok ? tell(args, check, ruling, run, &replay, &saved) : EXIT_BAD_INPUT;
    path_list_free(&saved);
    example_free(&replay.example);
    return status;
}

static Exit export_failure(const Args *args, const Failure *failure, Error *error)
{
    const char *path = args_string(args, "--export", "");
    char *folder = path_folder(path);
    bool ok = output_write_json(args, path, FILE_FAILURE, failure_to_json(failure, folder), error);
    free(folder);
    if (ok && !say_file_as_json(args, path, NULL))
        say("Wrote %s\n", path);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

static Exit replay(const Args *args, Error *error)
{
    StoredFailure stored;
    Exit status = EXIT_BAD_INPUT;
    bool loaded = stored_failure_load(args, args->operands[0], &stored, error);
    if (loaded && args_has(args, "--export")) {
        status = export_failure(args, &stored.failure, error);
    } else if (loaded && configure(args, &stored, error)) {
        warn_of_changed_inputs(&stored.found_in, &stored.now);
        status = replay_on(args, &stored.failure, &stored.plan, &stored.now, error);
    }
    stored_failure_free(&stored);
    return status;
}

const Command replay_command = {
    .name = "replay",
    .operands = "FAILURE",
    .summary = "Run one stored failure again, and explain it",
    .details = "FAILURE is the number that a run printed, or an exported file. It runs with the\n"
               "subject, rig, body and limits that found it, unless options name others. The exit\n"
               "code is 1 while it still fails, and 0 once it passes. A failure from elsewhere\n"
               "starts a solver only if a flag or the project's config names it.",
    .example = "rigproof replay 12 --subject build/libsolver.so",
    .options = {options, case_options, database_options, json_options},
    .run = replay,
};
