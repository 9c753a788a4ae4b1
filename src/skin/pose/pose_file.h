/* Pose files, {"bones": {"NAME": [x, y, z, w], ...}}, and how they are fitted to a body. */
#pragma once

#include "skin/pose/pose.h"

/* The canonical rest that is looked for beside a pose file. */
#define CANONICAL_REST_NAME "canonical_rest.json"

enum { POSE_FORMAT_VERSION = 1 };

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

/* For each node, the bone of `file` that names it, or NULL, as a new array. A name matches as
 * glTF, Godot or three.js spell it. O(n log n). */
const NamedRotation **pose_file_match(const PoseFile *file, const Body *body);

/* Fits the pose rest-relative: the body's rest × (canonical rest⁻¹ × pose). With a NULL
 * `canonical`, and for a bone that it lacks, the rotation is applied as it is. */
void pose_file_fit(const PoseFile *file, const PoseFile *canonical, const Character *character,
                   HandPose *pose);

/* What the user should hear of that fit, as a new string; or NULL. */
char *pose_file_warning(const PoseFile *file, const PoseFile *canonical, const HandPose *pose);
