#include "base/memory.h"
#include "cli/arm_state.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "os/file.h"
#include "suites/scenarios/scenario.h"

static const char *const names[] = {"showcase", "jack", "character"};
static void (*const plays[])(Scenario *, const ArmRig *) = {scenario_showcase, scenario_jack,
                                                            scenario_character};

static const Option options[] = {
    {"--out", "DIR", "Where the pictures go (default reports/scenarios/NAME)"},
    {0},
};

static const char *verdict(bool passed)
{
    return passed ? "pass" : "fail";
}

static const char *check_verdict(const ScenarioCheck *check)
{
    return check->skipped ? "skip" : verdict(check->passed);
}

static bool write_pictures(const Args *args, const Scenario *scenario, const char *folder,
                           PathList *paths, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < scenario->picture_count; i++) {
        *APPEND(paths->paths, paths->count) = path_join(folder, scenario->pictures[i].name);
        ok = output_check(args, paths->paths[i], FILE_PNG, error);
    }
    for (size_t i = 0; ok && i < paths->count; i++)
        ok = output_write(args, paths->paths[i], FILE_PNG, &scenario->pictures[i].png, error);
    return ok;
}

static void print_json(const char *name, const ArmRig *rig, const Scenario *scenario, bool passed,
                       const PathList *paths)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "scenario", name);
    json_add_string(json, "side", arm_side_names[rig->side]);
    json_add_string(json, "verdict", verdict(passed));
    cJSON *checks = cJSON_AddArrayToObject(json, "checks");
    for (size_t i = 0; i < scenario->check_count; i++) {
        const ScenarioCheck *check = &scenario->checks[i];
        cJSON *item = json_append_object(checks);
        json_add_string(item, "name", check->name);
        json_add_string(item, "claim", check->claim);
        json_add_string(item, "verdict", check_verdict(check));
        json_add_string(item, "reason", check->skipped);
        cJSON_AddNumberToObject(item, "measured", check->measured);
        cJSON_AddNumberToObject(item, check->at_least ? "at_least" : "at_most", check->limit);
        json_add_string(item, "unit", check->unit);
    }
    json_add_paths(json, "pictures", paths);
    say_json(json);
}

static void print_text(const Scenario *scenario, const char *folder)
{
    size_t passed = 0;
    for (size_t i = 0; i < scenario->check_count; i++) {
        const ScenarioCheck *check = &scenario->checks[i];
        say_verdict(check_verdict(check), 6);
        passed += check->passed && !check->skipped;
        if (check->skipped)
            say("%-52s %s\n", check->claim, check->skipped);
        else
            say("%-52s %.4g %s (%s %.4g)\n", check->claim, check->measured, check->unit,
                check->at_least ? "at least" : "at most", check->limit);
    }
    say("\n%zu of %zu checks passed; %zu pictures are in %s\n", passed, scenario->check_count,
        scenario->picture_count, folder);
}

static Exit run(const Args *args, Error *error)
{
    int chosen;
    ArmRig rig;
    if (!arm_name_find(args->operands[0], "scenario", names, COUNT_OF(names), &chosen, error) ||
        !arm_rig_from_args(args, &rig, error))
        return EXIT_BAD_INPUT;
    char usual[64];
    text_put(usual, sizeof usual, "reports/scenarios/%s", names[chosen]);
    const char *folder = args_string(args, "--out", usual);

    Scenario scenario = {0};
    PathList paths = {0};
    plays[chosen](&scenario, &rig);
    size_t failed = 0;
    for (size_t i = 0; i < scenario.check_count; i++)
        failed += !scenario.checks[i].passed && !scenario.checks[i].skipped;
    bool ok = write_pictures(args, &scenario, folder, &paths, error);
    if (ok && args_has(args, "--json"))
        print_json(names[chosen], &rig, &scenario, !failed, &paths);
    else if (ok)
        print_text(&scenario, folder);
    path_list_free(&paths);
    scenario_free(&scenario);
    return !ok ? EXIT_BAD_INPUT : failed ? EXIT_FAULT : EXIT_PASSED;
}

const Command arm_scenario_command = {
    .name = "arm scenario",
    .operands = "NAME",
    .summary = "Play a scenario, check its numbers and draw it",
    .details = "showcase   every pose, a blend, the fingers, a reach and the other arm\n"
               "jack       each phase of the jack-in, and a filmstrip with the joint curves\n"
               "character  on foot, against a wall, and seated\n\n"
               "It exits with 1 when a check fails; the pictures are written either way.",
    .example = "rigproof arm scenario jack --out pictures",
    .options = {options, arm_rig_options, json_options},
    .run = run,
};
