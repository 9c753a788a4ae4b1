#include "os/console.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/platform.h"

void console_prepare(void)
{
}

bool console_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && !text_equal(getenv("TERM"), "dumb");
}

void console_write(FILE *stream, const char *text)
{
    fputs(text, stream);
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

bool platform_write_directly(FILE *stream, const char *text)
{
    return write(fileno(stream), text, strlen(text)) >= 0;
}
