#include "formats/gltf/write.h"

#include "formats/gltf/uri.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are copied as they lie");

GltfWriter gltf_writer_new(void)
{
    GltfWriter writer = {.json = cJSON_CreateObject(), .is_new = true};
    cJSON *asset = cJSON_AddObjectToObject(writer.json, "asset");
    json_add_string(asset, "version", "2.0");
    json_add_string(asset, "generator", "rigproof");
    return writer;
}

void gltf_writer_free(GltfWriter *writer)
{
    cJSON_Delete(writer->json);
    text_free(&writer->bin);
    *writer = (GltfWriter){0};
}

cJSON *gltf_writer_append(GltfWriter *writer, const char *key, int *index)
{
    cJSON *array = json_get(writer->json, key);
    if (!array)
        array = cJSON_AddArrayToObject(writer->json, key);
    int *count = !writer->is_new                  ? NULL
                 : text_equal(key, "bufferViews") ? &writer->view_count
                 : text_equal(key, "accessors")   ? &writer->accessor_count
                                                  : NULL;
    if (index)
        *index = count ? *count : cJSON_GetArraySize(array);
    if (count)
        ++*count;
    return json_append_object(array);
}

static size_t padding(size_t length)
{
    return -length % 4;
}

int gltf_writer_add_view(GltfWriter *writer, const void *bytes, size_t count, WriteTarget target)
{
    text_add_bytes(&writer->bin, "\0\0\0", padding(writer->bin.length));
    int index;
    cJSON *view = gltf_writer_append(writer, "bufferViews", &index);
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset", writer->bin.length);
    cJSON_AddNumberToObject(view, "byteLength", count);
    if (target != WRITE_OTHER)
        cJSON_AddNumberToObject(view, "target", target);
    text_add_bytes(&writer->bin, bytes, count);
    return index;
}

static void add_bounds(cJSON *accessor, const WriteArray *array)
{
    const float *values = array->data;
    double low[16], high[16];
    for (int c = 0; c < array->width; c++) {
        low[c] = INFINITY;
        high[c] = -INFINITY;
        for (size_t i = 0; i < array->count; i++) {
            double value = values[i * array->width + c];
            low[c] = value < low[c] ? value : low[c];
            high[c] = value > high[c] ? value : high[c];
        }
    }
    json_add_numbers(accessor, "min", low, array->width);
    json_add_numbers(accessor, "max", high, array->width);
}

int gltf_writer_add_accessor(GltfWriter *writer, const WriteArray *array)
{
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    size_t size = gltf_component_bytes(array->component);
    int view = gltf_writer_add_view(writer, array->data, array->count * array->width * size,
                                    array->target);
    int index;
    cJSON *accessor = gltf_writer_append(writer, "accessors", &index);
    cJSON_AddNumberToObject(accessor, "bufferView", view);
    cJSON_AddNumberToObject(accessor, "componentType", array->component);
    cJSON_AddNumberToObject(accessor, "count", array->count);
    json_add_string(accessor, "type", types[array->width]);
    if (array->normalised)
        cJSON_AddTrueToObject(accessor, "normalized");
    if (array->bounded)
        add_bounds(accessor, array);
    return index;
}

int gltf_writer_add_sparse(GltfWriter *writer, size_t length, const uint32_t *places,
                           const float *values, size_t count)
{
    int index;
    cJSON *accessor = gltf_writer_append(writer, "accessors", &index);
    cJSON_AddNumberToObject(accessor, "componentType", GLTF_F32);
    cJSON_AddNumberToObject(accessor, "count", length);
    json_add_string(accessor, "type", "VEC3");
    add_bounds(accessor, &(WriteArray){values, count + (count < length), 3});
    if (count == 0)
        return index;
    cJSON *sparse = cJSON_AddObjectToObject(accessor, "sparse");
    cJSON_AddNumberToObject(sparse, "count", count);
    cJSON *indices = cJSON_AddObjectToObject(sparse, "indices");
    cJSON_AddNumberToObject(indices, "componentType", GLTF_U32);
    cJSON_AddNumberToObject(
        indices, "bufferView",
        gltf_writer_add_view(writer, places, count * sizeof *places, WRITE_OTHER));
    cJSON_AddNumberToObject(
        cJSON_AddObjectToObject(sparse, "values"), "bufferView",
        gltf_writer_add_view(writer, values, count * sizeof(float[3]), WRITE_OTHER));
    return index;
}

/* A GLB's own buffer is the first, and has no URI. */
static void describe_buffer(GltfWriter *writer)
{
    cJSON *buffer = cJSON_GetArrayItem(json_get(writer->json, "buffers"), 0);
    if (!buffer)
        buffer = gltf_writer_append(writer, "buffers", NULL);
    cJSON_DeleteItemFromObjectCaseSensitive(buffer, "uri");
    cJSON_DeleteItemFromObjectCaseSensitive(buffer, "byteLength");
    cJSON_AddNumberToObject(buffer, "byteLength", writer->bin.length);
}

static size_t chunk_size(const Text *contents)
{
    return contents->length ? GLB_CHUNK_HEADER_BYTES + contents->length + padding(contents->length)
                            : 0;
}

static void add_chunk(Text *glb, const char type[4], const Text *contents, const char fill[3])
{
    uint32_t length = chunk_size(contents) - GLB_CHUNK_HEADER_BYTES;
    text_add_bytes(glb, &length, 4);
    text_add_bytes(glb, type, 4);
    text_add_bytes(glb, contents->data, contents->length);
    text_add_bytes(glb, fill, padding(contents->length));
}

bool gltf_writer_pack(GltfWriter *writer, Text *glb, Error *error)
{
    if (writer->bin.length)
        describe_buffer(writer);
    Text json = {0};
    json_add_text(&json, writer->json, JSON_COMPACT);
    size_t total = GLB_HEADER_BYTES + chunk_size(&json) + chunk_size(&writer->bin);
    bool fits = total <= UINT32_MAX;
    if (fits) {
        uint32_t version_and_length[] = {2, total};
        text_add(glb, "glTF");
        text_add_bytes(glb, version_and_length, sizeof version_and_length);
        add_chunk(glb, "JSON", &json, "   ");
        if (writer->bin.length)
            add_chunk(glb, "BIN", &writer->bin, "\0\0");
    }
    text_free(&json);
    return fits || error_set(error, "%zu bytes are more than a GLB can hold (4 GiB)", total);
}

bool gltf_writer_save(GltfWriter *writer, const char *path, Text *file, Error *error)
{
    if (gltf_is_binary_name(path))
        return gltf_writer_pack(writer, file, error);
    if (writer->bin.length) {
        if (writer->is_new)
            describe_buffer(writer);
        uri_embed(json_get(writer->json, "buffers")->child, &writer->bin);
    }
    json_add_text(file, writer->json, JSON_PRETTY);
    text_add(file, "\n");
    return true;
}
