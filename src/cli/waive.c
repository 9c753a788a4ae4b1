#include "base/memory.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/publish.h"
#include "cli/stored_failure.h"
#include "config/waiver_edit.h"
#include "report/wording.h"
#include "run/plan_waivers.h"

/* Another seed finds a somewhat worse case of the same fault. */
static const double CEILING_FACTOR = 2;

static const Option options[] = {
    {"--reason", "TEXT", "Why the failure may ship"},
    {"--until", "DATE", "The last day on which it may, as YYYY-MM-DD"},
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

/* It runs with the settings that found it, as a replay does. */
static bool draft(const Args *args, const char *name, cJSON *entries, Error *error)
{
    StoredFailure stored;
    bool ok = stored_failure_load(args, name, &stored, error);
    if (ok) {
        stored.config.json = cJSON_Duplicate(stored.failure.config, true);
        ok = (setup_lay_flags_over(args, SECTION_SOLVER, stored.config.json, error) &&
              stored_failure_configure(args, &stored, error) &&
              plan_open(&stored.config, &stored.plan, &stored.now, error) &&
              draft_from_plan(args, &stored.failure, &stored.plan, entries, error)) ||
             error_at(error, "failure %s", name);
    }
    stored_failure_free(&stored);
    return ok;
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
        say("Waived %s%s%s: %s %s\n", waiver.property, waiver.body ? " on " : "",
            waiver.body ? waiver.body : "", measure_phrase(waiver.value, "").text, scope.data);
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
    bool ok = check_terms(args, error);
    for (int i = 0; ok && i < args->operand_count; i++)
        ok = draft(args, args->operands[i], entries, error);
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
    .operands = "FAILURE...",
    .summary = "Let known failures ship until a date",
    .details = "FAILURE is the number that a run printed for a worst input, or an exported file.\n"
               "It is replayed, and added to the config with its region: the hand and the bones\n"
               "at fault. Runs still fail if it gets worse, if anything else fails, or once the\n"
               "date has passed.",
    .example = "rigproof waive 12 --reason \"the glove hides it\" --until 2099-06-30",
    .options = {options, subject_options, database_options, json_options},
    .run = run,
};
