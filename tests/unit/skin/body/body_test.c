#include <string.h>

#include "base/memory.h"
#include "formats/gltf/draco.h"
#include "os/json_file.h"
#include "tests/unit/corpus.h"
#include "tests/unit/formats/gltf/tiny_model.h"

Test(body, reads_the_square)
{
    Body *body = tiny_body(NULL, NULL, NULL);
    cr_assert(body->vertex_count == 4 && body->edge_count == 5 && body->unweighted_count == 0);
    const Edge edges[] = {{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}};
    cr_expect_arr_eq(body->edges, edges, sizeof edges);
    cr_expect(body->order[1] == body_find_node(body, "root") && body->order[2] == 1);
    expect_at(body->rest_cm[3], 100, 200, 0);
    body_free(body);
}

Test(body, rest_follows_the_file)
{
    static const struct {
        const char *find, *put;
        Vec3 corner_cm;
    } cases[] = {
        {"'name':'skin'", "'translation':[5,5,5]", {100, 200, 0}},
        {",'inverseBindMatrices':4", "", {100, 300, 0}},
        {"'weights':[0]", "'weights':[0.25]", {100, 200, 25}},
        {"'name':'skin'", "'weights':[-1]", {100, 200, -100}},
        {"'name':'root'", "'scale':[-1,0.01,100]", {-100, 2, 0}},
        {"'name':'root'", "'matrix':[0,2,0,0,3,0,0,0,0,0,1,0,0,0,7,1]", {600, 200, 700}},
        {"'name':'root'", "'matrix':[0,0,0,0,0,0,1,0,1,0,0,0,0,0,0,1]", {0, 0, 200}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Body *body = tiny_body(NULL, EDITS(cases[i].find, cases[i].put), NULL);
        cr_expect(vec3_distance(body->rest_cm[3], cases[i].corner_cm) < 1e-9, "%s", cases[i].put);
        body_free(body);
    }
}

Test(body, strips_and_fans_keep_their_winding)
{
    const char *modes[] = {"'mode':5", "'mode':6"};
    const Triangle expected[][2] = {{{{0, 1, 2}}, {{1, 3, 2}}}, {{{1, 2, 0}}, {{2, 3, 0}}}};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        Body *body = tiny_body(NULL, EDITS("'indices':3", modes[i]), NULL);
        cr_assert_eq(body->triangle_count, 2);
        cr_expect_arr_eq(body->triangles, expected[i], sizeof expected[i]);
        body_free(body);
    }
}

Test(body, each_node_that_shows_a_mesh_counts)
{
    Body *body = tiny_body(NULL, EDITS("'name':'root'", "'mesh':0,'skin':0"), NULL);
    cr_assert(body->vertex_count == 8 && body->edge_count == 10);
    cr_expect(body_primitive_of(body, 3)->node == 0 && body_primitive_of(body, 4)->node == 2);
    cr_expect_str_eq(body->nodes[2].name, "node_2");
    body_free(body);
}

Test(body, interleaved_sets_of_different_types_meet_as_fractions)
{
    /* A second set of bytes, in the unused half of each vertex's float weights. */
    static const char extra[] =
        ",{'bufferView':1,'componentType':5121,'type':'VEC4','count':4,'normalized':true}],"
        "'bufferViews':[{'buffer':0,'byteLength':340},"
        "{'buffer':0,'byteOffset':88,'byteLength':52,'byteStride':16}]";
    TinyData data = tiny_data();
    memcpy(&data.weights[1][2], (uint8_t[]){0, 255, 0, 0}, 4);
    Body *body = tiny_body(&data,
                           EDITS("],'bufferViews':[{'buffer':0,'byteLength':340}]", extra,
                                 "'WEIGHTS_0':2", "'WEIGHTS_0':2,'JOINTS_1':1,'WEIGHTS_1':8"),
                           NULL);
    cr_expect(body->primitives[0].slots_per_vertex == 8 && body->primitives[0].weight_unit == 1);
    cr_expect(fabs(body_influences(body, 1).items[1].weight - 0.75) < 1e-12);
    body_free(body);
}

Test(body, faulty_weights_are_recorded)
{
    TinyData data = tiny_data();
    data.weights[0][0] = 0;
    memcpy(data.weights[1], (float[]){3, -1}, 2 * sizeof(float));
    data.joints[2][1] = 1;
    data.weights[2][1] = 1;
    Body *body = tiny_body(&data, EDITS("'name':'root'", "'translation':[1,0,0]"), NULL);
    const uint8_t faults[] = {WEIGHT_ZERO_SUM, WEIGHT_NEGATIVE, WEIGHT_REPEATED_JOINT, 0};
    cr_expect_arr_eq(body->weight_faults, faults, sizeof faults);
    cr_expect(body->unweighted_count == 1 && body->broken_count == 0);
    expect_at(body->rest_cm[0], 0, 0, 0);
    cr_expect_eq(body_influences(body, 1).items[0].weight, 1.5);
    cr_expect(body_influences(body, 2).count == 1 && body_influences(body, 2).items->weight == 1);
    size_t count;
    cr_expect(body_slots_of(body, 1, &count)[1].weight == -1 && count == 4);
    body_free(body);
}

Test(body, broken_weights_load_only_on_request)
{
    TinyData data = tiny_data();
    data.weights[3][0] = NAN;
    expect_refusal(&data, NULL, "vertex 3: a weight is not a finite number");
    data.weights[0][1] = 0.1F;
    expect_refusal(&data, NULL, "vertex 0: joint index 999 is out of range");
    Body *body = tiny_body(&data, NULL, &(BodyOptions){.allow_broken_weights = true});
    cr_expect(body->broken_count == 2 && body->unweighted_count == 2);
    cr_expect_eq(body->weight_faults[0], WEIGHT_UNKNOWN_JOINT);
    cr_expect_eq(body->weight_faults[3], WEIGHT_NOT_FINITE);
    body_free(body);
}

static Body *corpus_body(const char *name)
{
    Error error = {0};
    Body *body = body_load(corpus_path(name).text, NULL, &error);
    cr_assert(body, "%s", error.message);
    return body;
}

Test(body, counts_match_the_reference)
{
    cJSON *expected = json_read_file(corpus_path("expected/poses.json").text, NULL, &(Error){0});
    cr_assert_geq(cJSON_GetArraySize(expected), 10);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, expected) {
        Body *body = corpus_body(entry->string);
        cr_expect_eq(body->vertex_count, json_number_or(entry, "vertices", 0), "%s", body->path);
        cr_expect_eq(body->edge_count, json_number_or(entry, "edges", 0), "%s", body->path);
        body_free(body);
    }
    cJSON_Delete(expected);
}

Test(body, the_corpus_loads_or_says_that_it_has_no_skin)
{
    static const char *const folders[] = {"bodies",
                                          "hands",
                                          "planted",
                                          "khronos/Accessor_Sparse",
                                          "khronos/Animation_Node",
                                          "khronos/Animation_Skin",
                                          "khronos/Animation_SkinType",
                                          "khronos/Fox/glTF-Binary",
                                          "khronos/RecursiveSkeletons/glTF-Binary",
                                          "khronos/SimpleSkin/glTF",
                                          "khronos/SimpleSkin/glTF-Embedded"};
    PathList list = {0};
    Error error;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        cr_assert(folder_list(corpus_path(folders[i]).text, EDITS(".glb", ".gltf", ".vrm"), &list,
                              &error));
    cr_expect_geq(list.count, 50);
    for (size_t i = 0; i < list.count; i++) {
        const char *path = list.paths[i];
        Body *body = body_load(path, NULL, &error);
        if (strstr(path, "_Sparse") || strstr(path, "_Node") || strstr(path, "idle-clip"))
            cr_expect(!body && strstr(error.message, "has no skin"), "%s", path);
        else
            cr_expect(body, "%s", error.message);
        body_free(body);
    }
    path_list_free(&list);
}

/* Compression reorders vertices, so each is matched with the nearest. */
static double farthest_from(const Body *body, const Body *other)
{
    double worst_cm = 0;
    for (size_t a = 0; a < body->vertex_count; a++) {
        double nearest_cm = INFINITY;
        for (size_t b = 0; b < other->vertex_count; b++)
            nearest_cm = fmin(nearest_cm, vec3_distance(body->rest_cm[a], other->rest_cm[b]));
        worst_cm = worse(worst_cm, nearest_cm);
    }
    return worst_cm;
}

Test(body, draco_agrees_with_the_plain_file)
{
    static const char name[] = "khronos/RiggedFigure/glTF-Draco/RiggedFigure.gltf";
    if (!draco_is_available()) {
        Error error;
        cr_assert_null(body_load(corpus_path(name).text, NULL, &error));
        expect_words(&error, "cannot read Draco");
        return;
    }
    Body *packed = corpus_body(name);
    Body *plain = corpus_body("khronos/RiggedFigure/glTF-Binary/RiggedFigure.glb");
    double apart_cm = worse(farthest_from(packed, plain), farthest_from(plain, packed));
    cr_expect(apart_cm < 0.1, "%g cm", apart_cm);
    cr_expect_eq(packed->triangle_count, plain->triangle_count);
    body_free(packed);
    body_free(plain);
}

Test(body, meshopt_gives_a_person_with_whole_weights)
{
    Body *body = corpus_body("bodies/mannequin-meshopt.glb");
    double height_cm = 0;
    size_t wrong_sums = 0, count;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const WeightSlot *slots = body_slots_of(body, vertex, &count);
        wrong_sums += slots[0].weight + slots[1].weight + slots[2].weight + slots[3].weight !=
                      body_primitive_of(body, vertex)->weight_unit;
        height_cm = worse(height_cm, body->rest_cm[vertex].y);
    }
    cr_expect_eq(wrong_sums, 0);
    cr_expect(height_cm > 150 && height_cm < 200, "%g cm", height_cm);
    body_free(body);
}
