#include "cli/audit.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "skin/faults/lever.h"

enum { WORST_LISTED = 20 };

static void print_json(AuditVerdict verdict, const LeverAudit *audit)
{
    cJSON *json = audit_json(verdict);
    cJSON_AddNumberToObject(json, "max_cm", audit->max_cm);
    cJSON_AddNumberToObject(json, "limit_cm", audit->limit_cm);
    cJSON *far = cJSON_AddArrayToObject(json, "far");
    cJSON *cross = cJSON_AddArrayToObject(json, "cross_midline");
    cJSON *worst = cJSON_AddArrayToObject(json, "worst");
    for (size_t i = 0; i < audit->count; i++) {
        const Lever *lever = &audit->levers[i];
        cJSON_AddItemToArray(far, cJSON_CreateNumber(lever->vertex));
        if (lever->crosses_midline)
            cJSON_AddItemToArray(cross, cJSON_CreateNumber(lever->vertex));
        if (i >= WORST_LISTED)
            continue;
        cJSON *item = json_append_object(worst);
        cJSON_AddNumberToObject(item, "vertex", lever->vertex);
        json_add_string(item, "bone", verdict.character->body->nodes[lever->node].name);
        cJSON_AddNumberToObject(item, "weight", lever->weight);
        cJSON_AddNumberToObject(item, "distance_cm", lever->distance_cm);
    }
    say_json(json);
}

static void print_text(AuditVerdict verdict, const LeverAudit *audit)
{
    Text report = {0};
    lever_add_report(verdict.character, audit, &report);
    audit_say(verdict);
    say("%s", text_string(&report));
    text_free(&report);
}

static Exit run(const Args *args, Error *error)
{
    Character *character = open_character(args, args->operands[0], error);
    if (!character)
        return EXIT_BAD_INPUT;
    LeverAudit audit = lever_audit(character);
    AuditVerdict verdict = {character, audit.count > 0, lever_cannot_tell(character)};
    (args_has(args, "--json") ? print_json : print_text)(verdict, &audit);
    lever_audit_free(&audit);
    character_free(character);
    return audit_exit(verdict);
}

const Command skin_lever_command = {
    .name = "skin lever",
    .operands = "BODY",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find vertices that follow a distant hand joint",
    .details = "Such a weight shows nothing at rest, and drags the vertex when the joint turns.\n"
               "Vertices are ranked by weight times distance.",
    .example = "rigproof skin lever sample",
    .options = {body_options, json_options},
    .run = run,
};
