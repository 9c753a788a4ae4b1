#include "formats/pose_file.h"

#include <string.h>

#include "base/format_version.h"
#include "base/memory.h"
#include "os/file.h"
#include "os/file_inputs.h"
#include "os/json_file.h"

enum { POSE_FORMAT_VERSION = 1 };

static int by_name(const void *a, const void *b)
{
    return strcmp(((const NamedRotation *)a)->name, ((const NamedRotation *)b)->name);
}

void pose_file_sort(PoseFile *file)
{
    if (file->bone_count > 1)
        qsort(file->bones, file->bone_count, sizeof(NamedRotation), by_name);
}

static bool read_bones(const cJSON *json, PoseFile *file, Error *error)
{
    const cJSON *bones = json_get(json, "bones"), *bone;
    if (!cJSON_IsObject(bones))
        return error_set(error, "no \"bones\" object; a pose is {\"bones\": {\"NAME\": [x, y, z, "
                                "w], ...}}");
    cJSON_ArrayForEach (bone, bones) {
        double xyzw[4];
        if (!json_to_numbers(bone, xyzw, 4, error))
            return error_at(error, "bones: %s", bone->string);
        if (!quat_is_usable(quat_from(xyzw)))
            return error_set(
                error, "bones: %s: this is no rotation; write a unit quaternion, [x, y, z, w]",
                bone->string);
        *APPEND(file->bones, file->bone_count) =
            (NamedRotation){text_copy(bone->string), quat_normalise(quat_from(xyzw))};
    }
    pose_file_sort(file);
    return true;
}

bool pose_file_read(const char *path, PoseFile *file, Error *error)
{
    *file = (PoseFile){0};
    cJSON *json = json_read_file(path, &file->hash, error);
    if (!json)
        return false;
    file->path = text_copy(path);
    bool ok =
        (format_version_check(json, POSE_FORMAT_VERSION, error) && read_bones(json, file, error)) ||
        json_error_in_file(path, error);
    cJSON_Delete(json);
    if (!ok)
        pose_file_free(file);
    return ok;
}

bool pose_file_read_beside(const char *pose_path, PoseFile *canonical, Error *error)
{
    char *folder = path_folder(pose_path), *path = path_join(folder, CANONICAL_REST_NAME);
    bool ok = !file_exists(path) || pose_file_read(path, canonical, error);
    file_note_input(path, "the canonical rest");
    free(folder);
    free(path);
    return ok;
}

void pose_file_free(PoseFile *file)
{
    for (size_t i = 0; i < file->bone_count; i++)
        free(file->bones[i].name);
    free(file->bones);
    free(file->path);
    *file = (PoseFile){0};
}

void pose_file_add_text(const PoseFile *file, Text *text)
{
    text_addf(text, "{\"version\": %d, \"bones\": {", POSE_FORMAT_VERSION);
    for (size_t i = 0; i < file->bone_count; i++) {
        cJSON *name = cJSON_CreateString(file->bones[i].name);
        Quat q = file->bones[i].rotation;
        text_add(text, i ? ",\n  " : "\n  ");
        json_add_text(text, name, JSON_COMPACT);
        text_addf(text, ": [%s, %s, %s, %s]", number_exact(q.x).text, number_exact(q.y).text,
                  number_exact(q.z).text, number_exact(q.w).text);
        cJSON_Delete(name);
    }
    text_add(text, "\n}}\n");
}
