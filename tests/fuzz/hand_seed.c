/* The seed models. Each joint carries two vertices, and all of them form one band of triangles. */
#include <meshoptimizer.h>
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/uri.h"
#include "formats/gltf/write.h"
#include "tests/fuzz/draco_seed.h"
#include "tests/fuzz/fuzz.h"

enum { JOINTS = 8, VERTICES = 2 * JOINTS, CORNERS = 3 * (VERTICES - 2) };
/* The accessors, each with the buffer view of the same number. */
enum { POSITIONS, BONES, WEIGHTS, INDICES, BINDS, TIMES, TURNS };

static const struct {
    const char *name;
    int parent;
    double at_m[3];
} joints[JOINTS] = {
    {"lowerarm_l", -1, {0, 0, 0}},          {"hand_l", 0, {0.25, 0, 0}},
    {"thumb_01_l", 1, {0.28, -0.01, 0.03}}, {"thumb_02_l", 2, {0.31, -0.02, 0.06}},
    {"index_01_l", 1, {0.35, 0, 0.02}},     {"index_02_l", 4, {0.39, 0, 0.02}},
    {"middle_01_l", 1, {0.35, 0, 0}},       {"middle_02_l", 6, {0.4, 0, 0}},
};

typedef struct SeedMesh {
    float positions[VERTICES][3], weights[VERTICES][4], binds[JOINTS][16];
    uint8_t bones[VERTICES][4];
    uint32_t indices[CORNERS];
} SeedMesh;

static SeedMesh make_mesh(void)
{
    SeedMesh mesh = {0};
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        int joint = vertex / 2;
        float *bind = mesh.binds[joint];
        bind[0] = bind[5] = bind[10] = bind[15] = 1;
        for (int axis = 0; axis < 3; axis++) {
            bind[12 + axis] = (float)-joints[joint].at_m[axis];
            mesh.positions[vertex][axis] = (vertex % 2 ? 0.008F : -0.008F) - bind[12 + axis];
        }
        mesh.bones[vertex][0] = joint;
        mesh.bones[vertex][1] = joint ? joints[joint].parent : 1;
        memcpy(mesh.weights[vertex], (float[]){0.75F, 0.25F}, 2 * sizeof(float));
    }
    for (int corner = 0; corner < CORNERS; corner++) {
        int triangle = corner / 3, place = corner % 3;
        mesh.indices[corner] = triangle + (triangle % 2 && place ? 3 - place : place);
    }
    return mesh;
}

/* Moves the keys of `text` into `object`, in place of any that it has. */
static void merge(cJSON *object, const char *text)
{
    cJSON *more = seed_json(text);
    while (more->child) {
        cJSON *item = cJSON_DetachItemViaPointer(more, more->child);
        cJSON_DeleteItemFromObjectCaseSensitive(object, item->string);
        cJSON_AddItemToObject(object, item->string, item);
    }
    cJSON_Delete(more);
}

static cJSON *item_of(const cJSON *object, const char *key, int index)
{
    return cJSON_GetArrayItem(json_get(object, key), index);
}

static cJSON *the_primitive(const GltfWriter *writer)
{
    return item_of(item_of(writer->json, "meshes", 0), "primitives", 0);
}

static void add_nodes(GltfWriter *writer)
{
    for (int joint = 0; joint < JOINTS; joint++) {
        cJSON *node = gltf_writer_append(writer, "nodes", NULL);
        int parent = joints[joint].parent;
        double offset_m[3];
        for (int axis = 0; axis < 3; axis++)
            offset_m[axis] =
                round(100 * (joints[joint].at_m[axis] - joints[joint ? parent : 0].at_m[axis])) /
                100;
        json_add_string(node, "name", joints[joint].name);
        json_add_numbers(node, "translation", offset_m, 3);
        cJSON_AddArrayToObject(node, "children");
        if (joint)
            cJSON_AddItemToArray(json_get(item_of(writer->json, "nodes", parent), "children"),
                                 cJSON_CreateNumber(joint));
    }
    merge(gltf_writer_append(writer, "nodes", NULL), "{'mesh':0,'skin':0}");
}

static void add_plain(GltfWriter *writer, const SeedMesh *mesh)
{
    static const float times[] = {0, 0.5F, 1};
    static const float turns[][4] = {{0, 0, 0, 1}, {0, 0, -0.6F, 0.8F}, {0, 0, 0, 1}};
    const WriteArray arrays[] = {
        [POSITIONS] = {mesh->positions, VERTICES, 3, GLTF_F32},
        [BONES] = {mesh->bones, VERTICES, 4, GLTF_U8},
        [WEIGHTS] = {mesh->weights, VERTICES, 4, GLTF_F32},
        [INDICES] = {mesh->indices, CORNERS, 1, GLTF_U32},
        [BINDS] = {mesh->binds, JOINTS, 16, GLTF_F32},
        [TIMES] = {times, 3, 1, GLTF_F32},
        [TURNS] = {turns, 3, 4, GLTF_F32},
    };
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        gltf_writer_add_accessor(writer, &arrays[i]);
    add_nodes(writer);
    merge(writer->json, "{'skins':[{'joints':[0,1,2,3,4,5,6,7],'inverseBindMatrices':4}],"
                        "'meshes':[{'primitives':[{'indices':3,"
                        "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
                        "'animations':[{'name':'bend','samplers':[{'input':5,'output':6}],"
                        "'channels':[{'sampler':0,'target':{'node':4,'path':'rotation'}}]}]}");
}

static void add_ornaments(GltfWriter *writer)
{
    static const char *const accessors[] = {
        ("{'componentType':5126,'count':16,'type':'VEC3','sparse':{'count':2,"
         "'indices':{'bufferView':3,'componentType':5125},'values':{'bufferView':0}}}"),
        "{'componentType':5121,'normalized':true,'count':16,'type':'VEC4'}",
        "{'bufferView':5,'componentType':5126,'count':1,'type':'SCALAR'}",
        "{'bufferView':0,'byteOffset':12,'componentType':5126,'count':3,'type':'VEC3'}"};
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        merge(gltf_writer_append(writer, "accessors", NULL), accessors[i]);
    merge(item_of(writer->json, "bufferViews", POSITIONS), "{'byteStride':12}");
    merge(item_of(writer->json, "nodes", 0), "{'matrix':[0,1,0,0,-1,0,0,0,0,0,1,0,0,1,0,1]}");
    merge(item_of(writer->json, "nodes", 1), "{'rotation':[0,0,0,1],'scale':[1,1,1]}");
    merge(writer->json,
          "{'extensionsRequired':['KHR_mesh_quantization'],"
          "'meshes':[{'weights':[0.5],'extras':{'targetNames':['flex']},"
          "'primitives':[{'mode':5,'targets':[{'POSITION':7}],"
          "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':1,'WEIGHTS_1':8}},"
          "{'mode':6,'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
          "'animations':[{'samplers':[{'input':9,'output':10,'interpolation':'CUBICSPLINE'},"
          "{'input':5,'output':10,'interpolation':'STEP'},{'input':5,'output':5},"
          "{'input':9,'output':5,'interpolation':'CUBICSPLINE'}],'channels':["
          "{'sampler':3,'target':{'node':8,'path':'weights'}},{'sampler':2,'target':{'path':"
          "'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/nodes/8/weights/0'}}}},"
          "{'sampler':0,'target':{'node':5,'path':'translation'}},{'sampler':1,'target':{'path':"
          "'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/nodes/3/scale'}}}}]}],"
          "'extensions':{'VRMC_vrm':{'humanoid':{'humanBones':{'leftHand':{'node':1},"
          "'leftThumbProximal':{'node':2},'leftIndexProximal':{'node':4},"
          "'leftIndexIntermediate':{'node':5},'leftMiddleProximal':{'node':6}}}},"
          "'VRM':{'humanoid':{'humanBones':[{'bone':'leftHand','node':1}]}}}}");
}

static void pack_view(GltfWriter *writer, int view, const uint8_t *packed, size_t length,
                      const char *layout)
{
    char *text = text_format("{'extensions':{'EXT_meshopt_compression':{'buffer':0,"
                             "'byteOffset':%zu,'byteLength':%zu,%s}}}",
                             writer->bin.length, length, layout);
    text_add_bytes(&writer->bin, packed, length);
    merge(item_of(writer->json, "bufferViews", view), text);
    free(text);
}

static void pack_meshopt(GltfWriter *writer, const SeedMesh *mesh)
{
    uint8_t packed[1024];
    uint32_t filtered[VERTICES][3];
    meshopt_encodeFilterExp(filtered, VERTICES, sizeof *filtered, 15, mesh->positions[0]
#if MESHOPTIMIZER_VERSION >= 200
                            ,
                            meshopt_EncodeExpSeparate
#endif
    );
    pack_view(writer, POSITIONS, packed,
              meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, VERTICES, 12),
              "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','count':16,'byteStride':12");
    pack_view(writer, INDICES, packed,
              meshopt_encodeIndexBuffer(packed, sizeof packed, mesh->indices, CORNERS),
              "'mode':'TRIANGLES','count':42,'byteStride':4");
    int16_t turns[3][4];
    meshopt_encodeFilterQuat(turns, 3, sizeof *turns, 12, (float[12]){[3] = 1, [6] = 1, [11] = 1});
    pack_view(writer, TURNS, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, turns, 3, 8),
              "'mode':'ATTRIBUTES','filter':'QUATERNION','count':3,'byteStride':8");
    merge(item_of(writer->json, "accessors", TURNS), "{'componentType':5122,'normalized':true}");
}

static void pack_draco(GltfWriter *writer, const SeedMesh *mesh, bool sequential)
{
#ifdef RIGPROOF_HAS_DRACO
    Text packed = {0};
    draco_seed(&(DracoSeed){VERTICES, CORNERS / 3, mesh->positions[0], mesh->bones[0],
                            mesh->weights[0], mesh->indices, sequential},
               &packed);
    gltf_writer_add_view(writer, packed.data, packed.length, WRITE_OTHER);
    text_free(&packed);
    merge(writer->json, "{'extensionsRequired':['KHR_draco_mesh_compression']}");
    merge(the_primitive(writer), "{'extensions':{'KHR_draco_mesh_compression':{'bufferView':7,"
                                 "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}}}");
#else
    (void)mesh, (void)sequential, (void)the_primitive(writer);
#endif
}

Text hand_seed(HandSeed kind)
{
    SeedMesh mesh = make_mesh();
    GltfWriter writer = gltf_writer_new();
    add_plain(&writer, &mesh);
    if (kind == HAND_ORNATE)
        add_ornaments(&writer);
    if (kind == HAND_MESHOPT)
        pack_meshopt(&writer, &mesh);
    if (kind == HAND_DRACO || kind == HAND_DRACO_SEQUENTIAL)
        pack_draco(&writer, &mesh, kind == HAND_DRACO_SEQUENTIAL);
    Text file = {0};
    Error error = {0};
    fuzz_require(gltf_writer_pack(&writer, &file, &error), error.message);
    if (kind == HAND_EMBEDDED) {
        uri_embed(item_of(writer.json, "buffers", 0), &writer.bin);
        file.length = 0;
        json_add_text(&file, writer.json, JSON_COMPACT);
    }
    gltf_writer_free(&writer);
    return file;
}
