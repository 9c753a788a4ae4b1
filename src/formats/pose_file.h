/* Pose files: {"bones": {"NAME": [x, y, z, w], ...}}. */
#pragma once

#include <stdint.h>

#include "base/quat.h"
#include "base/text.h"

/* The canonical rest that is looked for beside a pose file. */
#define CANONICAL_REST_NAME "canonical_rest.json"

typedef struct NamedRotation {
    char *name;
    Quat rotation; /* unit */
} NamedRotation;

typedef struct PoseFile {
    char *path;
    uint64_t hash;
    NamedRotation *bones; /* sorted by name */
    size_t bone_count;
} PoseFile;

/* Errors start with the path. On failure there is nothing to free. */
bool pose_file_read(const char *path, PoseFile *file, Error *error);
/* The canonical rest in the folder of `pose_path`. Leaves `canonical` alone if there is none. */
bool pose_file_read_beside(const char *pose_path, PoseFile *canonical, Error *error);
void pose_file_free(PoseFile *file);
void pose_file_sort(PoseFile *file);
/* One bone a line. */
void pose_file_add_text(const PoseFile *file, Text *text);
