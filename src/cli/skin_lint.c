#include "cli/audit.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "skin/faults/lint.h"

static void add_finding(cJSON *json, const Body *body, const Lint *lint, LintCode code)
{
    const LintRule *rule = &lint_rules[code];
    const LintFinding *finding = &lint->findings[code];
    json_add_string(json, "code", rule->code);
    json_add_string(json, "severity", severity_name(rule->severity));
    cJSON_AddNumberToObject(json, "count", (double)finding->count);
    json_add_string(json, "message", lint_meaning(lint, code));
    if (rule->measure)
        cJSON_AddNumberToObject(json, "worst", finding->worst);
    if (rule->subject == LINT_OF_BODY)
        return;
    bool of_bones = rule->subject == LINT_OF_BONES;
    cJSON *items = cJSON_AddArrayToObject(json, of_bones ? "bones" : "vertices");
    for (size_t i = 0; i < finding->count; i++) {
        uint32_t item = finding->items[i];
        cJSON_AddItemToArray(items, of_bones ? cJSON_CreateString(body->nodes[item].name)
                                             : cJSON_CreateNumber(item));
    }
}

static void add_place(cJSON *json, const Body *body, const LintPlace *place)
{
    json_add_string(json, "code", lint_rules[place->code].code);
    cJSON_AddNumberToObject(json, "vertex", place->vertex);
    json_add_string(json, "lies_on", body->nodes[place->node].name);
    InfluenceList list = body_influences(body, place->vertex);
    if (list.count > 0)
        json_add_string(json, "follows", body->nodes[influence_heaviest(list)->node].name);
}

static void print_json(AuditVerdict verdict, const Lint *lint)
{
    cJSON *json = audit_json(verdict), *findings = cJSON_AddArrayToObject(json, "findings");
    for (LintCode code = 0; code < LINT_CODE_COUNT; code++)
        if (lint->findings[code].count > 0)
            add_finding(json_append_object(findings), verdict.character->body, lint, code);
    cJSON *places = cJSON_AddArrayToObject(json, "places");
    for (size_t i = 0; i < lint->place_count; i++)
        add_place(json_append_object(places), verdict.character->body, &lint->places[i]);
    say_json(json);
}

static void print_text(AuditVerdict verdict, const Lint *lint)
{
    audit_say(verdict);
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        size_t count = lint_count(lint, severity);
        say("%s%zu %s%s", severity ? ", " : "", count, severity_name(severity),
            count == 1 ? "" : "s");
    }
    Text report = {0};
    lint_add_report(verdict.character, lint, &report);
    say(" in %zu vertices\n%s", verdict.character->body->vertex_count, text_string(&report));
    text_free(&report);
}

static Exit run(const Args *args, Error *error)
{
    Character *character = open_character_to_mend(args, args->operands[0], error);
    if (!character)
        return EXIT_BAD_INPUT;
    Lint lint = lint_character(character);
    AuditVerdict verdict = {character, lint_count(&lint, SEVERITY_ERROR) > 0};
    (args_has(args, "--json") ? print_json : print_text)(verdict, &lint);
    lint_free(&lint);
    character_free(character);
    return audit_exit(verdict);
}

const Command skin_lint_command = {
    .name = "skin lint",
    .operands = "BODY",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Check a body's weights, binds and bone names",
    .details = "Each finding has a code and a severity. Errors fail; warnings and notes do not.",
    .example = "rigproof skin lint sample",
    .options = {body_options, json_options},
    .run = run,
};
