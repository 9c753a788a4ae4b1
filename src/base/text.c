#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

static void reserve(Text *text, size_t more)
{
    if (text->data && text->length + more < text->capacity)
        return;
    size_t needed = text->length + more + 64;
    text->capacity = needed > 2 * text->capacity ? needed : 2 * text->capacity;
    text->data = memory_resize(text->data, text->capacity, 1);
}

void text_add_bytes(Text *text, const void *bytes, size_t count)
{
    reserve(text, count);
    if (count)
        memcpy(text->data + text->length, bytes, count);
    text->length += count;
    text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_addv(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    reserve(text, 128);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->data + text->length, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        reserve(text, (size_t)length);
        vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
    }
    va_end(again);
    if (length > 0)
        text->length += (size_t)length;
}

void text_addf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_addv(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

char *text_take(Text *text)
{
    char *string = text->data ? text->data : NEW(char, 1);
    *text = (Text){0};
    return string;
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

char *text_copy(const char *string)
{
    return string ? memory_copy(string, strlen(string) + 1, 1) : NULL;
}

char *text_format(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_addv(&text, format, arguments);
    va_end(arguments);
    return text_take(&text);
}

void text_put(char *array, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(array, size, format, arguments);
    va_end(arguments);
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_has_prefix(const char *string, const char *prefix)
{
    while (*prefix && tolower((unsigned char)*prefix) == tolower((unsigned char)*string))
        prefix++, string++;
    return !*prefix;
}

bool text_holds(const char *text, size_t length, const char *part, size_t part_length)
{
    for (size_t at = 0; at + part_length <= length; at++)
        if (text[at] == *part && memcmp(text + at, part, part_length) == 0)
            return true;
    return false;
}

bool text_has_suffix(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && text_has_prefix(string + length - suffix_length, suffix);
}

bool text_to_number(const char *string, double *number)
{
    char *end;
    *number = strtod(string, &end);
    return end != string && *end == '\0' && isfinite(*number);
}

NumberText number_exact(double number)
{
    NumberText result;
    /* Most numbers in a model are indices, and need no trial by reading back. */
    if (number >= 0 && number < 1e9 && !signbit(number) && number == (int)number) {
        text_put(result.text, sizeof result.text, "%d", (int)number);
        return result;
    }
    for (int digits = 15; digits <= 17; digits++) {
        text_put(result.text, sizeof result.text, "%.*g", digits, number);
        if (strtod(result.text, NULL) == number)
            break;
    }
    return result;
}

enum { LONGEST_SUGGESTION = 96 };

static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t row[LONGEST_SUGGESTION + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t swap =
                diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            size_t gap = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = swap < gap ? swap : gap;
        }
    }
    return row[b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *name)
{
    size_t length = strlen(name);
    if (length > LONGEST_SUGGESTION || strlen(suggestion->word) > LONGEST_SUGGESTION)
        return;
    size_t distance = edit_distance(suggestion->word, name, length);
    bool near = distance <= 2 + length / 8 && distance < length;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

bool suggestion_explain(const Suggestion *suggestion, Error *error)
{
    if (suggestion->best)
        error_append(error, "; did you mean '%s'?", suggestion->best);
    return false;
}
