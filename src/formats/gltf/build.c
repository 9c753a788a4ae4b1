/* A new model as a GLB. The order of the keys is part of the file, whose hash stored runs hold. */
#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/write.h"

static cJSON *item_of(const GltfWriter *writer, const char *list, size_t index)
{
    return cJSON_GetArrayItem(json_get(writer->json, list), (int)index);
}

/* The most that a quantised coordinate can be: 14 bits, as gltfpack writes by default. */
enum { GRID_STEPS = (1 << 14) - 1 };

/* From a quantised mesh's integers to metres. */
static Affine grid_of(const NewModel *model, const NewMesh *mesh)
{
    double low[3], extent = 0;
    for (int axis = 0; axis < 3; axis++) {
        double high = -INFINITY;
        low[axis] = INFINITY;
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            low[axis] = fmin(low[axis], model->positions_m[mesh->first_vertex + v][axis]);
            high = fmax(high, model->positions_m[mesh->first_vertex + v][axis]);
        }
        extent = fmax(extent, high - low[axis]);
    }
    double step = extent / GRID_STEPS;
    return affine_from_parts(vec3_from(low), quat_identity(), vec3(step, step, step));
}

/* Gives the root's node. */
static int add_skeleton(GltfWriter *writer, const NewModel *model)
{
    int root = cJSON_GetArraySize(json_get(writer->json, "nodes"));
    for (size_t j = 0; j < model->joint_count; j++) {
        cJSON *node = gltf_writer_add_named(writer, "nodes", model->joints[j].name);
        Vec3 t = model->joints[j].local_m.translation;
        Quat q = model->joints[j].local_m.rotation;
        json_add_numbers(node, "translation", (double[]){t.x, t.y, t.z}, 3);
        json_add_numbers(node, "rotation", (double[]){q.x, q.y, q.z, q.w}, 4);
        if (j > 0)
            gltf_append_number(item_of(writer, "nodes", root + model->joints[j].parent), "children",
                               root + j);
    }
    return root;
}

/* A skinned mesh ignores its node's transform, so a quantised one has its grid in the binds. */
static int add_skin(GltfWriter *writer, const NewModel *model, int root, const Affine *grid)
{
    int index;
    Affine *inverses = NEW(Affine, model->joint_count);
    cJSON *skin = gltf_writer_append(writer, "skins", &index);
    for (size_t j = 0; j < model->joint_count; j++) {
        Affine inverse = model->joints[j].inverse_bind_m;
        if (grid)
            inverse = affine_mul(&inverse, grid);
        inverses[j] = inverse;
        gltf_append_number(skin, "joints", root + j);
    }
    gltf_writer_add_binds(writer, skin, inverses, model->joint_count);
    free(inverses);
    return index;
}

static void hang_from_joint(GltfWriter *writer, const NewModel *model, int joint, size_t node)
{
    double matrix[16];
    gltf_put_matrix(matrix, &model->joints[joint].inverse_bind_m);
    json_add_numbers(item_of(writer, "nodes", node), "matrix", matrix, 16);
    gltf_append_number(item_of(writer, "nodes", joint), "children", node);
}

static void add_lower_lod(GltfWriter *writer, size_t main_node, size_t node)
{
    cJSON *main = item_of(writer, "nodes", main_node);
    if (!json_get(main, "extensions"))
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(main, "extensions"), "MSFT_lod");
    gltf_append_number(json_get(json_get(main, "extensions"), "MSFT_lod"), "ids", node);
    gltf_writer_use_extension(writer, "extensionsUsed", "MSFT_lod");
}

/* The skeleton, a node for each mesh, and the scenes and skins that hold them. */
static void add_nodes(GltfWriter *writer, const NewModel *model)
{
    add_skeleton(writer, model);
    for (size_t m = 0; m < model->mesh_count; m++)
        cJSON_AddNumberToObject(gltf_writer_add_named(writer, "nodes", model->meshes[m].name),
                                "mesh", m);
    cJSON *scene = gltf_writer_add_named(writer, "scenes", NULL);
    cJSON_AddNumberToObject(writer->json, "scene", 0);
    gltf_append_number(scene, "nodes", 0);
    int shared_skin = -1;
    for (size_t m = 0; model->joint_count && m < model->mesh_count; m++) {
        const NewMesh *mesh = &model->meshes[m];
        size_t node = model->joint_count + m;
        int skin;
        if (mesh->kind == NEW_MESH_RIGID) {
            hang_from_joint(writer, model, mesh->parent, node);
            continue;
        }
        if (mesh->kind == NEW_MESH_OTHER_SCENE) {
            int root = add_skeleton(writer, model);
            json_add_numbers(gltf_writer_add_named(writer, "scenes", NULL), "nodes",
                             (double[]){root, node}, 2);
            skin = add_skin(writer, model, root, NULL);
        } else if (mesh->kind == NEW_MESH_QUANTISED) {
            Affine grid = grid_of(model, mesh);
            skin = add_skin(writer, model, 0, &grid);
        } else {
            skin = shared_skin = shared_skin < 0 ? add_skin(writer, model, 0, NULL) : shared_skin;
        }
        cJSON_AddNumberToObject(item_of(writer, "nodes", node), "skin", skin);
        if (mesh->kind == NEW_MESH_LOWER_LOD)
            add_lower_lod(writer, model->joint_count, node);
        else if (mesh->kind != NEW_MESH_OTHER_SCENE)
            gltf_append_number(scene, "nodes", node);
    }
}

static void add_clip(GltfWriter *writer, const NewClip *clip, size_t joint_count)
{
    cJSON *animation = gltf_writer_add_named(writer, "animations", clip->name);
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
        gltf_writer_add_array(writer, sampler, "output",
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
    cJSON *material = gltf_writer_add_named(writer, "materials", NULL);
    if (model->colours)
        cJSON_AddTrueToObject(material, "doubleSided");
    cJSON *finish = cJSON_AddObjectToObject(material, "pbrMetallicRoughness");
    if (!model->colours) {
        json_add_string(material, "name", "clay");
        json_add_numbers(finish, "baseColorFactor", (double[]){0.6, 0.5, 0.42, 1}, 4);
    }
    cJSON_AddNumberToObject(finish, "metallicFactor", 0);
}

static void add_quantised_positions(GltfWriter *writer, cJSON *attributes, const NewModel *model,
                                    const NewMesh *mesh)
{
    Affine grid = grid_of(model, mesh), to_grid = affine_inverse(&grid);
    uint16_t(*steps)[4] = memory_new(mesh->vertex_count, sizeof *steps); /* padded, as glTF asks */
    double high[3] = {0};
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        const float *xyz = model->positions_m[mesh->first_vertex + v];
        Vec3 p = affine_point(&to_grid, vec3(xyz[0], xyz[1], xyz[2]));
        memcpy(steps[v], (uint16_t[]){lround(p.x), lround(p.y), lround(p.z)}, sizeof(uint16_t[3]));
        for (int axis = 0; axis < 3; axis++)
            high[axis] = fmax(high[axis], steps[v][axis]);
    }
    int index, view = gltf_writer_add_view(writer, steps, mesh->vertex_count * sizeof *steps,
                                           WRITE_VERTICES);
    cJSON_AddNumberToObject(item_of(writer, "bufferViews", view), "byteStride", sizeof *steps);
    cJSON *accessor = gltf_writer_append(writer, "accessors", &index);
    cJSON_AddNumberToObject(accessor, "bufferView", view);
    cJSON_AddNumberToObject(accessor, "componentType", GLTF_U16);
    cJSON_AddNumberToObject(accessor, "count", mesh->vertex_count);
    json_add_string(accessor, "type", "VEC3");
    json_add_numbers(accessor, "min", (double[3]){0}, 3);
    json_add_numbers(accessor, "max", high, 3);
    cJSON_AddNumberToObject(attributes, "POSITION", index);
    gltf_writer_use_extension(writer, "extensionsUsed", "KHR_mesh_quantization");
    gltf_writer_use_extension(writer, "extensionsRequired", "KHR_mesh_quantization");
    free(steps);
}

/* `array` has an element for each of the model's vertices. */
static void add_attribute(GltfWriter *writer, cJSON *attributes, const char *key,
                          const NewMesh *mesh, WriteArray array)
{
    if (!array.data)
        return;
    array.data = (const char *)array.data +
                 mesh->first_vertex * array.width * gltf_component_bytes(array.component);
    array.count = mesh->vertex_count;
    array.target = WRITE_VERTICES;
    gltf_writer_add_array(writer, attributes, key, array);
}

static void add_indices(GltfWriter *writer, cJSON *primitive, const NewModel *model,
                        const NewMesh *mesh)
{
    /* An unskinned model is evidence, which is stored with its run, so its size matters. */
    bool is_short = !model->joint_count && mesh->vertex_count < UINT16_MAX;
    size_t count = 3 * mesh->triangle_count;
    WriteArray array = {NULL, count, 1, is_short ? GLTF_U16 : GLTF_U32, WRITE_INDICES};
    void *indices = memory_new(count, gltf_component_bytes(array.component));
    for (size_t i = 0; i < count; i++) {
        uint32_t index = model->corners[3 * mesh->first_triangle + i] - mesh->first_vertex;
        if (is_short)
            ((uint16_t *)indices)[i] = (uint16_t)index;
        else
            ((uint32_t *)indices)[i] = index;
    }
    array.data = indices;
    gltf_writer_add_array(writer, primitive, "indices", array);
    free(indices);
}

static void add_mesh(GltfWriter *writer, const NewModel *model, const NewMesh *mesh)
{
    cJSON *primitives =
        cJSON_AddArrayToObject(gltf_writer_add_named(writer, "meshes", mesh->name), "primitives");
    cJSON *primitive = json_append_object(primitives);
    cJSON *attributes = cJSON_AddObjectToObject(primitive, "attributes");
    if (mesh->kind == NEW_MESH_QUANTISED)
        add_quantised_positions(writer, attributes, model, mesh);
    else
        add_attribute(writer, attributes, "POSITION", mesh,
                      (WriteArray){model->positions_m, .width = 3, GLTF_F32, .bounded = true});
    add_attribute(writer, attributes, "NORMAL", mesh,
                  (WriteArray){model->normals, .width = 3, GLTF_F32});
    add_attribute(writer, attributes, "COLOR_0", mesh,
                  (WriteArray){model->colours, .width = 4, GLTF_U16, .normalised = true});
    if (mesh->kind != NEW_MESH_RIGID) {
        add_attribute(writer, attributes, "JOINTS_0", mesh,
                      (WriteArray){model->vertex_joints, .width = 4, GLTF_U8});
        add_attribute(writer, attributes, "WEIGHTS_0", mesh,
                      (WriteArray){model->weights, .width = 4, GLTF_F32});
    }
    add_indices(writer, primitive, model, mesh);
    cJSON_AddNumberToObject(primitive, "material", 0);
}

bool gltf_build(const NewModel *given, Text *glb, Error *error)
{
    assert(given->triangle_count > 0 && !given->joint_count == !given->weights);
    assert(given->joint_count || !given->mesh_count);
    NewModel model = *given;
    NewMesh whole = {model.name, .vertex_count = model.vertex_count,
                     .triangle_count = model.triangle_count};
    if (!model.mesh_count) {
        model.meshes = &whole;
        model.mesh_count = 1;
    }
    GltfWriter writer = gltf_writer_new();
    if (model.joint_count) {
        add_nodes(&writer, &model);
        for (size_t i = 0; i < model.clip_count; i++)
            add_clip(&writer, &model.clips[i], model.joint_count);
        add_material(&writer, &model);
        for (size_t m = 0; m < model.mesh_count; m++)
            add_mesh(&writer, &model, &model.meshes[m]);
    } else {
        add_mesh(&writer, &model, &whole);
        add_material(&writer, &model);
        add_nodes(&writer, &model);
    }
    bool packed = gltf_writer_pack(&writer, glb, error);
    gltf_writer_free(&writer);
    return packed;
}
