#include "tests/unit/formats/gltf/tiny_model.h"

#include <string.h>

#include "formats/gltf/gltf.h"
#include "formats/model/clip.h"

static const char tiny_source[] =
    "{'asset':{'version':'2.0'},"
    "'nodes':[{'name':'skin','mesh':0,'skin':0},{'name':'tip','translation':[0,1,0]},"
    "{'name':'root','children':[1]}],"
    "'skins':[{'joints':[2,1],'inverseBindMatrices':4}],"
    "'meshes':[{'weights':[0],'primitives':[{'indices':3,'targets':[{'POSITION':7}],"
    "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
    "'animations':[{'name':'bend','samplers':[{'input':5,'output':6}],"
    "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]}],"
    "'accessors':["
    "{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"
    "{'bufferView':0,'byteOffset':48,'componentType':5123,'type':'VEC4','count':4},"
    "{'bufferView':0,'byteOffset':80,'componentType':5126,'type':'VEC4','count':4},"
    "{'bufferView':0,'byteOffset':144,'componentType':5123,'type':'SCALAR','count':6},"
    "{'bufferView':0,'byteOffset':156,'componentType':5126,'type':'MAT4','count':2},"
    "{'bufferView':0,'byteOffset':284,'componentType':5126,'type':'SCALAR','count':2},"
    "{'bufferView':0,'byteOffset':292,'componentType':5126,'type':'VEC4','count':2},"
    "{'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':1,"
    "'indices':{'bufferView':0,'byteOffset':324,'componentType':5125},"
    "'values':{'bufferView':0,'byteOffset':328}}}],"
    "'bufferViews':[{'buffer':0,'byteLength':340}],'buffers':[{'byteLength':340}]}";

TinyData tiny_data(void)
{
    return (TinyData){
        .positions = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {1, 2, 0}},
        .joints = {{0, 999}, {0, 1}, {1}, {1}},
        .weights = {{1}, {0.5F, 0.5F}, {1}, {1}},
        .indices = {0, 1, 2, 2, 1, 3},
        .inverse_binds = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                          {[0] = 1, [5] = 1, [10] = 1, [13] = -1, [15] = 1}},
        .times = {1, 3},
        .rotations = {{0, 0, 0, 1}, {0, 0, 1, 0}},
        .morph_index = 3,
        .morph_offset = {0, 0, 1},
    };
}

Text tiny_json(const char *const *edits)
{
    Text json = {0};
    text_add(&json, tiny_source);
    for (; edits && *edits; edits += 2) {
        const char *at = strstr(json.data, edits[0]);
        cr_assert(at, "the model has no %s", edits[0]);
        Text edited = {0};
        text_add_bytes(&edited, json.data, (size_t)(at - json.data));
        text_addf(&edited, "%s%s", edits[1], at + strlen(edits[0]));
        text_free(&json);
        json = edited;
    }
    for (char *at = json.data; *at; at++)
        *at = *at == '\'' ? '"' : *at;
    return json;
}

Text tiny_glb(const TinyData *data, const char *const *edits)
{
    TinyData chosen = data ? *data : tiny_data();
    Text json = tiny_json(edits), glb = {0};
    while (json.length % 4)
        text_add(&json, " ");
    uint32_t head[] = {GLB_MAGIC, 2, 28 + json.length + sizeof chosen, json.length, GLB_CHUNK_JSON};
    text_add_bytes(&glb, head, sizeof head);
    text_add_bytes(&glb, json.data, json.length);
    text_add_bytes(&glb, (uint32_t[]){sizeof chosen, GLB_CHUNK_BIN}, 8);
    text_add_bytes(&glb, &chosen, sizeof chosen);
    text_free(&json);
    return glb;
}

static Body *load(const TinyData *data, const char *const *edits, const BodyOptions *options,
                  Error *error)
{
    Text glb = tiny_glb(data, edits);
    Body *body = body_load_bytes("tiny.glb", glb.data, glb.length, options, error);
    text_free(&glb);
    return body;
}

Body *tiny_body(const TinyData *data, const char *const *edits, const BodyOptions *options)
{
    Error error = {0};
    Body *body = load(data, edits, options, &error);
    cr_assert(body, "%s", error.message);
    return body;
}

void expect_words(const Error *error, const char *words)
{
    cr_expect(strstr(error->message, words), "'%s' lacks '%s'", error->message, words);
}

void expect_refusal(const TinyData *data, const char *const *edits, const char *words)
{
    Error error = {0};
    Clip clip = {0};
    Body *body = load(data, edits, NULL, &error);
    cr_expect(!body || !clip_read(body->model, 0, &clip, &error), "not refused: %s", words);
    cr_expect(text_starts_with(error.message, "tiny.glb: "));
    expect_words(&error, words);
    clip_free(&clip);
    body_free(body);
}
