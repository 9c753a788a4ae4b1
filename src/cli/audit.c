#include "cli/audit.h"

#include "cli/output.h"
#include "skin/faults/ownership.h"

static const char *const words[] = {
    [EXIT_PASSED] = "pass", [EXIT_FAULT] = "fail", [EXIT_INCONCLUSIVE] = "inconclusive"};

Exit audit_exit(AuditVerdict verdict)
{
    return verdict.found_fault ? EXIT_FAULT : verdict.cannot_tell ? EXIT_INCONCLUSIVE : EXIT_PASSED;
}

cJSON *audit_json(AuditVerdict verdict)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "verdict", words[audit_exit(verdict)]);
    json_add_string(json, "reason", verdict.found_fault ? NULL : verdict.cannot_tell);
    json_add_string(json, "body", verdict.character->body->path);
    cJSON_AddNumberToObject(json, "size", verdict.character->size);
    return json;
}

void audit_say(AuditVerdict verdict)
{
    say("%s, size %.4g%s\n", verdict.character->body->path, verdict.character->size,
        verdict.situation ? verdict.situation : "");
    say_verdict(words[audit_exit(verdict)], 0);
    if (audit_exit(verdict) == EXIT_INCONCLUSIVE)
        say(": %s\n", verdict.cannot_tell);
    else
        say(": ");
}

void warn_of_dead_hands(const Character *character)
{
    Ownership ownership = ownership_audit(character, HAND_SIDE_UNKNOWN);
    for (size_t i = 0; i < ownership.count; i++)
        if (ownership.hands[i].dead)
            warn("the %s hand is dead, which stretching does not show; see 'rigproof skin "
                 "ownership'",
                 hand_side_name(ownership.hands[i].hand->side));
    ownership_free(&ownership);
}
