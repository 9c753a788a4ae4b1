#include "formats/formats.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "os/encoding.h"
#include "os/file.h"

/* The first that recognises a file opens it. */
static const ModelFormat *const formats[] = {
    &gltf_format,
    &fbx_format,
};

#define EXPORT_STEPS "choose File > Export > glTF 2.0, with skinning on"
#define BLEND_ADVICE "is a Blender file, which is not read; open it in Blender and " EXPORT_STEPS

#define COMPRESSED                                                                                 \
    "is compressed; unpack it or, if it is a Blender file, open it in Blender and " EXPORT_STEPS

static const struct {
    const char *start, *advice;
    bool may_be_blend; /* so a name can say more */
} other_formats[] = {
    {"version https://git-lfs", "is a Git LFS pointer, not the model; run 'git lfs pull'"},
    {"BLENDER", BLEND_ADVICE},
    {"PK\3\4", "is a zip archive; unpack it and name the model inside"},
    {"\x1f\x8b", COMPRESSED, true},
    {"\x28\xb5\x2f\xfd", COMPRESSED, true},
};

const char *const model_source_suffixes[] = {".blend", NULL};

bool model_is_convertible(const char *path, Error *advice)
{
    if (text_has_suffix(path, model_source_suffixes[0]))
        return !error_set(advice, BLEND_ADVICE);
    Text file = {0};
    bool is_old = text_has_suffix(path, fbx_format.suffixes[0]) &&
                  file_read(path, MODEL_MAX_BYTES, &file, advice) && fbx_is_outdated(&file, advice);
    text_free(&file);
    return is_old;
}

static bool explain_other_format(const Model *model, Error *error)
{
    if (model->file.length == 0)
        return error_set(error, "is empty; export or copy it again");
    bool is_blend = text_has_suffix(model->path, model_source_suffixes[0]);
    for (size_t i = 0; i < COUNT_OF(other_formats); i++)
        if (!(is_blend && other_formats[i].may_be_blend) &&
            text_starts_with(model->file.data, other_formats[i].start))
            return error_set(error, "%s", other_formats[i].advice);
    if (is_blend)
        return error_set(error, BLEND_ADVICE);
    return error_set(error,
                     "is not glTF or FBX: it starts with no GLB header, JSON object or FBX header; "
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
           error_set(error, "%s: only glTF is written; end the name in .glb, .gltf or .vrm", path);
}

bool model_write(const ModelEdit *edit, const char *path, Text *file, Error *error)
{
    const Model *model = edit->model;
    return (model_is_converted(model) ? gltf_convert : model->format->write)(edit, path, file,
                                                                             error) ||
           error_at(error, "%s", path ? path : model->path);
}

bool model_is_converted(const Model *model)
{
    return !model->format->write;
}

bool model_build(const NewModel *model, Text *glb, Error *error)
{
    return gltf_build(model, glb, error);
}
