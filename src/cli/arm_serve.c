#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "os/channel.h"
#include "solver/protocol.h"

enum { MAX_REQUEST_BYTES = 16 << 20 };

static void answer_line(Subject *core, Text *request, Text *answers)
{
    if (request->length > MAX_REQUEST_BYTES)
        text_add(answers, "{\"error\":\"the line is longer than the limit of 16 MiB\"}\n");
    else if (strspn(text_string(request), " \t\r") < request->length)
        protocol_serve(core, (Line){request->data, request->length}, answers);
    request->length = 0;
}

/* `request` carries an unfinished line from one chunk to the next. */
static void answer_chunk(Subject *core, const char *at, const char *end, Text *request,
                         Text *answers)
{
    while (at < end) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        if (request->length <= MAX_REQUEST_BYTES)
            text_add_bytes(request, at, (size_t)((newline ? newline : end) - at));
        if (!newline)
            break;
        answer_line(core, request, answers);
        at = newline + 1;
    }
}

static Exit run(const Args *args, Error *error)
{
    (void)args;
    ArmRig rig = arm_rig_default();
    Subject *core = subject_open_builtin(&rig);
    Text request = {0}, answers = {0};
    Text chunk = {0};
    ptrdiff_t got;
    do {
        chunk.length = 0;
        got = channel_receive(CHANNEL_STDIN, &chunk);
        if (got < 0)
            error_write_system(error, errno, "cannot read the requests");
        else if (got == 0)
            answer_line(core, &request, &answers);
        else
            answer_chunk(core, chunk.data, chunk.data + got, &request, &answers);
        /* JSON with its control characters escaped, for a program that is waiting for it. */
        fwrite(text_string(&answers), 1, answers.length, stdout);
        answers.length = 0;
    } while (fflush(stdout) == 0 && got > 0);
    text_free(&chunk);
    text_free(&request);
    text_free(&answers);
    subject_close(core);
    return got < 0 ? EXIT_BAD_INPUT : EXIT_PASSED;
}

const Command arm_serve_command = {
    .name = "arm serve",
    .summary = "Answer solver requests with the built-in core, one JSON line each",
    .details = "Reads stdin to its end. A bad request gets {\"error\": ...}, and serving goes on.\n"
               "docs/protocol.md describes the lines.",
    .example = "echo '{\"op\":\"reach\",\"target_cm\":[60,-10,15]}' | rigproof arm serve",
    .run = run,
};
