/* The heat map as a model: one unskinned mesh in the pose, with the heat as vertex colours. */
#include "base/memory.h"
#include "formats/formats.h"
#include "picture/body_picture_content.h"

typedef struct Ranked {
    double distance_cm;
    Triangle triangle;
} Ranked;

static int nearest_first(const void *a, const void *b)
{
    const Ranked *first = a, *second = b;
    return (first->distance_cm > second->distance_cm) - (first->distance_cm < second->distance_cm);
}

static void keep_nearest(Crop *crop, const Body *body, size_t most)
{
    Ranked *ranked = NEW(Ranked, crop->triangle_count);
    for (size_t i = 0; i < crop->triangle_count; i++)
        ranked[i] =
            (Ranked){vec3_distance(body->rest_cm[crop->triangles[i].corners[0]], crop->centre_cm),
                     crop->triangles[i]};
    qsort(ranked, crop->triangle_count, sizeof *ranked, nearest_first);
    crop->triangle_count = most;
    for (size_t i = 0; i < most; i++)
        crop->triangles[i] = ranked[i].triangle;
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
                      crop->triangle_count,
                      memory_new(most, sizeof *model.positions_m),
                      memory_new(most, sizeof *model.normals),
                      NEW(uint32_t, 3 * crop->triangle_count),
                      memory_new(most, sizeof *model.colours)};
    uint32_t *numbers = NEW(uint32_t, most); /* from 1 */
    for (size_t i = 0; i < 3 * crop->triangle_count; i++) {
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
    Crop crops[MOST_CROPS];
    /* Patches' crops would repeat the body's triangles. */
    PictureDef whole = {FRAME_BODY};
    int count =
        crops_choose(character, def->frame == FRAME_WEIGHTS ? &whole : def, &overlay, crops);
    Crop crop = crops[0];
    for (int i = 1; i < count; i++) {
        for (size_t t = 0; t < crops[i].triangle_count; t++)
            *APPEND(crop.triangles, crop.triangle_count) = crops[i].triangles[t];
        crop_free(&crops[i]);
    }
    if (def->vertex_count)
        crop.centre_cm = body->rest_cm[def->vertices[0]];
    if (most_triangles && crop.triangle_count > most_triangles)
        keep_nearest(&crop, body, most_triangles);
    RenderMesh mesh = {.positions = vertices_cm,
                       .colours = overlay.colours,
                       .vertex_count = body->vertex_count,
                       .indices = (const uint32_t *)crop.triangles,
                       .triangle_count = crop.triangle_count};
    mesh.normals = render_normals(&mesh);
    NewModel model = gather(body, &crop, &mesh);
    bool ok = crop.triangle_count
                  ? model_build(&model, glb, error)
                  : error_set(error, "%s: there is no triangle to export", body->path);
    free(model.positions_m);
    free(model.normals);
    free(model.colours);
    free(model.corners);
    free((void *)mesh.normals);
    crop_free(&crop);
    overlay_free(&overlay);
    return ok;
}
