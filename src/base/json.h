/* JSON through cJSON, with errors for people and numbers that survive a round trip.
 * cJSON_GetArrayItem is O(n): walk arrays with cJSON_ArrayForEach, or use json_index. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* Parses one whole document. An error gives the line and the column. */
cJSON *json_parse(const char *text, size_t length, Error *error);
/* The same for what people edit: valid UTF-8, an object, with no key twice in one object. */
cJSON *json_parse_strictly(const Text *text, Error *error);
/* The line of the key that a checked reader's message names, such as "bodies[2]: unknown key 'x'";
 * 0 if the text has none of its keys. */
size_t json_line_named(const Text *text, const char *message);

/* Case-sensitive; NULL when `object` is NULL, is no object, or lacks the key. */
cJSON *json_get(const cJSON *object, const char *key);
/* The string at `key`, or `fallback`. */
const char *json_string_or(const cJSON *object, const char *key, const char *fallback);
double json_number_or(const cJSON *object, const char *key, double fallback);
/* NULL unless the array starts with a string. */
static inline const char *json_first_string(const cJSON *array)
{
    return cJSON_GetStringValue(cJSON_GetArrayItem(array, 0));
}

/* The items of an array as a new C array. */
cJSON **json_index(const cJSON *array, size_t *count);

/* Checked readers, whose errors name the key. Numbers must be finite. An absent optional key
 * leaves the output as it was. */
typedef enum JsonNeed { JSON_OPTIONAL, JSON_REQUIRED } JsonNeed;

bool json_read_number(const cJSON *object, const char *key, JsonNeed need, double *number,
                      Error *error);
/* A whole number from `min` to `max`. */
bool json_read_integer(const cJSON *object, const char *key, JsonNeed need, int64_t min,
                       int64_t max, int64_t *integer, Error *error);
bool json_read_numbers(const cJSON *object, const char *key, JsonNeed need, double *numbers,
                       size_t count, Error *error);
bool json_read_bool(const cJSON *object, const char *key, JsonNeed need, bool *flag, Error *error);
bool json_read_string(const cJSON *object, const char *key, JsonNeed need, const char **string,
                      Error *error);
bool json_read_object(const cJSON *object, const char *key, JsonNeed need, const cJSON **child,
                      Error *error);
bool json_read_array(const cJSON *object, const char *key, JsonNeed need, const cJSON **child,
                     Error *error);
/* Both are optional. */
bool json_read_positive(const cJSON *object, const char *key, double *number, Error *error);
bool json_read_strings(const cJSON *object, const char *key, const cJSON **array, Error *error);
/* An array of exactly `count` finite numbers. */
bool json_to_numbers(const cJSON *array, double *numbers, size_t count, Error *error);
/* Refuses a key outside the NULL-terminated `known`, and suggests the nearest. */
bool json_check_keys(const cJSON *object, const char *const *known, Error *error);

/* A NULL string is written as null. */
void json_add_string(cJSON *object, const char *key, const char *string);
void json_add_numbers(cJSON *object, const char *key, const double *numbers, size_t count);
/* Appends a new object to `array` and gives it. */
cJSON *json_append_object(cJSON *array);

typedef enum JsonStyle { JSON_COMPACT, JSON_PRETTY } JsonStyle;

/* Use these rather than cJSON's printer, which rounds doubles. NaN and infinities become null. */
void json_add_text(Text *text, const cJSON *json, JsonStyle style);
char *json_print(const cJSON *json, JsonStyle style);
