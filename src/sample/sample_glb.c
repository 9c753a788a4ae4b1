/* Packs the sample as a GLB. Joint number j is node j, and the mesh is the node after them. */
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/write.h"
#include "sample/sample.h"

static Quat local_rotation(const SampleBody *body, int j)
{
    const SampleJoint *joint = &body->joints[j];
    if (joint->parent < 0)
        return joint->rotation;
    /* Rounding can leave a component just over 1, which glTF forbids. */
    Quat parent = body->joints[joint->parent].rotation;
    return quat_normalise(quat_mul(quat_inverse(parent), joint->rotation));
}

static Vec3 local_translation(const SampleBody *body, int j)
{
    const SampleJoint *joint = &body->joints[j];
    if (joint->parent < 0)
        return joint->position;
    const SampleJoint *parent = &body->joints[joint->parent];
    return quat_rotate(quat_inverse(parent->rotation), vec3_sub(joint->position, parent->position));
}

static void add_nodes(GltfWriter *writer, const SampleBody *body)
{
    for (int j = 0; j < body->joint_count; j++) {
        cJSON *node = gltf_writer_append(writer, "nodes", NULL);
        Vec3 t = local_translation(body, j);
        Quat q = local_rotation(body, j);
        json_add_string(node, "name", body->joints[j].name);
        json_add_numbers(node, "translation", (double[]){t.x, t.y, t.z}, 3);
        json_add_numbers(node, "rotation", (double[]){q.x, q.y, q.z, q.w}, 4);
        double children[SAMPLE_MAX_JOINTS];
        size_t count = 0;
        for (int child = j + 1; child < body->joint_count; child++)
            if (body->joints[child].parent == j)
                children[count++] = child;
        if (count)
            json_add_numbers(node, "children", children, count);
    }
    cJSON *node = gltf_writer_append(writer, "nodes", NULL);
    json_add_string(node, "name", "arms");
    cJSON_AddNumberToObject(node, "mesh", 0);
    cJSON_AddNumberToObject(node, "skin", 0);
    json_add_numbers(gltf_writer_append(writer, "scenes", NULL), "nodes",
                     (double[]){0, body->joint_count}, 2);
    cJSON_AddNumberToObject(writer->json, "scene", 0);
}

static void add_array(GltfWriter *writer, cJSON *object, const char *key, WriteArray array)
{
    cJSON_AddNumberToObject(object, key, gltf_writer_add_accessor(writer, &array));
}

static void add_skin(GltfWriter *writer, const SampleBody *body)
{
    float matrices[SAMPLE_MAX_JOINTS][4][4];
    double nodes[SAMPLE_MAX_JOINTS];
    for (int j = 0; j < body->joint_count; j++) {
        const SampleJoint *joint = &body->joints[j];
        Affine rest = affine_from_parts(joint->position, joint->rotation, vec3(1, 1, 1));
        Affine inverse = affine_inverse(&rest);
        Vec3 columns[] = {inverse.x, inverse.y, inverse.z, inverse.origin};
        for (int c = 0; c < 4; c++)
            memcpy(matrices[j][c], (float[]){columns[c].x, columns[c].y, columns[c].z, c == 3},
                   sizeof matrices[j][c]);
        nodes[j] = j;
    }
    cJSON *skin = gltf_writer_append(writer, "skins", NULL);
    json_add_numbers(skin, "joints", nodes, body->joint_count);
    add_array(writer, skin, "inverseBindMatrices",
              (WriteArray){matrices, body->joint_count, 16, WRITE_F32});
}

static void add_mesh(GltfWriter *writer, const SampleBody *body)
{
    cJSON *material = gltf_writer_append(writer, "materials", NULL);
    cJSON *finish = cJSON_AddObjectToObject(material, "pbrMetallicRoughness");
    json_add_string(material, "name", "clay");
    json_add_numbers(finish, "baseColorFactor", (double[]){0.6, 0.5, 0.42, 1}, 4);
    cJSON_AddNumberToObject(finish, "metallicFactor", 0);

    cJSON *mesh = gltf_writer_append(writer, "meshes", NULL);
    json_add_string(mesh, "name", "arms");
    cJSON *primitive = json_append_object(cJSON_AddArrayToObject(mesh, "primitives"));
    cJSON *attributes = cJSON_AddObjectToObject(primitive, "attributes");
    size_t count = body->vertex_count;
    add_array(writer, attributes, "POSITION",
              (WriteArray){body->positions, count, 3, WRITE_F32, WRITE_VERTICES, .bounded = true});
    add_array(writer, attributes, "NORMAL",
              (WriteArray){body->normals, count, 3, WRITE_F32, WRITE_VERTICES});
    add_array(writer, attributes, "JOINTS_0",
              (WriteArray){body->bones, count, 4, WRITE_U8, WRITE_VERTICES});
    add_array(writer, attributes, "WEIGHTS_0",
              (WriteArray){body->weights, count, 4, WRITE_F32, WRITE_VERTICES});
    add_array(writer, primitive, "indices",
              (WriteArray){body->triangles, 3 * body->triangle_count, 1, WRITE_U32, WRITE_INDICES});
    cJSON_AddNumberToObject(primitive, "material", 0);
}

enum { KEYS = 5 };

typedef struct Clip {
    const char *name;
    bool waves;
    float time_s[KEYS];
    double amount[KEYS]; /* of each joint's full turn */
} Clip;

static const Clip clips[] = {
    {"Grab", false, {0, 0.25F, 0.5F, 0.75F, 1}, {0, 0.6, 1, 0.6, 0}},
    {"Wave", true, {0, 0.25F, 0.5F, 0.75F, 1}, {0, 1, 0, -1, 0}},
};

static void add_clip(GltfWriter *writer, const SampleBody *body, const Clip *clip)
{
    cJSON *animation = gltf_writer_append(writer, "animations", NULL);
    json_add_string(animation, "name", clip->name);
    cJSON *samplers = cJSON_AddArrayToObject(animation, "samplers");
    cJSON *channels = cJSON_AddArrayToObject(animation, "channels");
    int times = gltf_writer_add_accessor(
        writer, &(WriteArray){clip->time_s, KEYS, 1, WRITE_F32, .bounded = true});
    for (int j = 0, track = 0; j < body->joint_count; j++) {
        Quat turn = clip->waves ? body->joints[j].wave : body->joints[j].grab;
        if (quat_angle_rad(turn) == 0)
            continue;
        float keys[KEYS][4];
        for (int k = 0; k < KEYS; k++) {
            Quat q = quat_mul(local_rotation(body, j),
                              quat_slerp(quat_identity(), turn, clip->amount[k]));
            memcpy(keys[k], (float[]){q.x, q.y, q.z, q.w}, sizeof keys[k]);
        }
        cJSON *sampler = json_append_object(samplers);
        cJSON_AddNumberToObject(sampler, "input", times);
        add_array(writer, sampler, "output", (WriteArray){keys, KEYS, 4, WRITE_F32});
        cJSON *channel = json_append_object(channels);
        cJSON_AddNumberToObject(channel, "sampler", track++);
        cJSON *target = cJSON_AddObjectToObject(channel, "target");
        cJSON_AddNumberToObject(target, "node", j);
        json_add_string(target, "path", "rotation");
    }
}

bool sample_body_glb(const SampleBody *body, Text *glb, Error *error)
{
    GltfWriter writer = gltf_writer_new();
    add_nodes(&writer, body);
    add_skin(&writer, body);
    for (size_t i = 0; i < COUNT_OF(clips); i++)
        add_clip(&writer, body, &clips[i]);
    add_mesh(&writer, body);
    bool packed = gltf_writer_pack(&writer, glb, error);
    gltf_writer_free(&writer);
    return packed;
}
