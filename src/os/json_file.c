#include "os/json_file.h"

#include "os/encoding.h"
#include "os/file.h"

cJSON *json_parse_edited(const void *bytes, size_t count, Error *error)
{
    Text text = {0};
    text_add_bytes(&text, bytes, count);
    cJSON *json = unicode_to_utf8(&text, error) ? json_parse_strictly(&text, error) : NULL;
    text_free(&text);
    return json;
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

bool json_error_in_file(const char *path, Error *error)
{
    Text text = {0};
    Error ignored;
    bool is_read =
        file_read(path, JSON_MAX_EDITED_BYTES, &text, &ignored) && unicode_to_utf8(&text, &ignored);
    size_t line = is_read ? json_line_named(&text, error->message) : 0;
    text_free(&text);
    return line ? error_at(error, "%s: line %zu", path, line) : error_at(error, "%s", path);
}

bool json_write_file(const char *path, const cJSON *json, Error *error)
{
    Text text = {0};
    json_add_text(&text, json, JSON_PRETTY);
    text_add(&text, "\n");
    bool ok = file_write(path, text.data, text.length, error);
    text_free(&text);
    return ok;
}
