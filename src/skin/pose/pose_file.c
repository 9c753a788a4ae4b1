#include "skin/pose/pose_file.h"

#include <string.h>

#include "base/format_version.h"
#include "base/memory.h"
#include "os/file.h"
#include "os/file_inputs.h"
#include "skin/body/spelling.h"

static int by_name(const void *a, const void *b)
{
    return strcmp(((const NamedRotation *)a)->name, ((const NamedRotation *)b)->name);
}

void pose_file_sort(PoseFile *file)
{
    if (file->bone_count > 1)
        qsort(file->bones, file->bone_count, sizeof(NamedRotation), by_name);
}

static bool read_rotation(const cJSON *json, Quat *rotation, Error *error)
{
    double xyzw[4];
    if (!json_to_numbers(json, xyzw, 4, error))
        return false;
    if (!quat_is_usable(quat_from(xyzw)))
        return error_set(error, "this is no rotation; write a unit quaternion, [x, y, z, w]");
    *rotation = quat_normalise(quat_from(xyzw));
    return true;
}

static bool read_bones(const cJSON *json, PoseFile *file, Error *error)
{
    const cJSON *bones = json_get(json, "bones"), *bone;
    if (!cJSON_IsObject(bones))
        return error_set(error, "no \"bones\" object; a pose is {\"bones\": {\"NAME\": [x, y, z, "
                                "w], ...}}");
    cJSON_ArrayForEach (bone, bones) {
        NamedRotation *entry = APPEND(file->bones, file->bone_count);
        entry->name = text_copy(bone->string);
        if (!read_rotation(bone, &entry->rotation, error))
            return error_at(error, "bones: %s", bone->string);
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

const NamedRotation **pose_file_match(const PoseFile *file, const Body *body)
{
    const char **names = NEW(const char *, file->bone_count);
    for (size_t i = 0; i < file->bone_count; i++)
        names[i] = file->bones[i].name;
    int *found = spelling_match(body, names, file->bone_count);
    const NamedRotation **matches = NEW(const NamedRotation *, body->node_count);
    for (size_t node = 0; node < body->node_count; node++)
        matches[node] = found[node] < 0 ? NULL : &file->bones[found[node]];
    free(found);
    free(names);
    return matches;
}

/* "poses/pose_fist.json" is "pose_fist". */
static char *name_of_pose(const char *path)
{
    char *name = text_copy(path_name(path));
    if (text_has_suffix(name, ".json"))
        name[strlen(name) - strlen(".json")] = '\0';
    return name;
}

/* Whether `name` means a finger that the body has, and that the pose leaves at rest. */
static bool means_unposed_finger(const char *name, const HandList *hands,
                                 const NamedRotation **posed)
{
    BoneName meant = bone_name_read(name);
    if (meant.digit == DIGIT_NONE || meant.segment == SEGMENT_TIP)
        return false;
    bool exists = false;
    for (const Hand *hand = hands->items; hand && hand < hands->items + hands->count; hand++) {
        if (meant.side && hand->side != meant.side)
            continue;
        HandFinger finger = hand->fingers[meant.digit];
        exists |= finger.count > 0;
        for (int joint = finger.first; joint < finger.first + finger.count; joint++)
            if (posed[hand->joints[joint].node])
                return false;
    }
    return exists;
}

void pose_file_fit(const PoseFile *file, const PoseFile *canonical, const Character *character,
                   HandPose *pose)
{
    const Body *body = character->body;
    const NamedRotation **posed = pose_file_match(file, body);
    const NamedRotation **rests = pose_file_match(canonical ? canonical : &(PoseFile){0}, body);
    bool *used = NEW(bool, file->bone_count);
    *pose = (HandPose){name_of_pose(file->path), .skipped_count = file->bone_count};
    for (size_t node = 0; node < body->node_count; node++) {
        if (!posed[node])
            continue;
        Quat rotation = posed[node]->rotation;
        if (rests[node])
            rotation = quat_mul(character->skeleton.rest[node].rotation,
                                quat_mul(quat_inverse(rests[node]->rotation), rotation));
        *APPEND(pose->bones, pose->bone_count) = (PosedBone){(int)node, rotation};
        pose->direct_count += !rests[node];
        pose->skipped_count -= !used[posed[node] - file->bones];
        used[posed[node] - file->bones] = true;
    }
    for (size_t i = 0; i < file->bone_count; i++)
        pose->misses_finger |=
            !used[i] && means_unposed_finger(file->bones[i].name, &character->hands, posed);
    free(posed);
    free(rests);
    free(used);
}

char *pose_file_warning(const PoseFile *file, const PoseFile *canonical, const HandPose *pose)
{
    if (pose->direct_count == 0)
        return NULL;
    if (canonical)
        return text_format("%s: %s lacks %zu of its bones, so those are applied directly",
                           file->path, canonical->path, pose->direct_count);
    return text_format("%s: no " CANONICAL_REST_NAME " beside it, so it is applied directly, "
                       "which wrenches a body whose bones rest differently",
                       file->path);
}
