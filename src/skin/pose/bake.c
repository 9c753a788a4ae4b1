#include "skin/pose/bake.h"

#include "base/memory.h"

/* `own` is in the space of `above`, whose scale is even. */
static Transform out_of_chain(const Transform *above, const Transform *own)
{
    Affine frame = transform_to_affine(above);
    return (Transform){affine_point(&frame, vec3_scale(own->translation, 1 / CM_PER_M)),
                       quat_normalise(quat_mul(above->rotation, own->rotation)),
                       vec3_scale(own->scale, above->scale.x)};
}

bool bake_pose(const Character *character, const HandPose *pose, GltfWriter *writer, Error *error)
{
    const Body *body = character->body;
    const Skeleton *skeleton = &character->skeleton;
    Transform *local = memory_copy(skeleton->rest, skeleton->count, sizeof(Transform));
    Transform *in_file = NEW(Transform, skeleton->count);
    bool *changed = NEW(bool, skeleton->count), ok = true;
    hand_pose_apply(pose, local);
    for (size_t i = 0; i < pose->bone_count; i++)
        changed[pose->bones[i].node] = true;
    for (size_t i = 0; ok && i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        bool is_chained = parent != body->nodes[node].parent;
        changed[node] |= is_chained && changed[parent];
        in_file[node] = body->gltf->nodes[node].local;
        if (!changed[node])
            continue;
        if (is_chained)
            in_file[node] = out_of_chain(&in_file[parent], &local[node]);
        else
            in_file[node].rotation = local[node].rotation;
        gltf_rewrite_transform(writer, (size_t)node, &in_file[node]);
        ok = !body->gltf->nodes[node].sheared ||
             error_set(error,
                       "%s: %s: its matrix has shear, which a rotation cannot keep; apply the "
                       "bone's scale and export again",
                       body->path, body->nodes[node].name);
    }
    free(local);
    free(in_file);
    free(changed);
    return ok;
}

bool bake_glb(const Character *character, const HandPose *pose, Text *glb, Error *error)
{
    GltfWriter writer = gltf_rewrite_begin(character->body->gltf);
    bool ok = bake_pose(character, pose, &writer, error) && gltf_rewrite_pack(&writer, glb, error);
    gltf_writer_free(&writer);
    return ok;
}
