#include "formats/gltf/write.h"

#include <criterion/criterion.h>
#include <string.h>

static uint32_t word_at(const Text *glb, size_t offset)
{
    uint32_t word;
    memcpy(&word, glb->data + offset, sizeof word);
    return word;
}

Test(gltf_write, aligns_views_and_chunks)
{
    static const float points[2][2] = {{0.1F, -2}, {-1, 5}};
    GltfWriter writer = gltf_writer_new();
    cr_assert_eq(gltf_writer_add_view(&writer, "abcde", 5, WRITE_OTHER), 0);
    WriteArray array = {points, 2, 2, GLTF_F32, .bounded = true};
    cr_assert_eq(gltf_writer_add_accessor(&writer, &array), 0);
    cr_assert_eq(gltf_writer_add_view(&writer, "z", 1, WRITE_OTHER), 2);
    Text glb = {0};
    Error error;
    cr_assert(gltf_writer_pack(&writer, &glb, &error));

    size_t bin = 20 + word_at(&glb, 12);
    cr_assert_arr_eq(glb.data, "glTF\2\0\0\0", 8);
    cr_assert(word_at(&glb, 8) == glb.length && bin % 4 == 0 && glb.length == bin + 8 + 28);
    cr_assert_arr_eq(glb.data + bin, "\34\0\0\0BIN\0abcde\0\0\0", 16);
    cr_assert_arr_eq(glb.data + bin + 16, points, sizeof points);

    cJSON *json = json_parse(glb.data + 20, bin - 20, &error);
    cr_assert_not_null(json);
    cr_assert_eq(json_number_or(json_get(json, "buffers")->child, "byteLength", 0), 25);
    double high[2];
    cr_assert(
        json_to_numbers(json_get(json_get(json, "accessors")->child, "max"), high, 2, &error));
    cr_assert(high[0] == 0.1F && high[1] == 5);
    cJSON_Delete(json);
    text_free(&glb);
    gltf_writer_free(&writer);
}

Test(gltf_write, leaves_out_an_empty_buffer)
{
    GltfWriter writer = gltf_writer_new();
    Text glb = {0};
    Error error;
    cr_assert(gltf_writer_pack(&writer, &glb, &error));
    cr_assert_eq(glb.length, 20 + word_at(&glb, 12));
    cr_assert_null(json_get(writer.json, "buffers"));
    text_free(&glb);
    gltf_writer_free(&writer);
}
