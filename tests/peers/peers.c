/* Times rigproof beside other tools in one run, and checks that their answers agree. */
#include <stdio.h>

#include "base/memory.h"
#include "cli/command.h"
#include "cli/output.h"
#include "tests/peers/race.h"

/* Comparing nothing is no agreement. */
static bool agrees(const Race *race)
{
    return race->compared > 0 && race->disagreed == 0;
}

static void say_table(const Races *races)
{
    say("%-26s %-8s %-13s %9s %9s %8s %13s  %s\n", "workload", "kernel", "peer", "ours, us",
        "peer, us", "ratio", "over rounds", "answers");
    for (const Race *race = races->items; race < races->items + races->count; race++) {
        char range[48];
        snprintf(range, sizeof range, "%.1f-%.1f", race->least, race->most);
        say("%-26s %-8s %-13s %9.3f %9.1f %7.1fx %13s  %d of %d compared, %d disagree\n",
            race->name, race->kernel ? race->kernel : "-", race->peer, race->ours_s * 1e6,
            race->peer_s * 1e6, race->ratio, range, race->compared, race->answers, race->disagreed);
    }
}

static cJSON *races_json(const RacePlan *plan, const Races *races)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format_version", 1);
    cJSON_AddNumberToObject(json, "rounds", plan->rounds);
    cJSON *rows = cJSON_AddArrayToObject(json, "workloads");
    for (const Race *race = races->items; race < races->items + races->count; race++) {
        cJSON *row = json_append_object(rows);
        json_add_string(row, "name", race->name);
        json_add_string(row, "peer", race->peer);
        json_add_string(row, "kernel", race->kernel);
        cJSON_AddNumberToObject(row, "ours_us", race->ours_s * 1e6);
        cJSON_AddNumberToObject(row, "peer_us", race->peer_s * 1e6);
        cJSON_AddNumberToObject(row, "ratio", race->ratio);
        json_add_numbers(row, "ratio_range", (double[]){race->least, race->most}, 2);
        cJSON_AddNumberToObject(row, "answers", race->answers);
        cJSON_AddNumberToObject(row, "compared", race->compared);
        cJSON_AddNumberToObject(row, "disagreed", race->disagreed);
        cJSON_AddBoolToObject(row, "agrees", agrees(race));
    }
    return json;
}

static Exit report(const RacePlan *plan, const Races *races, bool as_json)
{
    if (as_json)
        say_json(races_json(plan, races));
    else
        say_table(races);
    Exit outcome = EXIT_PASSED;
    for (const Race *race = races->items; race < races->items + races->count; race++) {
        if (!agrees(race)) {
            complain("%s: the answers were not shown to agree with %s", race->name, race->peer);
            outcome = EXIT_FAULT;
        }
    }
    return outcome;
}

static Exit run(const Args *args, Error *error)
{
    static const char *const parts[] = {"reach", "skin", NULL};
    static bool (*const starts[])(const RacePlan *, Races *, Error *) = {race_reach, race_skinning};
    RacePlan plan = args_has(args, "--quick") ? (RacePlan){1, 0, 150} : (RacePlan){9, 0.05, 900};
    plan.python = args_string(args, "--python", "/usr/bin/python3");
    int only = -1;
    if (!args_choice(args, "--only", parts, &only, error))
        return EXIT_BAD_INPUT;
    Races races = {0};
    bool ran = true;
    for (int i = 0; parts[i] && ran; i++)
        ran = (only >= 0 && only != i) || starts[i](&plan, &races, error);
    Exit outcome = ran ? report(&plan, &races, args_has(args, "--json")) : EXIT_BAD_INPUT;
    free(races.items);
    return outcome;
}

int main(int count, char **words)
{
    static const Option options[] = {
        {"--only", "PART", "reach or skin"},
        {"--quick", NULL, "one short round: enough for the answers, not for the times"},
        {"--python", "PROGRAM", "a Python that has numpy (default /usr/bin/python3)"},
        {"--json", NULL, "print one JSON document"},
        {0}};
    const Command command = {.name = "peers", .operands = "", .options = {options}};
    Args args = {0};
    Error error;
    bool parsed = args_parse(&command, count - 1, words + 1, &args, &error);
    Exit outcome = parsed ? run(&args, &error) : EXIT_BAD_INPUT;
    if (outcome == EXIT_BAD_INPUT)
        complain("%s", error.message);
    for (const Option *option = options; !parsed && option->name; option++)
        complain("  %-8s %-7s  %s", option->name, option->value ? option->value : "", option->help);
    args_free(&args);
    return outcome;
}
