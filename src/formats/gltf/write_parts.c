/* Pieces of a document that more than one writer adds. */
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/write.h"

void gltf_writer_add_array(GltfWriter *writer, cJSON *object, const char *key, WriteArray array)
{
    cJSON_AddNumberToObject(object, key, gltf_writer_add_accessor(writer, &array));
}

cJSON *gltf_writer_add_named(GltfWriter *writer, const char *list, const char *name)
{
    cJSON *object = gltf_writer_append(writer, list, NULL);
    if (name)
        json_add_string(object, "name", name);
    return object;
}

void gltf_append_number(cJSON *object, const char *key, double number)
{
    cJSON *array = json_get(object, key);
    cJSON_AddItemToArray(array ? array : cJSON_AddArrayToObject(object, key),
                         cJSON_CreateNumber(number));
}

void gltf_writer_use_extension(GltfWriter *writer, const char *list, const char *name)
{
    if (!json_get(writer->json, list))
        cJSON_AddArrayToObject(writer->json, list);
    cJSON *names = json_get(writer->json, list), *used;
    cJSON_ArrayForEach (used, names)
        if (text_equal(used->valuestring, name))
            return;
    cJSON_AddItemToArray(names, cJSON_CreateString(name));
}

void gltf_put_matrix(double out[16], const Affine *affine)
{
    Vec3 columns[] = {affine->x, affine->y, affine->z, affine->origin};
    for (int c = 0; c < 4; c++)
        memcpy(out + 4 * c, (double[]){columns[c].x, columns[c].y, columns[c].z, c == 3},
               sizeof(double[4]));
}

void gltf_set_transform(cJSON *object, const Transform *local)
{
    static const char *const keys[] = {"matrix", "translation", "rotation", "scale"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(object, keys[i]);
    Vec3 t = local->translation, s = local->scale;
    Quat r = local->rotation;
    json_add_numbers(object, "translation", (double[]){t.x, t.y, t.z}, 3);
    /* The schema allows for no rounding. */
    double rotation[] = {clamp(r.x, -1, 1), clamp(r.y, -1, 1), clamp(r.z, -1, 1),
                         clamp(r.w, -1, 1)};
    json_add_numbers(object, "rotation", rotation, 4);
    if (s.x != 1 || s.y != 1 || s.z != 1)
        json_add_numbers(object, "scale", (double[]){s.x, s.y, s.z}, 3);
}

void gltf_writer_add_binds(GltfWriter *writer, cJSON *skin, const Affine *inverses_m, size_t count)
{
    float(*matrices)[16] = memory_new(count, sizeof *matrices);
    for (size_t joint = 0; joint < count; joint++) {
        double matrix[16];
        gltf_put_matrix(matrix, &inverses_m[joint]);
        for (int i = 0; i < 16; i++)
            matrices[joint][i] = gltf_float(matrix[i]);
    }
    gltf_writer_add_array(writer, skin, "inverseBindMatrices",
                          (WriteArray){matrices, count, 16, GLTF_F32});
    free(matrices);
}
