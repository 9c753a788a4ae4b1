#include <ctype.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/unicode.h"

typedef struct Position {
    size_t line, column;
} Position;

static Position position_of(const char *text, size_t offset)
{
    Position at = {1, 1};
    for (size_t i = 0; i < offset; i++) {
        at.line += text[i] == '\n';
        at.column = text[i] == '\n' ? 1 : at.column + ((text[i] & 0xc0) != 0x80);
    }
    return at;
}

static bool fail_at(const char *text, size_t offset, const char *cause, Error *error)
{
    Position at = position_of(text, offset);
    return error_set(error, "line %zu, column %zu: %s", at.line, at.column, cause);
}

static size_t skip_space(const char *text, size_t length, size_t at)
{
    while (at < length && isspace((unsigned char)text[at]))
        at++;
    return at;
}

/* Past the character at `at`, or past the whole string that it opens. */
static size_t skip_token(const char *text, size_t length, size_t at)
{
    if (text[at] == '"')
        for (at++; at < length && text[at] != '"'; at++)
            at += text[at] == '\\';
    return at + 1;
}

static int depth_before(const char *text, size_t end)
{
    int depth = 0;
    for (size_t at = 0; at < end; at = skip_token(text, end, at))
        depth += (text[at] == '[' || text[at] == '{') - (text[at] == ']' || text[at] == '}');
    return depth;
}

cJSON *json_parse(const char *text, size_t length, Error *error)
{
    const char *end = text;
    cJSON *json = cJSON_ParseWithLengthOpts(text, length, &end, false);
    size_t stop = end ? (size_t)(end - text) : 0;
    if (json && skip_space(text, length, stop) == length)
        return json;
    if (json)
        fail_at(text, skip_space(text, length, stop), "more text after the end of the JSON", error);
    else if (skip_space(text, length, 0) == length)
        error_write(error, "is empty, where JSON was expected");
    else if (depth_before(text, stop + 1) > CJSON_NESTING_LIMIT)
        fail_at(text, stop, "nested deeper than the limit of 1000 levels", error);
    else
        fail_at(text, stop,
                "not valid JSON, here or just before; look for a comment, a trailing comma, NaN, a "
                "single backslash, or a missing comma, double quote or bracket",
                error);
    cJSON_Delete(json);
    return NULL;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp((*(cJSON *const *)a)->string, (*(cJSON *const *)b)->string);
}

/* Readers disagree on which of two equal keys counts, so neither is guessed. */
static bool check_distinct_keys(const cJSON *json, Error *error)
{
    size_t count;
    cJSON **items = json_index(json, &count);
    bool ok = true;
    if (cJSON_IsObject(json)) {
        qsort(items, count, sizeof(cJSON *), compare_keys);
        for (size_t i = 1; ok && i < count; i++)
            if (compare_keys(&items[i - 1], &items[i]) == 0)
                ok = error_set(error, "the key '%s' appears twice; keep one", items[i]->string);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = !items[i]->child || check_distinct_keys(items[i], error);
        if (!ok && items[i]->string)
            error_prepend(error, "%s", items[i]->string);
    }
    free(items);
    return ok;
}

/* A name in another encoding would match no bone or file, and its code page cannot be told. */
static bool check_utf8(const Text *text, Error *error)
{
    uint32_t code;
    for (size_t at = 0, length; at < text->length; at += length) {
        length = utf8_decode(text->data + at, &code);
        if (length == 0 || code == 0)
            return fail_at(text->data, at, "not UTF-8 or UTF-16 text; save it as UTF-8", error);
    }
    return true;
}

/* cJSON would end the string there, and so read another name than was written. */
static bool check_escapes(const char *text, Error *error)
{
    for (const char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (strncmp(at, "\\u0000", strlen("\\u0000")) == 0)
            return fail_at(text, (size_t)(at - text), "a string cannot hold \\u0000", error);
    return true;
}

cJSON *json_parse_strictly(const Text *text, Error *error)
{
    bool is_text = check_utf8(text, error) && check_escapes(text_string(text), error);
    cJSON *json = is_text ? json_parse(text->data, text->length, error) : NULL;
    if (!json)
        return NULL;
    if (cJSON_IsObject(json) ? check_distinct_keys(json, error)
                             : error_set(error, "must hold a JSON object, {...}"))
        return json;
    cJSON_Delete(json);
    return NULL;
}

/* The deepest item that the message leads to. An array's items go by number or by "name". */
static const cJSON *follow_message(const cJSON *json, const char *message)
{
    static const char unknown[] = "unknown key '";
    message += strspn(message, "]: ");
    const cJSON *item;
    if (*message == '[' && cJSON_IsArray(json)) {
        char *rest;
        item = cJSON_GetArrayItem(json, (int)strtol(message + 1, &rest, 10));
        return item ? follow_message(item, rest) : json;
    }
    bool is_unknown = text_starts_with(message, unknown);
    message += is_unknown ? strlen(unknown) : 0;
    cJSON_ArrayForEach (item, json) {
        const char *name = item->string ? item->string : json_string_or(item, "name", NULL);
        if (name && text_starts_with(message, name) &&
            strchr(is_unknown ? "'" : ":[", message[strlen(name)]))
            return follow_message(item, message + strlen(name));
    }
    return json;
}

/* cJSON keeps no positions, so the text is walked in step with the tree: each item starts after the
 * next comma or opening bracket. Gives whether `at` has come to `sought`. */
static bool seek_item(const Text *text, const cJSON *parent, const cJSON *sought, size_t *at)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, parent) {
        const char *marks = item == parent->child ? "{[" : ",";
        while (*at < text->length && !strchr(marks, text->data[*at]))
            *at = skip_token(text->data, text->length, *at);
        *at = skip_space(text->data, text->length, *at + 1);
        if (item == sought || seek_item(text, item, sought, at))
            return true;
    }
    return false;
}

size_t json_line_named(const Text *text, const char *message)
{
    cJSON *json = cJSON_ParseWithLength(text->data, text->length);
    size_t at = 0;
    bool found = seek_item(text, json, follow_message(json, message), &at);
    cJSON_Delete(json);
    return found ? position_of(text->data, at).line : 0;
}
