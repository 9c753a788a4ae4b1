/* A new model as a GLB. The order of the keys is part of the file, whose hash stored runs hold. */
#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/write.h"

static void add_array(GltfWriter *writer, cJSON *object, const char *key, WriteArray array)
{
    if (array.data)
        cJSON_AddNumberToObject(object, key, gltf_writer_add_accessor(writer, &array));
}

static cJSON *add_named(GltfWriter *writer, const char *list, const char *name)
{
    cJSON *object = gltf_writer_append(writer, list, NULL);
    if (name)
        json_add_string(object, "name", name);
    return object;
}

static void add_nodes(GltfWriter *writer, const NewModel *model)
{
    double *children = NEW(double, model->joint_count);
    for (size_t j = 0; j < model->joint_count; j++) {
        cJSON *node = add_named(writer, "nodes", model->joints[j].name);
        Vec3 t = model->joints[j].local_m.translation;
        Quat q = model->joints[j].local_m.rotation;
        json_add_numbers(node, "translation", (double[]){t.x, t.y, t.z}, 3);
        json_add_numbers(node, "rotation", (double[]){q.x, q.y, q.z, q.w}, 4);
        size_t count = 0;
        for (size_t child = j + 1; child < model->joint_count; child++)
            if (model->joints[child].parent == (int)j)
                children[count++] = child;
        if (count)
            json_add_numbers(node, "children", children, count);
    }
    free(children);
    cJSON *node = add_named(writer, "nodes", model->name);
    cJSON_AddNumberToObject(node, "mesh", 0);
    if (model->joint_count)
        cJSON_AddNumberToObject(node, "skin", 0);
    json_add_numbers(add_named(writer, "scenes", NULL), "nodes", (double[]){0, model->joint_count},
                     model->joint_count ? 2 : 1);
    cJSON_AddNumberToObject(writer->json, "scene", 0);
}

static void add_skin(GltfWriter *writer, const NewModel *model)
{
    float(*matrices)[4][4] = memory_new(model->joint_count, sizeof *matrices);
    cJSON *skin = add_named(writer, "skins", NULL),
          *joints = cJSON_AddArrayToObject(skin, "joints");
    for (size_t j = 0; j < model->joint_count; j++) {
        const Affine *inverse = &model->joints[j].inverse_bind_m;
        Vec3 columns[] = {inverse->x, inverse->y, inverse->z, inverse->origin};
        for (int c = 0; c < 4; c++)
            memcpy(matrices[j][c], (float[]){columns[c].x, columns[c].y, columns[c].z, c == 3},
                   sizeof matrices[j][c]);
        cJSON_AddItemToArray(joints, cJSON_CreateNumber(j));
    }
    add_array(writer, skin, "inverseBindMatrices",
              (WriteArray){matrices, model->joint_count, 16, GLTF_F32});
    free(matrices);
}

static void add_clip(GltfWriter *writer, const NewClip *clip, size_t joint_count)
{
    cJSON *animation = add_named(writer, "animations", clip->name);
    cJSON *samplers = cJSON_AddArrayToObject(animation, "samplers");
    cJSON *channels = cJSON_AddArrayToObject(animation, "channels");
    size_t keys = clip->key_count;
    int times = gltf_writer_add_accessor(
        writer, &(WriteArray){clip->times_s, keys, 1, GLTF_F32, .bounded = true});
    for (size_t j = 0, track = 0; j < joint_count; j++) {
        if (!clip->is_turned[j])
            continue;
        cJSON *sampler = json_append_object(samplers), *channel = json_append_object(channels);
        cJSON_AddNumberToObject(sampler, "input", times);
        add_array(writer, sampler, "output",
                  (WriteArray){clip->rotations + j * keys, keys, 4, GLTF_F32});
        cJSON_AddNumberToObject(channel, "sampler", track++);
        cJSON *target = cJSON_AddObjectToObject(channel, "target");
        cJSON_AddNumberToObject(target, "node", j);
        json_add_string(target, "path", "rotation");
    }
}

/* The default material is a metal, which would darken the colours. */
static void add_material(GltfWriter *writer, const NewModel *model)
{
    cJSON *material = add_named(writer, "materials", NULL);
    if (model->colours)
        cJSON_AddTrueToObject(material, "doubleSided");
    cJSON *finish = cJSON_AddObjectToObject(material, "pbrMetallicRoughness");
    if (!model->colours) {
        json_add_string(material, "name", "clay");
        json_add_numbers(finish, "baseColorFactor", (double[]){0.6, 0.5, 0.42, 1}, 4);
    }
    cJSON_AddNumberToObject(finish, "metallicFactor", 0);
}

static void add_mesh(GltfWriter *writer, const NewModel *model)
{
    cJSON *mesh = add_named(writer, "meshes", model->name);
    cJSON *primitive = json_append_object(cJSON_AddArrayToObject(mesh, "primitives"));
    cJSON *attributes = cJSON_AddObjectToObject(primitive, "attributes");
    size_t count = model->vertex_count;
    add_array(
        writer, attributes, "POSITION",
        (WriteArray){model->positions_m, count, 3, GLTF_F32, WRITE_VERTICES, .bounded = true});
    add_array(writer, attributes, "NORMAL",
              (WriteArray){model->normals, count, 3, GLTF_F32, WRITE_VERTICES});
    add_array(writer, attributes, "COLOR_0",
              (WriteArray){model->colours, count, 4, GLTF_U16, WRITE_VERTICES, .normalised = true});
    add_array(writer, attributes, "JOINTS_0",
              (WriteArray){model->vertex_joints, count, 4, GLTF_U8, WRITE_VERTICES});
    add_array(writer, attributes, "WEIGHTS_0",
              (WriteArray){model->weights, count, 4, GLTF_F32, WRITE_VERTICES});
    /* An unskinned model is evidence, which is stored with its run, so its size matters. */
    size_t corners = 3 * model->triangle_count;
    uint16_t *shorts = !model->joint_count && count < UINT16_MAX ? NEW(uint16_t, corners) : NULL;
    for (size_t i = 0; shorts && i < corners; i++)
        shorts[i] = (uint16_t)model->corners[i];
    add_array(writer, primitive, "indices",
              shorts ? (WriteArray){shorts, corners, 1, GLTF_U16, WRITE_INDICES}
                     : (WriteArray){model->corners, corners, 1, GLTF_U32, WRITE_INDICES});
    free(shorts);
    cJSON_AddNumberToObject(primitive, "material", 0);
}

bool gltf_build(const NewModel *model, Text *glb, Error *error)
{
    assert(model->triangle_count > 0 && !model->joint_count == !model->weights);
    GltfWriter writer = gltf_writer_new();
    if (model->joint_count) {
        add_nodes(&writer, model);
        add_skin(&writer, model);
        for (size_t i = 0; i < model->clip_count; i++)
            add_clip(&writer, &model->clips[i], model->joint_count);
        add_material(&writer, model);
        add_mesh(&writer, model);
    } else {
        add_mesh(&writer, model);
        add_material(&writer, model);
        add_nodes(&writer, model);
    }
    bool packed = gltf_writer_pack(&writer, glb, error);
    gltf_writer_free(&writer);
    return packed;
}
