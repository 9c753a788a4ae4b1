/* The heat map as a model: one unskinned mesh in the pose, with the heat as vertex colours. */
#include "base/memory.h"
#include "formats/gltf/write.h"
#include "picture/body_picture_parts.h"

typedef struct Crop {
    Triangle *triangles;
    size_t count;
} Crop;

typedef struct Ranked {
    double distance_cm;
    Triangle triangle;
} Ranked;

static void add_region(Crop *crop, Region region)
{
    for (size_t i = 0; i < region.triangle_count; i++)
        *APPEND(crop->triangles, crop->count) = region.triangles[i];
    region_free(&region);
}

static int nearest_first(const void *a, const void *b)
{
    const Ranked *first = a, *second = b;
    return (first->distance_cm > second->distance_cm) - (first->distance_cm < second->distance_cm);
}

static void keep_nearest(Crop *crop, const Body *body, Vec3 centre_cm, size_t most)
{
    Ranked *ranked = NEW(Ranked, crop->count);
    for (size_t i = 0; i < crop->count; i++)
        ranked[i] = (Ranked){vec3_distance(body->rest_cm[crop->triangles[i].corners[0]], centre_cm),
                             crop->triangles[i]};
    qsort(ranked, crop->count, sizeof *ranked, nearest_first);
    for (crop->count = 0; crop->count < most; crop->count++)
        crop->triangles[crop->count] = ranked[crop->count].triangle;
    free(ranked);
}

/* glTF's vertex colours are linear, and the scale is sRGB. */
static uint16_t linear_channel(float srgb)
{
    double linear = srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
    return (uint16_t)lround(65535 * clamp(linear, 0, 1));
}

typedef struct Arrays {
    float (*positions_m)[3], (*normals)[3];
    uint16_t (*colours)[4];
    uint32_t *indices;
    size_t vertex_count, index_count;
} Arrays;

static void put_floats(float *to, Vec3 from)
{
    to[0] = (float)from.x, to[1] = (float)from.y, to[2] = (float)from.z;
}

/* A vertex that has no finite place is left at rest, since glTF allows no other number. */
static Arrays gather(const Body *body, const Crop *crop, const RenderMesh *mesh)
{
    size_t most = body->vertex_count;
    Arrays arrays = {memory_new(most, sizeof *arrays.positions_m),
                     memory_new(most, sizeof *arrays.normals),
                     memory_new(most, sizeof *arrays.colours), NEW(uint32_t, 3 * crop->count)};
    uint32_t *numbers = NEW(uint32_t, most); /* from 1 */
    for (; arrays.index_count < 3 * crop->count; arrays.index_count++) {
        uint32_t vertex = crop->triangles[arrays.index_count / 3].corners[arrays.index_count % 3];
        if (!numbers[vertex]) {
            size_t at = arrays.vertex_count++;
            numbers[vertex] = (uint32_t)at + 1;
            Vec3 at_cm = mesh->positions[vertex], normal = mesh->normals[vertex];
            at_cm = vec3_length(at_cm) < 1e30 ? at_cm : body->rest_cm[vertex];
            put_floats(arrays.positions_m[at], vec3_scale(at_cm, 1 / CM_PER_M));
            put_floats(arrays.normals[at],
                       vec3_length(normal) > 0.5 ? vec3_unit_or(normal, normal) : vec3(0, 1, 0));
            Colour colour = mesh->colours ? mesh->colours[vertex] : colour_clay;
            const float channels[] = {colour.r, colour.g, colour.b, 1};
            for (int c = 0; c < 4; c++)
                arrays.colours[at][c] = linear_channel(channels[c]);
        }
        arrays.indices[arrays.index_count] = numbers[vertex] - 1;
    }
    free(numbers);
    return arrays;
}

static int add_indices(GltfWriter *writer, const Arrays *arrays)
{
    WriteArray array = {arrays->indices, arrays->index_count, 1, WRITE_U32, WRITE_INDICES};
    if (arrays->vertex_count >= UINT16_MAX)
        return gltf_writer_add_accessor(writer, &array);
    uint16_t *shorts = NEW(uint16_t, arrays->index_count);
    for (size_t i = 0; i < arrays->index_count; i++)
        shorts[i] = (uint16_t)arrays->indices[i];
    array.data = shorts;
    array.component = WRITE_U16;
    int accessor = gltf_writer_add_accessor(writer, &array);
    free(shorts);
    return accessor;
}

static void describe(GltfWriter *writer, const Arrays *arrays)
{
    size_t count = arrays->vertex_count;
    const struct {
        const char *name;
        WriteArray array;
    } attributes[] = {
        {"POSITION", {arrays->positions_m, count, 3, WRITE_F32, WRITE_VERTICES, .bounded = true}},
        {"NORMAL", {arrays->normals, count, 3, WRITE_F32, WRITE_VERTICES}},
        {"COLOR_0", {arrays->colours, count, 4, WRITE_U16, WRITE_VERTICES, .normalised = true}},
    };
    cJSON *mesh = gltf_writer_append(writer, "meshes", NULL);
    cJSON *primitive = json_append_object(cJSON_AddArrayToObject(mesh, "primitives"));
    cJSON *named = cJSON_AddObjectToObject(primitive, "attributes");
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        cJSON_AddNumberToObject(named, attributes[i].name,
                                gltf_writer_add_accessor(writer, &attributes[i].array));
    cJSON_AddNumberToObject(primitive, "indices", add_indices(writer, arrays));
    cJSON_AddNumberToObject(primitive, "material", 0);
    /* The default material is a metal, which would darken the colours. */
    cJSON *material = gltf_writer_append(writer, "materials", NULL);
    cJSON_AddTrueToObject(material, "doubleSided");
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(material, "pbrMetallicRoughness"),
                            "metallicFactor", 0);
    cJSON_AddNumberToObject(gltf_writer_append(writer, "nodes", NULL), "mesh", 0);
    cJSON_AddItemToObject(gltf_writer_append(writer, "scenes", NULL), "nodes",
                          cJSON_CreateIntArray((const int[]){0}, 1));
    cJSON_AddNumberToObject(writer->json, "scene", 0);
}

bool picture_glb(const Character *character, const Posed *posed, const PictureDef *def,
                 size_t most_triangles, Text *glb, Error *error)
{
    const Body *body = character->body;
    const Vec3 *vertices_cm = posed ? posed->vertices_cm : body->rest_cm;
    Overlay overlay = overlay_make(character, vertices_cm, def);
    Region regions[MOST_REGIONS];
    Crop crop = {0};
    int count = regions_choose(character, def, overlay.worst_vertex, regions);
    Vec3 centre_cm = def->vertex_count ? body->rest_cm[def->vertices[0]] : regions[0].centre_cm;
    for (int i = 0; i < count; i++)
        add_region(&crop, regions[i]);
    if (most_triangles && crop.count > most_triangles)
        keep_nearest(&crop, body, centre_cm, most_triangles);
    RenderMesh mesh = {.positions = vertices_cm,
                       .colours = overlay.colours,
                       .vertex_count = body->vertex_count,
                       .indices = (const uint32_t *)crop.triangles,
                       .triangle_count = crop.count};
    mesh.normals = render_normals(&mesh);
    Arrays arrays = gather(body, &crop, &mesh);
    GltfWriter writer = gltf_writer_new();
    if (crop.count)
        describe(&writer, &arrays);
    bool ok = crop.count ? gltf_writer_pack(&writer, glb, error)
                         : error_set(error, "%s: there is no triangle to export", body->path);
    gltf_writer_free(&writer);
    void *owned[] = {arrays.positions_m, arrays.normals, arrays.colours,
                     arrays.indices,     crop.triangles, (void *)mesh.normals};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    overlay_free(&overlay);
    return ok;
}
