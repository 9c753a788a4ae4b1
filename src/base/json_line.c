/* cJSON keeps no positions, so the keys that an error names are looked up again in the text. */
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/unicode.h"
#include "os/file.h"

/* The key of the object whose inside starts at `at`, or NULL. */
static const char *find_key(const char *at, const char *key, size_t length)
{
    for (int depth = 0; *at && depth >= 0; at++) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (*at != '"')
            continue;
        const char *start = ++at;
        while (*at && *at != '"')
            at += at[0] == '\\' && at[1] ? 2 : 1;
        if (!*at)
            break;
        if (depth == 0 && (size_t)(at - start) == length && strncmp(start, key, length) == 0 &&
            at[1 + strspn(at + 1, " \t\r\n")] == ':')
            return start;
    }
    return NULL;
}

/* Item number `index` of the array whose inside starts at `at`. */
static const char *find_item(const char *at, long index)
{
    bool quoted = false;
    for (int depth = 0; *at && depth >= 0 && index > 0; at++) {
        if (quoted && at[0] == '\\' && at[1]) {
            at++;
            continue;
        }
        quoted ^= *at == '"';
        depth += quoted ? 0 : (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        index -= !quoted && depth == 0 && *at == ',';
    }
    return at + strspn(at, " \t\r\n");
}

/* The object with that "name" in the array whose inside starts at `at`, or NULL. */
static const char *find_named(const char *at, const char *name, size_t length)
{
    for (at = find_item(at, 0); *at == '{'; at = find_item(at, 1)) {
        const char *key = find_key(at + 1, "name", strlen("name"));
        const char *value = key ? key + strlen("name\"") : "";
        value += strspn(value, ": \t\r\n");
        if (*value == '"' && strncmp(value + 1, name, length) == 0 && value[1 + length] == '"')
            return at;
    }
    return NULL;
}

/* Follows a message such as "bodies[2]: unknown key 'x'" as far as the text has its keys. */
static const char *follow_message(const char *text, const char *message)
{
    static const char unknown[] = "unknown key '";
    const char *found = NULL, *object = strchr(text, '{');
    while (object && *message) {
        bool last = text_starts_with(message, unknown);
        message += last ? strlen(unknown) : 0;
        size_t length = strcspn(message, last ? "'" : ":[");
        const char *key = find_key(object + 1, message, length);
        if (!key)
            break;
        found = key;
        const char *value = key + length + 1;
        value += strspn(value, ": \t\r\n");
        message += length;
        if (*message == '[' && *value == '[')
            found = value = find_item(value + 1, strtol(message + 1, NULL, 10));
        message += strcspn(message, ":");
        message += strspn(message, ": ");
        length = strcspn(message, ":");
        const char *named = *value == '[' && !last ? find_named(value + 1, message, length) : NULL;
        if (named) {
            found = value = named;
            message += length + strspn(message + length, ": ");
        }
        object = *value == '{' && !last ? value : NULL;
    }
    return found;
}

bool json_error_in_file(const char *path, Error *error)
{
    Text text = {0};
    Error ignored;
    const char *found = NULL;
    if (file_read(path, SIZE_MAX / 2, &text, &ignored) && unicode_to_utf8(&text, &ignored))
        found = follow_message(text.data, error->message);
    size_t line = 1;
    for (const char *at = text.data; found && at < found; at++)
        line += *at == '\n';
    text_free(&text);
    return found ? error_at(error, "%s: line %zu", path, line) : error_at(error, "%s", path);
}
