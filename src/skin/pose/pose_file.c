#include "skin/pose/pose_file.h"

#include <string.h>

#include "base/memory.h"
#include "os/file.h"
#include "skin/body/spelling.h"

const NamedRotation **pose_file_match(const PoseFile *file, const Body *body)
{
    file = file ? file : &(const PoseFile){0};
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

bool names_unmoved_finger(const char *name, const HandList *hands, const uint8_t *moved)
{
    BoneName meant = bone_name_read(name);
    if (meant.digit == DIGIT_NONE || meant.segment == SEGMENT_TIP)
        return false;
    bool exists = false;
    FOR_EACH (const Hand, hand, hands->items, hands->count) {
        if (meant.side && hand->side != meant.side)
            continue;
        HandFinger finger = hand->fingers[meant.digit];
        exists |= finger.count > 0;
        for (int joint = finger.first; joint < finger.first + finger.count; joint++)
            if (moved[hand->joints[joint].node])
                return false;
    }
    return exists;
}

void pose_file_fit(const PoseFile *file, const PoseFile *canonical, const Character *character,
                   HandPose *pose)
{
    const Body *body = character->body;
    const NamedRotation **posed = pose_file_match(file, body);
    const NamedRotation **rests = pose_file_match(canonical, body);
    uint8_t *moved = NEW(uint8_t, body->node_count);
    bool *used = NEW(bool, file->bone_count);
    *pose = (HandPose){name_of_pose(file->path), .skipped_count = file->bone_count};
    for (size_t node = 0; node < body->node_count; node++) {
        /* A helper that hangs from its limb here gets its turn from that limb. */
        moved[node] =
            posed[node] && (character->skeleton.parent[node] == body->nodes[node].parent ||
                            character_joint_at(character, (int)node));
        if (!moved[node])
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
            !used[i] && names_unmoved_finger(file->bones[i].name, &character->hands, moved);
    free(posed);
    free(rests);
    free(moved);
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

/* A key cannot come twice, so a name's later bearers are numbered as Godot numbers them. */
static char *pose_bone_name(const Body *body, int node)
{
    const ModelNode *own = &body->nodes[node];
    size_t earlier = 0;
    FOR_EACH (const ModelNode, other, body->nodes, body->node_count)
        earlier += text_equal(other->name, own->name) &&
                   (other->is_joint == own->is_joint ? other < own : other->is_joint);
    return earlier ? text_format("%s_%zu", own->name, earlier + 1) : text_copy(own->name);
}

void harvest_fingers(const Character *character, const Transform *local, HandSide side,
                     const PoseFile *canonical, PoseFile *file)
{
    const Body *body = character->body;
    const NamedRotation **rests = pose_file_match(canonical, body);
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        for (int j = 1; j < hand->joint_count && (!side || hand->side == side); j++) {
            int node = hand->joints[j].node;
            Quat rotation = local[node].rotation, rest = character->skeleton.rest[node].rotation;
            if (rests[node])
                rotation = quat_mul(rests[node]->rotation, quat_mul(quat_inverse(rest), rotation));
            *APPEND(file->bones, file->bone_count) =
                (NamedRotation){pose_bone_name(body, node), rotation};
        }
    }
    free(rests);
    pose_file_sort(file);
}

void hand_pose_add_file(const Body *body, const HandPose *pose, Text *text)
{
    PoseFile file = {0};
    for (size_t i = 0; i < pose->bone_count; i++)
        *APPEND(file.bones, file.bone_count) =
            (NamedRotation){pose_bone_name(body, pose->bones[i].node), pose->bones[i].rotation};
    pose_file_sort(&file);
    pose_file_add_text(&file, text);
    pose_file_free(&file);
}
