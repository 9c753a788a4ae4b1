#include "skin/pose/bake.h"

#include "base/memory.h"
#include "formats/formats.h"

/* `own` is in the space of `above`, whose scale is even. */
static Transform out_of_chain(const Transform *above, const Transform *own)
{
    Affine frame = transform_to_affine(above);
    return (Transform){affine_point(&frame, vec3_scale(own->translation, 1 / CM_PER_M)),
                       quat_normalise(quat_mul(above->rotation, own->rotation)),
                       vec3_scale(own->scale, above->scale.x)};
}

bool bake_pose(const Character *character, const HandPose *pose, const char *path, Text *file,
               Error *error)
{
    const Body *body = character->body;
    const Skeleton *skeleton = &character->skeleton;
    Transform *local = memory_copy(skeleton->rest, skeleton->count, sizeof(Transform));
    Transform *local_m = NEW(Transform, skeleton->count);
    bool *changed = NEW(bool, skeleton->count), ok = true;
    hand_pose_apply(pose, local);
    for (size_t i = 0; i < pose->bone_count; i++)
        changed[pose->bones[i].node] = true;
    for (size_t i = 0; ok && i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        bool is_chained = parent != body->nodes[node].parent;
        changed[node] |= is_chained && changed[parent];
        local_m[node] = body->model->local_m[node];
        if (!changed[node])
            continue;
        if (is_chained)
            local_m[node] = out_of_chain(&local_m[parent], &local[node]);
        else
            local_m[node].rotation = local[node].rotation;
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
    free(changed);
    return ok;
}
