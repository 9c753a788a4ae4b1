#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Formats apart from the error, because an argument may be its old message. */
#define FORMAT_INTO(array, format)                                                                 \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(array, sizeof(array), format, arguments);                                            \
    va_end(arguments)

void error_write(Error *error, const char *format, ...)
{
    Error fresh = {.kind = ERROR_INPUT};
    FORMAT_INTO(fresh.message, format);
    *error = fresh;
}

static void join(Error *error, ErrorKind kind, const char *start, const char *gap, const char *end)
{
    error_write(error, "%s%s%s", start, gap, end);
    error->kind = kind;
}

void error_write_trouble(Error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    FORMAT_INTO(cause, format);
    join(error, ERROR_TROUBLE, TROUBLE_LEAD, "", cause);
}

void error_write_system(Error *error, int code, const char *format, ...)
{
    char what[sizeof error->message];
    FORMAT_INTO(what, format);
    bool is_shortage = code == ENOMEM || code == EMFILE || code == ENFILE || code == EAGAIN;
    join(error, is_shortage ? ERROR_TROUBLE : ERROR_INPUT, what, ": ", strerror(code));
}

void error_prepend(Error *error, const char *format, ...)
{
    /* Half the room at most, so that a long name cannot push the cause out. */
    char place[sizeof error->message / 2];
    FORMAT_INTO(place, format);
    join(error, error->kind, place, ": ", error->message);
}

void error_append(Error *error, const char *format, ...)
{
    char more[sizeof error->message];
    FORMAT_INTO(more, format);
    join(error, error->kind, error->message, "", more);
}
