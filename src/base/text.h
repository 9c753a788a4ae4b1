/* Strings: a growing buffer, and the small operations that C lacks. All text is UTF-8. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* Starts as {0}. Holds any bytes, and keeps a NUL after them once anything is added. */
typedef struct Text {
    char *data;
    size_t length;
    size_t capacity;
} Text;

void text_add_bytes(Text *text, const void *bytes, size_t count);
void text_add(Text *text, const char *string);
void text_addf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_addv(Text *text, const char *format, va_list arguments);
/* The contents, "" when empty. */
const char *text_string(const Text *text);
/* Hands the contents to the caller to free, and empties the buffer. */
char *text_take(Text *text);
void text_free(Text *text);

/* New strings, for the caller to free. A copy of NULL is NULL. */
char *text_copy(const char *string);
char *text_format(const char *format, ...) PRINTF_LIKE(1);
/* Writes into a fixed array, cutting what does not fit. */
void text_put(char *array, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *string, const char *prefix);
/* These ignore ASCII case, as file extensions do. */
bool text_has_prefix(const char *string, const char *prefix);
bool text_has_suffix(const char *string, const char *suffix);
/* Whether the first `length` bytes of `text` hold those of `part`. */
bool text_holds(const char *text, size_t length, const char *part, size_t part_length);

/* The whole of `string` as a finite number. */
bool text_to_number(const char *string, double *number);

typedef struct NumberText {
    char text[32];
} NumberText;

/* The shortest digits that read back as exactly `number`. */
NumberText number_exact(double number);

/* Finds the name that a mistyped word most likely meant: start as {word}, then offer each. */
typedef struct Suggestion {
    const char *word;
    const char *best; /* NULL while nothing is near */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);
/* Appends "; did you mean 'NAME'?" when one was near. Gives false, like error_set. */
bool suggestion_explain(const Suggestion *suggestion, Error *error);
