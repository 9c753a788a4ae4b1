#include "formats/gltf/uri.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/base64.h"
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

static bool read_beside(const char *name, const UriScope *scope, Text *contents, Error *error)
{
    if (!scope->allow_outside && climbs_out(name))
        return fail_outside(name, error);
    char *path = path_join(scope->folder, name);
    char *real_path = path_resolve(path), *real_folder = path_resolve(scope->folder);
    PathType type = path_type(path);
    bool ok;
    if (type == PATH_MISSING)
        ok = error_system(error, errno, "cannot open '%.400s'", path) ||
             error_add(error, "; keep a model's .bin files with it");
    else if (type != PATH_FILE) /* even opening a device can set it off */
        ok = error_set(error, "'%.200s' is not a regular file", name);
    else if (!scope->allow_outside && !path_is_within(real_path, real_folder))
        ok = fail_outside(name, error);
    else
        ok = file_read(real_path, scope->max_bytes, contents, error);
    free(real_folder);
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
    return path_is_absolute(name) || uri[strcspn(uri, ":/")] == ':';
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
        if (strchr("-._~/", *at) || isalnum((unsigned char)*at))
            text_add_bytes(&encoded, at, 1);
        else
            text_addf(&encoded, "%%%02X", (unsigned char)*at);
    }
    free(path);
    text_free(&name);
    return text_take(&encoded);
}

void uri_embed(cJSON *object, const Text *bytes)
{
    Text uri = {0};
    base64_add_data_uri(&uri, "application/octet-stream", bytes);
    json_add_string(object, "uri", uri.data);
    text_free(&uri);
}
