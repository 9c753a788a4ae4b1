#include <ctype.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/unicode.h"
#include "os/file.h"

static bool fail_at(const char *text, size_t offset, const char *cause, Error *error)
{
    size_t line = 1, column = 1;
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + ((text[i] & 0xc0) != 0x80);
    }
    return error_set(error, "line %zu, column %zu: %s", line, column, cause);
}

static size_t skip_space(const char *text, size_t length, size_t at)
{
    while (at < length && isspace((unsigned char)text[at]))
        at++;
    return at;
}

/* Also the start of one, in a file that is cut short. */
static bool is_literal(const char *text, size_t length)
{
    static const char *const literals[] = {"true", "false", "null"};
    for (size_t i = 0; i < COUNT_OF(literals); i++) {
        size_t whole = strlen(literals[i]);
        if (memcmp(text, literals[i], length < whole ? length : whole) == 0)
            return true;
    }
    return false;
}

/* The usual slip that starts at `at`, outside any string, or NULL. */
static const char *slip_at(const char *text, size_t length, size_t at)
{
    if (text[at] == '/' || text[at] == '#')
        return "JSON has no comments; remove this one";
    if (text[at] == '\'' || (length - at >= 3 && memcmp(text + at, "\xe2\x80\x9c", 3) == 0))
        return "JSON strings need straight double quotes";
    if (text[at] == '`')
        return "a Markdown code fence; remove it";
    if (length - at >= 2 && memcmp(text + at, "\xc2\xa0", 2) == 0)
        return "a no-break space; type a plain one";
    if (text[at] == 'N' || text[at] == 'I')
        return "a bare word; JSON has no NaN, None or Infinity, and strings need quotes";
    bool starts_token = at > 0 && text[at - 1] && strchr("{[,: \t\r\n", text[at - 1]);
    if (starts_token && isalpha((unsigned char)text[at]) && !is_literal(text + at, length - at))
        return "a bare word; keys and strings need double quotes, and true and false lower case";
    if (starts_token && (text[at] == '.' || text[at] == '+'))
        return "a number must start with a digit or a minus";
    size_t next = skip_space(text, length, at + 1);
    if (text[at] == ',' && next < length && (text[next] == '}' || text[next] == ']'))
        return "a trailing comma; remove it";
    return NULL;
}

/* cJSON tells only where it stopped, so look there and just before for the cause. */
static bool explain_failure(const char *text, size_t length, size_t stop, Error *error)
{
    if (skip_space(text, length, 0) == length)
        return error_set(error, "is empty, where JSON was expected");
    bool quoted = false;
    int depth = 0;
    for (size_t at = 0; at < length && at <= stop; at++) {
        if (quoted) {
            quoted = text[at] != '"';
            at += text[at] == '\\';
            continue;
        }
        const char *slip = slip_at(text, length, at);
        if (slip)
            return fail_at(text, at, slip, error);
        quoted = text[at] == '"';
        depth += (text[at] == '[' || text[at] == '{') - (text[at] == ']' || text[at] == '}');
        if (depth > CJSON_NESTING_LIMIT)
            return fail_at(text, at, "nested deeper than the limit of 1000 levels", error);
    }
    bool at_end = skip_space(text, length, stop + 1) >= length;
    if (quoted ? !memchr(text + stop, '"', length - stop) : depth > 0 && at_end)
        return fail_at(text, length, "the JSON ends early; the file may be cut short", error);
    if (quoted && stop < length && text[stop] == '\\')
        return fail_at(text, stop, "a bad escape; write a backslash as \\\\", error);
    if (stop >= 3 && stop < length && text[stop - 2] == ',' &&
        isdigit((unsigned char)text[stop - 3]) && isdigit((unsigned char)text[stop - 1]))
        return fail_at(text, stop - 2, "a decimal comma; write a point", error);
    return fail_at(text, stop, "not valid JSON; look for a missing comma, quote or bracket", error);
}

cJSON *json_parse(const char *text, size_t length, Error *error)
{
    const char *end = text;
    cJSON *json = cJSON_ParseWithLengthOpts(text, length, &end, false);
    size_t stop = end ? (size_t)(end - text) : 0;
    if (!json) {
        explain_failure(text, length, stop, error);
        return NULL;
    }
    stop = skip_space(text, length, stop);
    if (stop == length)
        return json;
    const char *slip = slip_at(text, length, stop);
    fail_at(text, stop, slip ? slip : "more text after the end of the JSON", error);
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

cJSON *json_parse_edited(const void *bytes, size_t count, Error *error)
{
    Text text = {0};
    text_add_bytes(&text, bytes, count);
    bool is_text = unicode_to_utf8(&text, error) && check_utf8(&text, error) &&
                   check_escapes(text_string(&text), error);
    cJSON *json = is_text ? json_parse(text.data, text.length, error) : NULL;
    text_free(&text);
    if (!json)
        return NULL;
    if (cJSON_IsObject(json) ? check_distinct_keys(json, error)
                             : error_set(error, "must hold a JSON object, {...}"))
        return json;
    cJSON_Delete(json);
    return NULL;
}

cJSON *json_read_file(const char *path, uint64_t *hash, Error *error)
{
    Text bytes = {0};
    if (!file_read(path, JSON_MAX_EDITED_BYTES, &bytes, error))
        return NULL;
    if (hash)
        *hash = content_hash(bytes.data, bytes.length);
    cJSON *json = json_parse_edited(bytes.data, bytes.length, error);
    text_free(&bytes);
    if (!json)
        error_prepend(error, "%s", path);
    return json;
}
