#include "formats/gltf/uri.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "os/file.h"
#include "os/file_inputs.h"

bool uri_is_embedded(const char *uri)
{
    return text_has_prefix(uri, "data:");
}

/* A % without two hex digits stays, since exporters often leave names unencoded. */
static void percent_decode(const char *uri, Text *plain)
{
    text_add(plain, uri);
    size_t length = 0;
    for (const char *at = uri; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        plain->data[length++] = byte;
    }
    plain->data[length] = '\0';
    plain->length = length;
}

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* In place. Takes the URL-safe alphabet and line breaks too. */
static bool base64_decode(Text *text, Error *error)
{
    enum { INVALID = 0xff, SKIPPED = 0xfe };
    uint8_t value_of[256];
    memset(value_of, INVALID, sizeof value_of);
    for (uint8_t i = 0; i < 64; i++)
        value_of[(uint8_t)digits[i]] = i;
    value_of['-'] = value_of['+'];
    value_of['_'] = value_of['/'];
    value_of['\n'] = value_of['\r'] = SKIPPED;

    while (text->length > 0 && text->data[text->length - 1] == '=')
        text->length--;
    uint32_t bits = 0, bit_count = 0;
    size_t length = 0;
    for (size_t i = 0; i < text->length; i++) {
        uint8_t value = value_of[(uint8_t)text->data[i]];
        if (value == INVALID)
            return error_set(error, "character %zu of the embedded data is not base64", i + 1);
        if (value == SKIPPED)
            continue;
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text->data[length++] = (char)(bits >> bit_count);
        }
    }
    text->data[length] = '\0';
    text->length = length;
    return true;
}

static bool read_embedded(const char *uri, Text *contents, Error *error)
{
    const char *comma = strchr(uri, ',');
    if (!comma)
        return error_set(error, "a data URI needs a comma before its data");
    percent_decode(comma + 1, contents);
    bool is_base64 = comma - uri >= 7 && text_has_prefix(comma - 7, ";base64");
    if (!is_base64 || base64_decode(contents, error))
        return true;
    text_free(contents);
    return false;
}

static bool fail_outside(const char *name, Error *error)
{
    return error_set(error,
                     "'%.200s' leads out of the model's folder; if you trust the file, pass "
                     "--allow-outside",
                     name);
}

/* Judged from the text alone, so that a refusal does not tell what exists outside. */
static bool climbs_out(const char *name)
{
    long depth = 0;
    while (*name && depth >= 0) {
        size_t length = strcspn(name, "/");
        if (length == 2 && name[0] == '.' && name[1] == '.')
            depth--;
        else if (length > 1 || (length == 1 && name[0] != '.'))
            depth++;
        name += length + (name[length] == '/');
    }
    return depth < 0;
}

static bool is_inside(const char *real_path, const char *folder)
{
    char *real_folder = path_resolve(folder);
    bool inside = path_is_within(real_path, real_folder);
    free(real_folder);
    return inside;
}

static bool read_beside(const char *name, const UriScope *scope, Text *contents, Error *error)
{
    if (!scope->allow_outside && climbs_out(name))
        return fail_outside(name, error);
    char *path = path_join(scope->folder, name);
    char *real_path = path_resolve(path);
    PathType type = path_type(path);
    bool ok;
    if (type == PATH_MISSING)
        ok = error_system(error, errno, "cannot open '%.400s'", path) ||
             error_add(error, "; keep a model's .bin files with it");
    else if (type != PATH_FILE) /* even opening a device can set it off */
        ok = error_set(error, "'%.200s' is not a regular file", name);
    else if (!scope->allow_outside && !is_inside(real_path, scope->folder))
        ok = fail_outside(name, error);
    else
        ok = file_read(real_path, scope->max_bytes, contents, error);
    free(real_path);
    free(path);
    return ok;
}

static void decode_file_name(const char *uri, Text *name)
{
    percent_decode(uri, name);
    for (char *at = name->data; (at = strchr(at, '\\'));)
        *at = '/';
}

static bool is_absolute(const char *uri, const char *name)
{
    return name[0] == '/' || uri[strcspn(uri, ":/")] == ':';
}

void gltf_note_images(const Gltf *gltf)
{
    char *folder = path_folder(gltf->model->path);
    const cJSON *image;
    cJSON_ArrayForEach (image, json_get(gltf->json, "images")) {
        const char *uri = json_string_or(image, "uri", "");
        if (!*uri || uri_is_embedded(uri))
            continue;
        Text name = {0};
        decode_file_name(uri, &name);
        char *path = path_join(folder, name.data);
        file_note_input(path, "a texture of the model");
        free(path);
        text_free(&name);
    }
    free(folder);
}

bool uri_read(const char *uri, const UriScope *scope, Text *contents, Error *error)
{
    if (uri_is_embedded(uri))
        return read_embedded(uri, contents, error);
    Text name = {0};
    decode_file_name(uri, &name);
    bool ok;
    if (name.length == 0 || strlen(name.data) != name.length)
        ok = error_set(error, "'%.200s' is not a file name", uri);
    else if (is_absolute(uri, name.data))
        ok = error_set(error,
                       "'%.200s' is a URL or an absolute path, which is never followed; put the "
                       "file beside the model and give its relative path",
                       uri);
    else if (!scope->folder)
        ok = error_set(error, "a model in memory has no folder in which to find '%.200s'", uri);
    else
        ok = read_beside(name.data, scope, contents, error);
    text_free(&name);
    return ok;
}

char *uri_rebase(const char *uri, const char *from_folder, const char *to_folder)
{
    if (!*uri || is_absolute(uri, uri) || file_same(from_folder, to_folder))
        return text_copy(uri);
    Text name = {0}, encoded = {0};
    decode_file_name(uri, &name);
    char *path = path_rebase(name.data, from_folder, to_folder);
    for (const char *at = path; *at; at++) {
        if (strchr("-._~/", *at) || (*at != '+' && strchr(digits, *at)))
            text_add_bytes(&encoded, at, 1);
        else
            text_addf(&encoded, "%%%02X", (unsigned char)*at);
    }
    free(path);
    text_free(&name);
    return text_take(&encoded);
}

char *uri_embed(const Text *bytes)
{
    Text uri = {0};
    text_add(&uri, "data:application/octet-stream;base64,");
    for (size_t at = 0; at < bytes->length; at += 3) {
        size_t count = bytes->length - at < 3 ? bytes->length - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)(uint8_t)bytes->data[at + i] << (16 - 8 * i);
        char group[] = "====";
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        text_add_bytes(&uri, group, 4);
    }
    return text_take(&uri);
}
