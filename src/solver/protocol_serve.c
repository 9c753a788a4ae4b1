/* The solver's side of the protocol, answered by the built-in core. */
#include "base/memory.h"
#include "solver/protocol.h"
#include "solver/wire.h"

static bool serve_hello(Subject *core, const cJSON *request, Text *answer, Error *error)
{
    int64_t version = PROTOCOL_VERSION;
    const cJSON *json = json_get(request, "rig");
    ArmRig rig = arm_rig_default();
    if (!json_read_integer(request, "version", JSON_OPTIONAL, 1, PROTOCOL_VERSION, &version, error))
        return false;
    if (json && !arm_rig_from_json(json, &rig, error))
        return error_at(error, "rig");
    core->rig = rig;
    text_add(answer, "\"name\":\"rigproof\",\"version\":\"" RIGPROOF_VERSION "\",\"ops\":");
    for (int i = 0; operations[i]; i++) {
        text_addf(answer, "%c\"%s\"", i ? ',' : '[', operations[i]->name);
        if (operations[i]->option)
            text_addf(answer, ",\"%s\"", operations[i]->option);
    }
    text_add(answer, "],\"shoulder_shift\":true,\"strict\":true,\"curve\":\"smoothstep\"");
    return true;
}

static bool serve_operation(Subject *core, const Operation *operation, const cJSON *json,
                            Text *line, Error *error)
{
    void *request = memory_new(1, operation->request_size),
         *answer = memory_new(1, operation->answer_size);
    Wire wire = {core, request, line};
    bool ok = operation->read_request ? operation->read_request(&wire, json, request, error)
                                      : fields_read(json, operation->request, request, error);
    if (ok) {
        operation->answer_builtin(&core->rig, request, answer);
        wire_add_fields(&wire, operation->answer, answer);
    }
    free(wire.allocated);
    free(request);
    free(answer);
    return ok;
}

/* Adds the members of the answer, or nothing if it fails. */
static bool serve(Subject *core, const cJSON *request, Text *answer, Error *error)
{
    Suggestion suggestion = {0};
    if (!json_read_string(request, "op", JSON_REQUIRED, &suggestion.word, error))
        return false;
    if (text_equal(suggestion.word, "hello"))
        return serve_hello(core, request, answer, error);
    for (int i = 0; operations[i]; i++) {
        if (text_equal(suggestion.word, operations[i]->name))
            return serve_operation(core, operations[i], request, answer, error);
        suggestion_offer(&suggestion, operations[i]->name);
    }
    suggestion_offer(&suggestion, "hello");
    error_write(error, "unknown op '%s'", suggestion.word);
    return suggestion_explain(&suggestion, error);
}

void protocol_serve(Subject *core, Line request, Text *answer)
{
    Error error;
    cJSON *json = wire_parse(request.text, request.length, &error);
    text_add(answer, "{");
    if (!json || !serve(core, json, answer, &error)) {
        text_add(answer, "\"error\":");
        json_add_text(answer, &(cJSON){.type = cJSON_String, .valuestring = error.message},
                      JSON_COMPACT);
    }
    const cJSON *id = json_get(json, "id");
    if (id) {
        text_add(answer, ",\"id\":");
        json_add_text(answer, id, JSON_COMPACT);
    }
    text_add(answer, "}\n");
    cJSON_Delete(json);
}
