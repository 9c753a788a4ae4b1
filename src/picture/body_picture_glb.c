/* The heat map as a model: one unskinned mesh in the pose, with the heat as vertex colours. */
#include "base/memory.h"
#include "formats/formats.h"
#include "picture/body_picture_content.h"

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

static void put_floats(float *to, Vec3 from)
{
    to[0] = (float)from.x, to[1] = (float)from.y, to[2] = (float)from.z;
}

/* A vertex that has no finite place is left at rest, since glTF allows no other number. */
static NewModel gather(const Body *body, const Crop *crop, const RenderMesh *mesh)
{
    size_t most = body->vertex_count;
    NewModel model = {0,
                      crop->count,
                      memory_new(most, sizeof *model.positions_m),
                      memory_new(most, sizeof *model.normals),
                      NEW(uint32_t, 3 * crop->count),
                      memory_new(most, sizeof *model.colours)};
    uint32_t *numbers = NEW(uint32_t, most); /* from 1 */
    for (size_t i = 0; i < 3 * crop->count; i++) {
        uint32_t vertex = crop->triangles[i / 3].corners[i % 3];
        if (!numbers[vertex]) {
            size_t at = model.vertex_count++;
            numbers[vertex] = (uint32_t)at + 1;
            Vec3 at_cm = mesh->positions[vertex], normal = mesh->normals[vertex];
            at_cm = vec3_length(at_cm) < 1e30 ? at_cm : body->rest_cm[vertex];
            put_floats(model.positions_m[at], vec3_scale(at_cm, 1 / CM_PER_M));
            put_floats(model.normals[at],
                       vec3_length(normal) > 0.5 ? vec3_unit_or(normal, normal) : vec3(0, 1, 0));
            Colour colour = mesh->colours ? mesh->colours[vertex] : colour_clay;
            const float channels[] = {colour.r, colour.g, colour.b, 1};
            for (int c = 0; c < 4; c++)
                model.colours[at][c] = linear_channel(channels[c]);
        }
        model.corners[i] = numbers[vertex] - 1;
    }
    free(numbers);
    return model;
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
    NewModel model = gather(body, &crop, &mesh);
    bool ok = crop.count ? model_build(&model, glb, error)
                         : error_set(error, "%s: there is no triangle to export", body->path);
    void *owned[] = {model.positions_m, model.normals,  model.colours,
                     model.corners,     crop.triangles, (void *)mesh.normals};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    overlay_free(&overlay);
    return ok;
}
