/* Model files: the formats that are read, and glTF, which is the one that is written. */
#pragma once

#include "base/json.h"
#include "formats/model/write.h"

/* By the file's contents, whatever its name. Errors start with the path. */
Model *model_open(const char *path, bool allow_outside, Error *error);
/* Copies the bytes. They have no folder, so data in another file is an error. */
Model *model_open_bytes(const char *name, const void *bytes, size_t count, Error *error);

/* The suffixes of every format, ending in NULL; and in words, as in ".glb, .vrm or .fbx". */
const char *const *model_suffixes(void);
const char *model_suffix_words(void);
/* Those of sources, which are never read. */
extern const char *const model_source_suffixes[];
/* Whether the file is a source, or of a version that is too old; and then how to convert it. */
bool model_is_convertible(const char *path, Error *advice);

/* Whether a file has the name of a model that rigproof might have written, or the start of one.
 * `json` is what it holds, if it is JSON. */
bool model_is_output_name(const char *path);
bool model_is_output(const char *start, const cJSON *json);
bool model_check_output_name(const char *path, Error *error);
/* Appends the one file that is to lie at `path`. A .gltf embeds its buffer. A .glb or .vrm takes in
 * the PNG and JPEG files of the source's folder; any other image file is named by its path from the
 * new folder. With a NULL path it is a GLB for model_open_bytes, and images stay as they are. */
bool model_write(const ModelEdit *edit, const char *path, Text *file, Error *error);
/* Whether that writes it in another format than its own. */
bool model_is_converted(const Model *model);
/* Appends a GLB. */
bool model_build(const NewModel *model, Text *glb, Error *error);
