#include "cli/output_file.h"

#include "base/memory.h"
#include "cli/output.h"
#include "config/config.h"
#include "formats/formats.h"
#include "formats/model/format.h"
#include "formats/seal.h"
#include "os/file.h"
#include "os/file_inputs.h"
#include "os/json_file.h"

typedef struct Claim {
    char *place;
    FileKind kind;
} Claim;

/* Where the command means to write. Two outputs may be one file that is not there yet. */
static Claim *claims;
static size_t claim_count;

static bool claim(const char *path, const char *place, FileKind kind, Error *error)
{
    for (size_t i = 0; i < claim_count; i++)
        if (path_equal(claims[i].place, place))
            return claims[i].kind == kind ||
                   error_set(error, "%s: would be both %s and %s; name two different files", path,
                             file_kind_noun(claims[i].kind), file_kind_noun(kind));
    *APPEND(claims, claim_count) = (Claim){text_copy(place), kind};
    return true;
}

static bool may_create(const char *path, const char *place, Error *error)
{
    char *folder = path_folder(place);
    bool ok =
        file_exists(folder)
            ? error_set(error, "%s: cannot make the folder: %s is a file", path, folder)
            : folder_exists(folder) || text_equal(folder, place) || may_create(path, folder, error);
    free(folder);
    return ok;
}

static bool may_replace(const Args *args, const char *path, const char *place, FileKind kind,
                        Error *error)
{
    if (folder_exists(place))
        return error_set(error, "%s: is a folder; name a file", path);
    if (!file_exists(place))
        return may_create(path, place, error);
    FileIdentity old = file_identify(place);
    if (old.is_empty)
        return true;
    if (old.kind != kind)
        return error_set(error, "%s: is %s, which %s may not replace; write to another file", path,
                         file_kind_noun(old.kind), file_kind_noun(kind));
    bool is_model = file_kind_is_model(kind);
    if (old.is_ours || !(is_model || file_kind_is_page(kind)) || args_has(args, "--force"))
        return true;
    return error_set(error,
                     "%s: is %s that rigproof did not write%s; write to another place, or give "
                     "--force to replace it",
                     path, file_kind_noun(kind), is_model ? ", or that has changed since" : "");
}

bool output_check(const Args *args, const char *path, FileKind kind, Error *error)
{
    if (!path)
        return true;
    file_note_input(args_string(args, "--config", DEFAULT_CONFIG), "the config");
    char *place = path_resolve(path);
    const char *role;
    bool ok;
    if (!file_is_input(place, &role))
        ok = file_is_stream(path) ||
             (may_replace(args, path, place, kind, error) && claim(path, place, kind, error));
    else if (role)
        ok = error_set(error, "%s: is an input, for it is %s; write to another file", path, role);
    else
        ok = error_set(error, "%s: is an input; write to another file", path);
    free(place);
    return ok;
}

bool check_model_output(const Args *args, const char *path, Error *error)
{
    return output_check(args, path, FILE_GLTF, error) && model_check_output_name(path, error);
}

void tell_of_conversion(const Model *model, const char *path, const char *lacks)
{
    if (model_is_converted(model))
        warn("%s: is glTF, not %s like %s, and has no %s; to change the source, use the Blender "
             "add-on",
             path, model->format->name, model->path, lacks);
}

bool output_write(const Args *args, const char *path, FileKind kind, Text *bytes, Error *error)
{
    if (!output_check(args, path, kind, error))
        return false;
    if (file_kind_is_model(kind))
        seal_add(bytes);
    return file_write(path, bytes->data, bytes->length, error);
}

bool output_write_json(const Args *args, const char *path, FileKind kind, cJSON *json, Error *error)
{
    bool ok = output_check(args, path, kind, error) && json_write_file(path, json, error);
    cJSON_Delete(json);
    return ok;
}

bool output_write_page(const Args *args, const char *path, FILE *html, Error *error)
{
    return output_check(args, path, FILE_HTML, error) && file_write_from(path, html, error);
}

void output_spare_inputs_of(const Run *run)
{
    for (size_t i = 0; i < run->input_count; i++)
        file_note_input(run->inputs[i].path, NULL);
}

bool say_file_as_json(const Args *args, const char *path, const Fact *facts)
{
    if (!args_has(args, "--json"))
        return false;
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "file", path);
    for (; facts && facts->key; facts++)
        cJSON_AddItemToObject(json, facts->key,
                              facts->text ? cJSON_CreateString(facts->text)
                                          : cJSON_CreateNumber(facts->count));
    say_json(json);
    return true;
}
