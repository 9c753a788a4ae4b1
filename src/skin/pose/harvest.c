#include "skin/pose/harvest.h"

#include "base/memory.h"

char *pose_bone_name(const Body *body, int node)
{
    const ModelNode *own = &body->nodes[node];
    size_t earlier = 0;
    for (const ModelNode *other = body->nodes; other < body->nodes + body->node_count; other++)
        earlier += text_equal(other->name, own->name) &&
                   (other->is_joint == own->is_joint ? other < own : other->is_joint);
    return earlier ? text_format("%s_%zu", own->name, earlier + 1) : text_copy(own->name);
}

void harvest_fingers(const Character *character, const Transform *local, HandSide side,
                     const PoseFile *canonical, PoseFile *file)
{
    const Body *body = character->body;
    const NamedRotation **rests = pose_file_match(canonical ? canonical : &(PoseFile){0}, body);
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

char *pose_file_text(const PoseFile *file)
{
    Text text = {0};
    text_addf(&text, "{\"version\": %d, \"bones\": {", POSE_FORMAT_VERSION);
    for (size_t i = 0; i < file->bone_count; i++) {
        cJSON *name = cJSON_CreateString(file->bones[i].name);
        Quat q = file->bones[i].rotation;
        text_add(&text, i ? ",\n  " : "\n  ");
        json_add_text(&text, name, JSON_COMPACT);
        text_addf(&text, ": [%s, %s, %s, %s]", number_exact(q.x).text, number_exact(q.y).text,
                  number_exact(q.z).text, number_exact(q.w).text);
        cJSON_Delete(name);
    }
    text_add(&text, "\n}}\n");
    return text_take(&text);
}
