#include "formats/formats.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/gltf.h"
#include "os/encoding.h"
#include "os/file.h"

/* The first that recognises a file opens it. */
static const ModelFormat *const formats[] = {
    &gltf_format,
};

#define EXPORT_STEPS "choose File > Export > glTF 2.0, with skinning on"

#define COMPRESSED                                                                                 \
    "is compressed, not glTF; unpack it or, if it is a Blender file, open it in Blender "          \
    "and " EXPORT_STEPS

static const struct {
    const char *start, *suffix, *advice;
} other_formats[] = {
    {"version https://git-lfs", NULL, "is a Git LFS pointer, not the model; run 'git lfs pull'"},
    {"Kaydara FBX", ".fbx",
     "is an FBX file, not glTF; to convert it, import it into Blender and " EXPORT_STEPS},
    {"; FBX", NULL,
     "is a text FBX file, not glTF; convert it with FBX2glTF, or export glTF from its source"},
    {"BLENDER", ".blend",
     "is a Blender file, not glTF; to convert it, open it in Blender and " EXPORT_STEPS},
    {"PK\3\4", NULL, "is a zip archive, not glTF; unpack it and name the model inside"},
    {"\x1f\x8b", NULL, COMPRESSED},
    {"\x28\xb5\x2f\xfd", NULL, COMPRESSED},
};

const char *const model_source_suffixes[] = {".fbx", ".blend", NULL};

const char *model_advice_for_name(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(other_formats); i++)
        if (other_formats[i].suffix && text_has_suffix(path, other_formats[i].suffix))
            return other_formats[i].advice;
    return NULL;
}

static bool explain_other_format(const Model *model, Error *error)
{
    if (model->file.length == 0)
        return error_set(error, "is empty; export or copy it again");
    const char *by_name = model_advice_for_name(model->path);
    for (size_t i = 0; i < COUNT_OF(other_formats); i++) {
        /* The name says more than that it is compressed. */
        bool is_vague = by_name && text_equal(other_formats[i].advice, COMPRESSED);
        if (!is_vague && text_starts_with(model->file.data, other_formats[i].start))
            return error_set(error, "%s", other_formats[i].advice);
    }
    if (by_name)
        return error_set(error, "%s", by_name);
    return error_set(error,
                     "is not glTF: it starts with neither a GLB header nor a JSON object; "
                     "give a %s file",
                     model_suffix_words());
}

const char *const *model_suffixes(void)
{
    static const char *all[16];
    for (size_t i = 0, count = 0; i < COUNT_OF(formats); i++)
        for (const char *const *suffix = formats[i]->suffixes; *suffix; suffix++) {
            assert(count + 1 < COUNT_OF(all));
            all[count++] = *suffix;
        }
    return all;
}

const char *model_suffix_words(void)
{
    static Text words;
    words.length = 0;
    for (const char *const *suffix = model_suffixes(); *suffix; suffix++)
        text_addf(&words, "%s%s", !words.length ? "" : suffix[1] ? ", " : " or ", *suffix);
    return words.data;
}

static bool read_model(Model *model, Error *error)
{
    model->hash = content_hash(model->file.data, model->file.length);
    model->stored_bytes = model->file.length;
    bool is_readable = unicode_to_utf8(&model->file, error);
    /* Another format may start as UTF-16 does, but not with a brace. */
    if (!is_readable && memchr(model->file.data, '{', model->file.length < 4 ? 2 : 4))
        return false;
    for (size_t i = 0; is_readable && i < COUNT_OF(formats); i++) {
        model->format = formats[i];
        if (formats[i]->recognises(&model->file))
            return formats[i]->open(model, error) && model_complete(model, error);
    }
    return explain_other_format(model, error);
}

/* Takes the file of `start`. */
static Model *open_model(const char *path, Model start, Error *error)
{
    Model *model = memory_copy(&start, 1, sizeof start);
    model->path = text_copy(path);
    if (read_model(model, error))
        return model;
    error_prepend(error, "%s", path);
    model_free(model);
    return NULL;
}

Model *model_open(const char *path, bool allow_outside, Error *error)
{
    Model start = {.allow_outside = allow_outside};
    return file_read(path, MODEL_MAX_BYTES, &start.file, error) ? open_model(path, start, error)
                                                                : NULL;
}

Model *model_open_bytes(const char *name, const void *bytes, size_t count, Error *error)
{
    if (!model_within_limit(count, MODEL_MAX_BYTES, "bytes", error)) {
        error_prepend(error, "%s", name);
        return NULL;
    }
    Model start = {.is_in_memory = true};
    text_add_bytes(&start.file, bytes, count);
    return open_model(name, start, error);
}

bool model_is_output_name(const char *path)
{
    const char *const *suffix = gltf_format.suffixes;
    while (*suffix && !text_has_suffix(path, *suffix))
        suffix++;
    return *suffix != NULL;
}

bool model_is_output(const char *start, const cJSON *json)
{
    return text_starts_with(start, "glTF\2") || json_get(json_get(json, "asset"), "version");
}

bool model_check_output_name(const char *path, Error *error)
{
    return model_is_output_name(path) ||
           error_set(error, "%s: the format is unknown; end the name in .glb, .gltf or .vrm", path);
}

bool model_write(const ModelEdit *edit, const char *path, Text *file, Error *error)
{
    const Model *model = edit->model;
    if (!model->format->write)
        return error_set(error, "%s: a changed copy of %s cannot be written; export it as glTF",
                         model->path, model->format->name);
    return model->format->write(edit, path, file, error) ||
           error_at(error, "%s", path ? path : model->path);
}

bool model_build(const NewModel *model, Text *glb, Error *error)
{
    return gltf_build(model, glb, error);
}
