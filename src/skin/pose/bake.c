#include "skin/pose/bake.h"

#include "base/memory.h"
#include "formats/formats.h"

bool bake_pose(const Character *character, const HandPose *pose, const char *path, Text *file,
               Error *error)
{
    const Body *body = character->body;
    const Skeleton *skeleton = &character->skeleton;
    Transform *local = memory_copy(skeleton->rest, skeleton->count, sizeof(Transform));
    Transform *local_m = memory_copy(body->model->local_m, skeleton->count, sizeof(Transform));
    Affine *world = NEW(Affine, skeleton->count), unmoved = affine_identity();
    bool *changed = NEW(bool, skeleton->count), ok = true;
    hand_pose_apply(pose, local);
    skeleton_world(skeleton, local, world);
    for (size_t i = 0; i < pose->bone_count; i++)
        changed[pose->bones[i].node] = true;
    bool *moved = memory_copy(changed, skeleton->count, sizeof(bool));
    skeleton_mark_below(skeleton, moved);
    for (size_t node = 0; ok && node < skeleton->count; node++) {
        int stored = body->nodes[node].parent;
        bool is_chained = skeleton->parent[node] != stored;
        changed[node] |= is_chained && (moved[node] || (stored != NO_NODE && moved[stored]));
        if (!changed[node])
            continue;
        if (is_chained) {
            local_m[node] =
                skeleton_local(&world[node], stored == NO_NODE ? &unmoved : &world[stored]);
            local_m[node].translation = vec3_scale(local_m[node].translation, 1 / CM_PER_M);
        } else {
            local_m[node].rotation = local[node].rotation;
        }
        ok = !body->nodes[node].sheared ||
             error_set(error,
                       "%s: %s: its matrix has shear, which a rotation cannot keep; apply the "
                       "bone's scale and export again",
                       body->path, body->nodes[node].name);
    }
    ModelEdit edit = {body->model, .is_posed = changed, .local_m = local_m};
    ok = ok && model_write(&edit, path, file, error);
    free(local);
    free(local_m);
    free(world);
    free(changed);
    free(moved);
    return ok;
}
