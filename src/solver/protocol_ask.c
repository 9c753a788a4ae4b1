/* A subject's operations, as requests to a solver and the reading of its answers. */
#include <string.h>

#include "solver/protocol.h"
#include "solver/wire.h"

void protocol_write_request(Text *line, const Subject *subject, const Operation *operation,
                            const void *request)
{
    Wire wire = {subject, request, line};
    line->length = 0;
    text_add(line, "{\"op\":\"");
    text_add(line, operation->name);
    text_add(line, "\"");
    if (operation->write_request)
        operation->write_request(&wire, request);
    else
        wire_add_fields(&wire, operation->request, request);
    text_add(line, "}\n");
}

static void resynchronise(Remote *remote)
{
    if (remote->resynchronise)
        remote->resynchronise(remote);
}

static cJSON *exchange_for_object(Remote *remote, Error *error)
{
    if (!remote->exchange(remote, error))
        return NULL;
    cJSON *answer = wire_parse(remote->answer.text, remote->answer.length, error);
    if (!answer) {
        error_append(error, "; write each answer as one line on stdout, and logs on stderr");
        resynchronise(remote);
        return NULL;
    }
    const char *refusal = json_string_or(answer, "error", "");
    if (!*refusal)
        return answer;
    error_write(error, "it answered with an error: %.300s", refusal);
    cJSON_Delete(answer);
    return NULL;
}

cJSON *remote_exchange(Remote *remote, Error *error)
{
    cJSON *answer = exchange_for_object(remote, error);
    if (remote->settle)
        remote->settle(remote, answer != NULL);
    return answer;
}

bool remote_ask(Subject *subject, const Operation *operation, const void *request, void *answer,
                Error *error)
{
    Remote *remote = subject->state;
    protocol_write_request(&remote->request, subject, operation, request);
    memset(answer, 0, operation->answer_size);
    cJSON *json = remote_exchange(remote, error);
    if (!json)
        return false;
    Wire wire = {subject, request, .unseen = remote->unseen};
    bool ok = operation->read_answer
                  ? operation->read_answer(&wire, json, answer, error)
                  : wire_read_fields(&wire, json, operation->answer, answer, error);
    cJSON_Delete(json);
    if (!ok) {
        error_prepend(error, "in the line '%s'",
                      wire_excerpt(remote->answer.text, remote->answer.length).text);
        resynchronise(remote);
    }
    return ok;
}
