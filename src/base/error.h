/* Errors for people. A function that can fail returns false or NULL and fills an Error with the
 * cause and, where it knows one, the fix; each caller adds the place that it knows, so that the
 * message reads "file: place: cause; fix". */
#pragma once

#include <stdbool.h>

/* To GCC for Windows, plain printf means Microsoft's, which the build does not use. */
#ifdef __clang__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#endif

/* Starts the message of trouble, in an error or in a result's reason. */
#define TROUBLE_LEAD "no verdict: "

typedef enum ErrorKind {
    ERROR_INPUT,   /* the user can mend it */
    ERROR_TROUBLE, /* with the machine or in our own code: no ground for a verdict */
} ErrorKind;

typedef struct Error {
    char message[1024];
    ErrorKind kind;
} Error;

/* These start a new error. */
void error_write(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_write_trouble(Error *error, const char *format, ...) PRINTF_LIKE(2);
/* Ends with ": " and the words for `code`, an errno. A shortage is trouble. */
void error_write_system(Error *error, int code, const char *format, ...) PRINTF_LIKE(3);
/* These keep the kind, so wrap an error with them and never by formatting its message anew. */
void error_prepend(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_append(Error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_failed(void)
{
    return false;
}

/* All give false, for `return error_set(...)`. They are macros so that the analyser sees it. */
#define error_set(error, ...) (error_write(error, __VA_ARGS__), error_failed())
#define error_trouble(error, ...) (error_write_trouble(error, __VA_ARGS__), error_failed())
#define error_system(error, ...) (error_write_system(error, __VA_ARGS__), error_failed())
#define error_add(error, ...) (error_append(error, __VA_ARGS__), error_failed())
/* Puts "PLACE: " in front of the message. */
#define error_at(error, ...) (error_prepend(error, __VA_ARGS__), error_failed())
