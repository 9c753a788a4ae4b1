#include "cli/commands.h"
#include "cli/output.h"
#include "harness/pattern.h"
#include "report/wording.h"
#include "run/plan.h"
#include "skin/checks/table.h"
#include "skin/faults/symptom_result.h"
#include "suites/bench/suite.h"

static void list_benchmarks(const char *pattern, bool print, cJSON *rows)
{
    const Benchmark *benchmark;
    for (size_t i = 0; (benchmark = benchmark_at(i)); i++) {
        if (pattern && !pattern_matches(pattern, benchmark->name))
            continue;
        cJSON *row = json_append_object(rows);
        json_add_string(row, "name", benchmark->name);
        json_add_string(row, "claim", benchmark->claim);
        if (print)
            say("%s (a benchmark)\n    %s\n", benchmark->name, benchmark->claim);
    }
}

static cJSON *add_rule(const Rule *rule, const char *command, cJSON *rows)
{
    cJSON *row = json_append_object(rows);
    json_add_string(row, "code", rule->code);
    json_add_string(row, "severity", severity_names[rule->severity]);
    json_add_string(row, "meaning", rule->meaning);
    json_add_string(row, "command", command);
    return row;
}

/* A check with no command of its own is part of lint. */
static void list_rules(const char *pattern, cJSON *rows)
{
    for (const CheckRow *entry = skin_checks; entry->check; entry++) {
        const SkinCheck *told_by =
            (entry->check->command ? entry : skin_check_of("skin.lint"))->check;
        const Claim *first = told_by->claims;
        while (!first->property)
            first++;
        const char *property = first->property;
        if (pattern && !pattern_matches(pattern, property))
            continue;
        for (const Rule *rule = entry->check->rules; rule->code; rule++)
            json_add_string(add_rule(rule, told_by->command, rows), "property", property);
    }
}

static Exit list(const Args *args, Error *error)
{
    const char *pattern = args->operand_count ? args->operands[0] : NULL;
    const CheckList *all = plan_catalogue();
    cJSON *json = cJSON_CreateObject(), *rows = cJSON_AddArrayToObject(json, "properties");
    for (size_t i = 0; i < all->count; i++) {
        const Property *property = &all->checks[i].property;
        if (pattern && !pattern_matches(pattern, property->name))
            continue;
        cJSON *row = json_append_object(rows);
        json_add_string(row, "name", property->name);
        json_add_string(row, "claim", property->claim);
        cJSON_AddNumberToObject(row, "limit", property_limit(property));
        cJSON_AddBoolToObject(row, "measure", property->is_measure);
        json_add_string(row, "unit", property->unit);
        cJSON_AddBoolToObject(row, "generated", property->cases > 0);
        if (!args_has(args, "--json"))
            say("%s (%s)\n    %s\n", property->name,
                limit_phrase(property_limit(property), property->unit).text, property->claim);
    }
    cJSON *benchmarks = cJSON_AddArrayToObject(json, "benchmarks");
    list_benchmarks(pattern, !args_has(args, "--json"), benchmarks);
    list_rules(pattern, cJSON_AddArrayToObject(json, "rules"));
    cJSON *run_rules = cJSON_AddArrayToObject(json, "run_rules");
    for (const Rule *rule = result_rules; rule->code; rule++)
        add_rule(rule, "run", run_rules);
    bool found =
        rows->child || benchmarks->child || error_set(error, "nothing matches '%s'", pattern);
    say_json_if(found && args_has(args, "--json"), json);
    return found ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command list_command = {
    .name = "list",
    .operands = "[GLOB]",
    .summary = "List the properties and benchmarks, each with its claim",
    .example = "rigproof list \"arm.reach.*\"",
    .options = {json_options},
    .run = list,
};
