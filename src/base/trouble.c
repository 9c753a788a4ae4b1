#include "base/trouble.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void (*teller)(const char *cause) = trouble_tell_on_stderr;

void trouble_tell_on_stderr(const char *cause)
{
    fprintf(stderr, "rigproof: " TROUBLE_LEAD "%s\n", cause);
}

void trouble_tell_by(void (*tell)(const char *cause))
{
    teller = tell;
}

void trouble_end(const char *format, ...)
{
    Error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    teller(cause.message);
    _Exit(TROUBLE_EXIT_CODE);
}
