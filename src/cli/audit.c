#include "cli/audit.h"

#include "cli/body.h"
#include "cli/output.h"
#include "suites/skin/repair_advice.h"

Audit audit_new(const Args *args, const Character *character)
{
    return (Audit){character, .json = args_has(args, "--json") ? cJSON_CreateObject() : NULL};
}

Audit audit_make(const Args *args, const char *command, const Character *character,
                 Inspection inspection)
{
    Audit audit = audit_new(args, character);
    inspection.inspector = inspector_new(character);
    inspection.report = &audit.report;
    inspection.is_verbose = true;
    inspection.json = audit.json;
    audit.findings = skin_inspect_all(command, inspection);
    inspector_free(inspection.inspector);
    if (audit.json)
        findings_add_json(character, &audit.findings, inspection.posed, audit.json);
    return audit;
}

Exit audit_finish(Audit *audit)
{
    static const char *const words[] = {
        [EXIT_PASSED] = "pass", [EXIT_FAULT] = "fail", [EXIT_INCONCLUSIVE] = "inconclusive"};
    const Character *character = audit->character;
    const char *reason = audit->findings.failed ? NULL : audit->findings.cannot_tell;
    Exit exit = audit->findings.failed ? EXIT_FAULT : reason ? EXIT_INCONCLUSIVE : EXIT_PASSED;
    const char *word = audit->word ? audit->word : words[exit];
    if (audit->json) {
        cJSON *json = cJSON_CreateObject(), *item;
        json_add_string(json, "verdict", word);
        json_add_string(json, "reason", reason);
        json_add_string(json, "body", character->body->path);
        cJSON_AddNumberToObject(json, "size", character->size);
        /* An item keeps its key. */
        while ((item = cJSON_DetachItemFromArray(audit->json, 0)))
            cJSON_AddItemToArray(json, item);
        say_json(json);
    } else {
        say("%s, size %.4g%s\n", character->body->path, character->size,
            text_string(&audit->situation));
        say_verdict(word, 0);
        say(": %s%s%s", reason ? reason : "", reason ? "\n" : "", text_string(&audit->report));
    }
    audit_free(audit);
    return exit;
}

void audit_free(Audit *audit)
{
    findings_free(&audit->findings);
    text_free(&audit->situation);
    text_free(&audit->report);
    cJSON_Delete(audit->json);
}

void audit_advise_repair(const Args *args, Audit *audit)
{
    BodySettings settings;
    Error ignored;
    if (audit->json || !read_body_settings(args, audit->character->body->path, &settings, &ignored))
        return;
    RepairAdvice advice = {audit->character, &settings};
    Symptoms symptoms = {0};
    symptoms_of_findings(audit->character, &audit->findings, NULL, (Moment){0}, &symptoms);
    repair_advice_add_line(&advice, &symptoms, &audit->report);
    symptoms_free(&symptoms);
    repair_advice_free(&advice);
}

Exit audit_at_rest(const Args *args, const char *command, Character *character, HandSide side)
{
    if (!character)
        return EXIT_BAD_INPUT;
    Audit audit = audit_make(args, command, character, (Inspection){.side = side});
    audit_advise_repair(args, &audit);
    Exit exit = audit_finish(&audit);
    character_free(character);
    return exit;
}

void warn_of_dead_hands(const Character *character)
{
    Audit audit = audit_make(&(Args){0}, "ownership", character, (Inspection){0});
    const Finding *dead = findings_worst(&audit.findings);
    for (size_t i = 0; dead && i < dead->count; i++) {
        const Joint *joint = character_joint_at(character, (int)dead->items[i]);
        if (joint->digit == DIGIT_NONE)
            warn("the %s hand is dead, which stretching does not show; see 'rigproof skin "
                 "ownership'",
                 hand_side_name(joint->side));
    }
    audit_free(&audit);
}
