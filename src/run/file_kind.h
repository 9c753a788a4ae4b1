/* The kinds of file that rigproof writes, and telling which of them a file on disk is. */
#pragma once

#include <stdbool.h>

typedef enum FileKind {
    FILE_OTHER,
    FILE_GLTF,
    FILE_OBJ,
    FILE_HTML,
    FILE_MARKDOWN,
    FILE_JUNIT,
    FILE_PNG,
    FILE_SVG,
    FILE_POSE,
    FILE_RIG,
    FILE_FAILURE,
    FILE_CASES,
    FILE_BENCHMARKS,
    FILE_DATABASE,
    FILE_KIND_COUNT
} FileKind;

typedef struct FileIdentity {
    FileKind kind;
    bool is_empty;
    bool is_ours; /* rigproof wrote it; never for a rig, which is written to be edited */
} FileIdentity;

/* By its contents; a model or a page that they do not tell goes by its name. */
FileIdentity file_identify(const char *path);
/* By the suffix, for the files that a case attaches. */
FileKind file_kind_of_name(const char *name);

/* Such as "a glTF model". */
const char *file_kind_noun(FileKind kind);
bool file_kind_is_model(FileKind kind);
bool file_kind_is_page(FileKind kind);
