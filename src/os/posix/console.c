#include "os/console.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json.h"
#include "base/trouble.h"

bool console_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && !text_equal(getenv("TERM"), "dumb");
}

static FILE *take_stream(int descriptor, const char *mode, int stand_in)
{
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(stand_in, descriptor);
    return moved < 0 ? NULL : fdopen(moved, mode);
}

bool console_take(FILE **input, FILE **output)
{
    *input = take_stream(STDIN_FILENO, "r", open("/dev/null", O_RDONLY | O_CLOEXEC));
    *output = take_stream(STDOUT_FILENO, "w", STDERR_FILENO);
    return *input && *output;
}

void console_write_trouble(FILE *stream, const char *json_lead, const char *cause)
{
    char quoted[7 * sizeof(Error)] = "", line[8 * sizeof(Error)];
    cJSON string = {.type = cJSON_String, .valuestring = (char *)cause};
    cJSON_PrintPreallocated(&string, quoted, sizeof quoted, false);
    text_put(line, sizeof line, "%s%s}\n", json_lead, quoted);
    if (write(fileno(stream), line, strlen(line)) < 0)
        trouble_tell_on_stderr(cause);
}
