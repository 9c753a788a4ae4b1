#include <string.h>

#include "base/memory.h"
#include "formats/formats.h"
#include "tests/unit/formats/gltf/tiny_model.h"

#define SLICE "'buffer':0,'byteLength':340"
#define MESHOPT(fields) "{'extensions':{'EXT_meshopt_compression':{" fields "," SLICE "}},"

Test(gltf_refusal, names_the_place_and_cause)
{
    static const char *const cases[][3] = {
        {"'2.0'", "'1.0'", "as glTF 2.0"},
        {"'asset'", "'bones'", "JSON but not glTF"},
        {"'nodes':[", "'nodes':[,", "JSON chunk: line 1, column"},
        {"{'asset'", "{'extensionsRequired':['EXT_new'],'asset'", "'EXT_new' is not supported"},
        {"'children':[1]", "'children':[3]", "nodes[2]: children: index 3 is out of range"},
        {"'name':'tip'", "'children':[2]", "cycle"},
        {"'name':'skin'", "'children':[1]", "node 1 has two parents"},
        {"[0,1,0]", "[0,1e999,0]", "nodes[1]: translation: item 1 must be a finite"},
        {"[0,1,0]", "[0,1e300,0]", "nodes[1]: its transform is too large"},
        {"'name':'tip'", "'rotation':[0,0,0,0]", "nodes[1]: rotation"},
        {"'name':'root'", "'matrix':[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]", "has shear"},
        {"'mesh':0", "'mesh':1", "nodes[0]: mesh: index 1 is out of range"},
        {",'skin':0", "", "has no skinned mesh"},
        {"[2,1]", "[2,-1]", "skins[0]: joints[1]: index -1"},
        {"[2,1]", "[2,1,0]", "2 matrices for 3 joints"},
        {"'VEC3','count':4", "'VEC3','count':4000000000", "accessors[0]: 4000000000 elements"},
        {"'VEC3','count':4", "'VEC3','count':3", "element 5: index 3 is out of range"},
        {"'VEC4','count':4", "'VEC4','count':3", "JOINTS_0: has 3 elements for 4 vertices"},
        {"'bufferView':0,'componentType':5126,'type':'VEC3','count':4",
         "'componentType':5126,'type':'VEC3','count':9000", "elements with no data"},
        {",'WEIGHTS_0':2", "", "needs its WEIGHTS_n"},
        {"'WEIGHTS_0':2", "'WEIGHTS_0':1", "WEIGHTS_0: must be floats"},
        {"{'buffer':0,", "{'buffer':0,'byteOffset':4,", "bufferViews[0]: 340 bytes from byte 4"},
        {"{'buffer':0,", "{'buffer':0,'byteStride':4,", "steps by 4"},
        {"[{'byteLength':340", "[{'byteLength':344", "buffers[0]: is cut short"},
        {"{'buffer':0,", MESHOPT("'mode':'TRIANGLES','count':4,'byteStride':2"), "cannot hold"},
        {"{'buffer':0,", MESHOPT("'mode':'INDICES','count':1e8,'byteStride':4"), "cannot come"},
        {"{'buffer':0,", MESHOPT("'mode':'ATTRIBUTES','count':4,'byteStride':4"), "damaged"},
        {"'indices':3", "'indices':3,'mode':7", "mode: is 7"},
        {"'node':1", "'node':9", "animations[0]: channels[0]: target: node: index 9"},
        {"'input':5", "'interpolation':'CUBICSPLINE','input':5", "keys need 6"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(NULL, EDITS(cases[i][0], cases[i][1]), cases[i][2]);
}

Test(gltf_refusal, bad_numbers_in_the_buffer)
{
    TinyData data = tiny_data();
    data.times[1] = 0;
    expect_refusal(&data, NULL, "key 1 is earlier");
    data.morph_index = 4;
    expect_refusal(&data, EDITS("'weights':[0]", "'weights':[1]"), "sparse: index 4");
    data.positions[2][1] = NAN;
    expect_refusal(&data, NULL, "POSITION: accessors[0]: element 2 is not a finite");
    data.inverse_binds[1][0] = INFINITY;
    expect_refusal(&data, NULL, "inverseBindMatrices: accessors[4]: element 1");
}

static void expect_refusal_of_repeats(const char *after, const char *item, size_t count,
                                      const char *find, const char *put, const char *words)
{
    Text items = {0};
    text_add(&items, after);
    for (size_t i = 0; i < count; i++)
        text_add(&items, item);
    expect_refusal(NULL, EDITS(after, items.data, find, put), words);
    text_free(&items);
}

Test(gltf_refusal, limits)
{
    expect_refusal_of_repeats("'children':[1]}", ",{'mesh':0,'skin':0}", 12,
                              "'bufferView':0,'componentType':5126,'type':'VEC3','count':4",
                              "'componentType':5126,'type':'VEC3','count':1000000",
                              "more skinned vertices than the limit");
    expect_refusal_of_repeats("'children':[1]}", ",{}", 200000, NULL, NULL, "more nodes than");
    expect_refusal_of_repeats("'joints':[", "1,", 500000, NULL, NULL, "more joints than");
    expect_refusal_of_repeats("'joints':[", "1,1,1,1,1,1,1,1,", 1000000, NULL, NULL, "JSON values");
    expect_refusal_of_repeats("'attributes':{", "'A':0,", 1000, NULL, NULL, "keys in one object");
    expect_refusal_of_repeats("'joints':", "[", 2000, NULL, NULL, "nested deeper");

    Text chain = {0};
    text_add(&chain, "'children':[1]}");
    for (int node = 3; node < 2003; node++)
        text_addf(&chain, ",{'children':[%d]}", node + 1);
    text_add(&chain, ",{}");
    expect_refusal(NULL, EDITS("'children':[1]}", chain.data), "more levels of nodes");
    text_free(&chain);
}

Test(gltf_refusal, other_formats)
{
    static const char *const cases[][3] = {
        {"a.glb", "Kaydara FBX Binary  ", "it has no FBX version"},
        {"a.glb", "BLENDER-v300", "open it in Blender"},
        {"a.BLEND", "\x28\xb5\x2f\xfd", "open it in Blender"},
        {"a.glb", "\x28\xb5\x2f\xfd", "if it is a Blender file"},
        {"a.glb", "\x1f\x8b", "if it is a Blender file"},
        {"a.glb", "; FBX 7.4.0 project file", "it has no FBX version"},
        {"a.glb", "version https://git-lfs", "git lfs pull"},
        {"a.obj", "v 0 0 0", "a.obj: is not glTF"},
        {"a.glb", "", "is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        cr_assert_null(model_open_bytes(cases[i][0], cases[i][1], strlen(cases[i][1]), &error));
        expect_words(&error, cases[i][2]);
    }
}
