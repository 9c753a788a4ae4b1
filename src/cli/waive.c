#include "base/memory.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/publish.h"
#include "cli/stored_failure.h"
#include "config/waiver_edit.h"
#include "report/wording.h"
#include "run/finding_waivers.h"
#include "suites/skin/exam.h"

/* Another seed finds a somewhat worse case of the same fault. */
static const double CEILING_FACTOR = 2;

static const Option options[] = {
    {"--reason", "TEXT", "Why the failure may ship"},
    {"--until", "DATE", "The last day on which it may, as YYYY-MM-DD"},
    {"--finding", "N", "Waive the finding that the run gave this number", true},
    {"--run", "RUN", "The run of those findings (default: the latest)"},
    {"--pose", "NAME", "Waive the findings in this named pose only"},
    {"--clip", "NAME", "Waive the findings in this clip only"},
    {"--hand", "l|r", "The region's hand (default: the one that is worse)"},
    {"--bones", "GLOBS", "The region's bones, between commas (default: those at fault)", true},
    {"--ceiling", "X", "With no body: the most that a case may measure (default: twice this one)"},
    {"--config", "FILE", "The file that gets the waivers (default " DEFAULT_CONFIG ")"},
    {"--print", NULL, "Print the waivers, and change no file"},
    {0},
};

/* `bones` gets the array that the waiver points to. */
static bool choose_region(const Args *args, const Check *check, const Ruling *ruling,
                          Waiver *waiver, cJSON **bones, Error *error)
{
    HandSide given;
    if (args_has(args, "--ceiling"))
        return error_set(error, "--ceiling: a body's waiver has a region instead");
    if (!args_side(args, "--hand", &given, error))
        return false;
    HandSide side = given;
    Region *known = ruling_regions(ruling);
    *bones = skin_find_region(check, waiver->input, known, ruling ? ruling->held_count : 0, &side);
    free(known);
    if (!*bones)
        return error_set(error, "it does not fail%s now, or gives no number to hold it to",
                         given ? " at that hand" : "");
    if (args_has(args, "--bones")) {
        cJSON_Delete(*bones);
        *bones = args_list(args, "--bones", ",");
    }
    waiver->bones = *bones;
    side = given ? given : side;
    waiver->hand = side ? hand_side_letter(side) : NULL;
    const SkinFixture *skin = check->fixture;
    const char *unknown = region_unknown_bone(skin->character, waiver_region(waiver));
    return !unknown || error_set(error, "--bones: %s has no bone '%s'", check->body, unknown);
}

static bool choose_ceiling(const Args *args, const Check *check, Waiver *waiver, Error *error)
{
    if (args_has(args, "--hand") || args_has(args, "--bones"))
        return error_set(error, "it is about no body, so it has no hand or bones; see --ceiling");
    waiver->ceiling = waiver->value + (CEILING_FACTOR - 1) * fabs(waiver->value);
    Check raised = *check;
    RegionMeasure measure;
    if (!args_number(args, "--ceiling", waiver->value, 1e300, &waiver->ceiling, error))
        return false;
    raised.property.limit = waiver->ceiling;
    return waiver_measure(waiver, &raised, &measure, error) &&
           (!measure.failed ||
            error_set(error, "it fails for more than its number, which no waiver covers"));
}

static bool take_measure(const Check *check, Waiver *waiver, Error *error)
{
    RegionMeasure measure;
    if (!waiver_measure(waiver, check, &measure, error))
        return false;
    waiver->value = measure.value;
    waiver->extent = measure.extent;
    if (!measure.fits)
        return error_set(error, "its input can no longer be replayed; run the property again");
    if (!measure.failed)
        return error_set(error, "it does not fail%s now", check->body ? " in that region" : "");
    return isfinite(measure.value) ||
           error_set(error, "it gives no number to hold it to, as when a solver crashes or hangs");
}

static bool draft_diagnosis(Waiver waiver, const Diagnosis *diagnosis, cJSON *entries, Error *error)
{
    if (!diagnosis)
        return error_set(error, "the body does not show it now; if only rare poses do, waive the "
                                "number of its failure");
    char *where = diagnosis_where(diagnosis);
    cJSON *faults = waiver_measure_finding(&waiver, diagnosis);
    waiver.finding = diagnosis->lead->code;
    waiver.where = where;
    waiver.bones = diagnosis->lead->bones;
    waiver.faults = faults;
    bool ok = faults->child ||
              error_set(error, "it does not show in the %s '%s'", waiver.pose ? "pose" : "clip",
                        waiver.pose ? waiver.pose : waiver.clip);
    if (ok) {
        cJSON *entry = waiver_to_json(&waiver);
        cJSON_AddItemToArray(entries, entry);
        ok = waiver_read(entry, &waiver, error);
    }
    cJSON_Delete(faults);
    free(where);
    return ok;
}

/* A region would also hide what other poses or clips do to its bones. */
static bool draft_motion(const Args *args, Waiver waiver, const Check *check, cJSON *entries,
                         Error *error)
{
    if (args_has(args, "--hand") || args_has(args, "--bones") || args_has(args, "--ceiling"))
        return error_set(error,
                         "it is the fault of one pose or clip, so it has no region or ceiling");
    waiver.property = NULL;
    waiver.pose = json_string_or(waiver.input, "pose", NULL);
    waiver.clip = json_string_or(waiver.input, "clip", NULL);
    SkinExam *exam = skin_exam_new(check->fixture);
    bool ok = true, fails = false;
    FOR_EACH (const Diagnosis, one, exam->diagnoses.items, exam->diagnoses.count) {
        if (!ok ||
            !diagnosis_shows_in(one, check->property.name, (Moment){waiver.pose, waiver.clip}))
            continue;
        fails = true;
        ok = draft_diagnosis(waiver, one, entries, error);
    }
    skin_exam_free(exam);
    return ok && (fails || error_set(error, "it does not fail now"));
}

static bool draft_from_plan(const Args *args, const Failure *failure, const Plan *plan,
                            cJSON *entries, Error *error)
{
    if (!plan->checks.count)
        return error_set(error, "names no body for %s", failure->property);
    const Ruling *ruling = plan_ruling(plan, 0);
    const Check *check = ruling ? &ruling->whole : plan->checks.checks;
    if (check->skip || check->cannot_tell)
        return error_set(error, "cannot be replayed: %s",
                         check->skip ? check->skip : check->cannot_tell);
    Waiver waiver = {check->property.name, check->body, args_string(args, "--reason", ""),
                     args_string(args, "--until", ""), failure->input};
    if (check->body && check_judges_motion(check))
        return draft_motion(args, waiver, check, entries, error);
    cJSON *bones = NULL;
    bool ok = waiver_suits(&check->property, error) &&
              (!check->body || choose_region(args, check, ruling, &waiver, &bones, error)) &&
              take_measure(check, &waiver, error) &&
              (check->body || choose_ceiling(args, check, &waiver, error));
    if (ok) {
        cJSON *entry = waiver_to_json(&waiver);
        cJSON_AddItemToArray(entries, entry);
        ok = waiver_read(entry, &waiver, error);
    }
    cJSON_Delete(bones);
    return ok;
}

static bool draft_from_exam(const Args *args, const StoredFinding *finding, const Plan *plan,
                            cJSON *entries, Error *error)
{
    const Ruling *ruling = plan_ruling(plan, 0);
    const Check *check = ruling ? &ruling->whole : plan->checks.checks;
    if (!plan->checks.count || !check->body || !check->fixture)
        return error_set(error, "its body cannot be judged now");
    Waiver waiver = {NULL,
                     check->body,
                     args_string(args, "--reason", ""),
                     args_string(args, "--until", ""),
                     .pose = args_string(args, "--pose", NULL),
                     .clip = args_string(args, "--clip", NULL)};
    SkinExam *exam = skin_exam_new(check->fixture);
    const Diagnosis *diagnosis =
        skin_exam_find(exam, finding->code, finding->where, (Moment){finding->pose, finding->clip});
    if (diagnosis && !waiver.pose && !waiver.clip) {
        waiver.pose = diagnosis_culprit(diagnosis).pose;
        waiver.clip = diagnosis_culprit(diagnosis).clip;
    }
    bool ok = diagnosis && !skin_exam_includes(exam, diagnosis, &exam->notes)
                  ? error_set(error, "it lies in no skin or bone that a waiver could leave out")
                  : draft_diagnosis(waiver, diagnosis, entries, error);
    skin_exam_free(exam);
    return ok;
}

/* It runs with the settings that found it, as a replay does. */
static bool open_failure(const Args *args, StoredFailure *stored, Error *error)
{
    stored->config.json = cJSON_Duplicate(stored->failure.config, true);
    return setup_lay_flags_over(args, SECTION_SOLVER, stored->config.json, error) &&
           stored_failure_configure(args, stored, error) &&
           plan_open(&stored->config, &stored->plan, &stored->now, error);
}

static bool draft_failure(const Args *args, const char *name, cJSON *entries, Error *error)
{
    StoredFailure stored;
    bool ok = stored_failure_load(args, name, &stored, error) &&
              ((open_failure(args, &stored, error) &&
                draft_from_plan(args, &stored.failure, &stored.plan, entries, error)) ||
               error_at(error, "failure %s", name));
    stored_failure_free(&stored);
    return ok;
}

static bool draft_finding(const Args *args, const Report *report, const char *name, cJSON *entries,
                          Error *error)
{
    char *end;
    long long number = strtoll(name, &end, 10);
    if (*end || number < 1 || (size_t)number > report->findings.count)
        return error_set(error, "run %lld has %zu findings, numbered from 1",
                         (long long)report->run.id, report->findings.count);
    const StoredFinding *finding = &report->findings.items[number - 1];
    if (!finding->is_waived && !stored_finding_is_error(finding))
        return error_set(error, "a %s never gates, so it needs no waiver",
                         finding->is_staged ? "staged pose" : finding->severity);
    int64_t failure = store_failure_of_finding(report->store, report->run.id, number);
    if (!failure)
        return error_set(error, "no case shows it; see what the run says of it");
    StoredFailure stored = {0};
    bool ok =
        failure_from_store(report->store, failure, &stored.failure, &stored.found_in, error) &&
        open_failure(args, &stored, error) &&
        draft_from_exam(args, finding, &stored.plan, entries, error);
    stored_failure_free(&stored);
    return ok;
}

static bool draft_findings(const Args *args, cJSON *entries, Error *error)
{
    Report report = {0};
    Store *store = database_open(args, STORE_MUST_EXIST, error);
    bool ok = store && report_load(store, args_string(args, "--run", "latest"), &report, error);
    const char *name;
    for (int i = 0; ok && (name = args_nth(args, "--finding", i)); i++)
        ok = draft_finding(args, &report, name, entries, error) ||
             error_at(error, "finding %s", name);
    report_free(&report);
    store_close(store);
    return ok;
}

static bool check_choice(const Args *args, Error *error)
{
    static const char *const own[2][3] = {{"--hand", "--bones", "--ceiling"},
                                          {"--run", "--pose", "--clip"}};
    bool by_finding = args_has(args, "--finding");
    if (by_finding == (args->operand_count > 0))
        return error_set(error, "give either --finding N or the numbers of failures");
    for (size_t i = 0; i < COUNT_OF(*own); i++)
        if (args_has(args, own[!by_finding][i]))
            return error_set(error, "%s %s --finding", own[!by_finding][i],
                             by_finding ? "does not go with" : "needs");
    return true;
}

static bool check_terms(const Args *args, Error *error)
{
    const char *until = args_string(args, "--until", NULL);
    if (!until || !args_has(args, "--reason"))
        return error_set(error, "a waiver needs --reason TEXT and --until YYYY-MM-DD");
    if (!waiver_date_check(until, error))
        return error_at(error, "--until");
    return !waiver_date_has_passed(until) || error_set(error, "--until: %s has passed", until);
}

static void say_entries(const cJSON *entries, const char *path, int replaced)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries) {
        Waiver waiver;
        Error checked_before;
        waiver_read(entry, &waiver, &checked_before);
        Text scope = {0};
        waiver_add_scope(&waiver, &scope);
        say("Waived %s%s%s: ", waiver_subject(&waiver), waiver.body ? " on " : "",
            waiver.body ? waiver.body : "");
        if (!waiver.finding)
            say("%s ", measure_phrase(waiver.value, "").text);
        say("%s\n", scope.data);
        text_free(&scope);
    }
    say("Wrote %s", path);
    if (replaced)
        say(", replacing %d older %s", replaced, replaced == 1 ? "waiver" : "waivers");
    say("\n");
}

static Exit run(const Args *args, Error *error)
{
    const char *path =
        args_has(args, "--print") ? NULL : args_string(args, "--config", DEFAULT_CONFIG);
    cJSON *json = cJSON_CreateObject(), *entries = cJSON_AddArrayToObject(json, "waivers");
    int replaced = 0;
    bool ok = check_choice(args, error) && check_terms(args, error) &&
              (args->operand_count > 0 || draft_findings(args, entries, error));
    for (int i = 0; ok && i < args->operand_count; i++)
        ok = draft_failure(args, args->operands[i], entries, error);
    ok = ok && (!path || waivers_add_to_file(path, entries, &replaced, error));
    if (ok && path && !args_has(args, "--json")) {
        say_entries(entries, path, replaced);
    } else if (ok) {
        waivers_fold_inputs(entries);
        if (path)
            json_add_string(json, "file", path);
        say_json(cJSON_Duplicate(json, true));
    }
    cJSON_Delete(json);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command waive_command = {
    .name = "waive",
    .operands = "[FAILURE...]",
    .summary = "Let known failures ship until a date",
    .details = "A finding's waiver covers all its properties. FAILURE, the number that a run\n"
               "printed for a worst input or an exported file, waives one property in the region\n"
               "at fault. Runs still fail if it gets worse, if anything else fails, or once the\n"
               "date has passed.",
    .example = "rigproof waive --finding 1 --reason \"the glove hides it\" --until 2099-06-30",
    .options = {options, subject_options, database_options, json_options},
    .run = run,
};
