/* A packed turntable is JSON in a zlib stream. Runs store it, so the viewer must go on reading each
 * version. Its keys are those of turntable.h, and each long array is a series:
 *
 *     {"stride": 3, "step": 0.01, "values": [...]}
 *
 * To read one, add to each value the sum `stride` places before it, unless that is 0, and multiply
 * by `step`. Small whole numbers deflate well. A number that is not finite becomes 0. */
#include <libdeflate.h>

#include "base/memory.h"
#include "picture/turntable.h"

enum { VERSION = 1, DEFLATE_LEVEL = 6 };
/* How many steps make the radius of the view, or 1. */
enum { PLACE_STEPS = 1 << 11, MATRIX_STEPS = 1 << 13, WEIGHT_STEPS = 255, COLOUR_STEPS = 31 };

typedef struct Series {
    double *values;
    size_t count;
} Series;

static void put(Series *series, double value)
{
    *APPEND(series->values, series->count) = isfinite(value) ? value : 0;
}

static void put_points(Series *series, const Vec3 *points, size_t count)
{
    FOR_EACH (const Vec3, point, points, count) {
        put(series, point->x);
        put(series, point->y);
        put(series, point->z);
    }
}

/* Empties the series. */
static void add_series(cJSON *json, const char *key, Series *series, size_t stride, double step)
{
    static const double most_steps = 1e15; /* the viewer's sums stay exact */
    Text values = {0};
    FOR_EACH (double, value, series->values, series->count) {
        size_t at = (size_t)(value - series->values);
        *value = round(clamp(*value / step, -most_steps, most_steps));
        text_addf(&values, at ? ",%lld" : "[%lld",
                  (long long)(*value - (stride && at >= stride ? *(value - stride) : 0)));
    }
    text_add(&values, series->count ? "]" : "[]");
    cJSON *object = cJSON_AddObjectToObject(json, key);
    cJSON_AddNumberToObject(object, "stride", (double)stride);
    cJSON_AddNumberToObject(object, "step", step);
    cJSON_AddRawToObject(object, "values", values.data);
    text_free(&values);
    free(series->values);
    *series = (Series){0};
}

static void add_points(cJSON *json, const char *key, const Vec3 *points, size_t count, double step)
{
    Series series = {0};
    put_points(&series, points, count);
    add_series(json, key, &series, 3, step);
}

static void add_shares(cJSON *json, const char *key, const float *shares, size_t count)
{
    if (!shares)
        return;
    Series series = {0};
    FOR_EACH (const float, share, shares, count)
        put(&series, clamp(*share, 0, 1));
    add_series(json, key, &series, 0, 1.0 / COLOUR_STEPS);
}

static void add_influences(cJSON *json, const TurntableMesh *mesh)
{
    Series counts = {0}, bindings = {0}, weights = {0};
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        put(&counts, mesh->influence_start[vertex + 1] - mesh->influence_start[vertex]);
        /* Rounding the running sum keeps the whole at 1. */
        double sum = 0, given = 0;
        for (size_t i = mesh->influence_start[vertex]; i < mesh->influence_start[vertex + 1]; i++) {
            sum += mesh->influences[i].weight;
            double share = round(sum * WEIGHT_STEPS) / WEIGHT_STEPS - given;
            given += share;
            put(&bindings, mesh->influences[i].binding);
            put(&weights, share);
        }
    }
    add_series(json, "influence_counts", &counts, 0, 1);
    add_series(json, "influence_bindings", &bindings, 0, 1);
    add_series(json, "influence_weights", &weights, 0, 1.0 / WEIGHT_STEPS);
}

/* "axes" has each matrix's three columns, and "origins" its translation. */
static void add_palettes(cJSON *json, const TurntableMesh *mesh, size_t frame_count, double step_cm)
{
    Series axes = {0}, origins = {0};
    FOR_EACH (const Affine, matrix, mesh->palettes, frame_count * mesh->binding_count) {
        put_points(&axes, (Vec3[]){matrix->x, matrix->y, matrix->z}, 3);
        put_points(&origins, &matrix->origin, 1);
    }
    cJSON_AddNumberToObject(json, "binding_count", (double)mesh->binding_count);
    add_series(json, "axes", &axes, 9 * mesh->binding_count, 1.0 / MATRIX_STEPS);
    add_series(json, "origins", &origins, 3 * mesh->binding_count, step_cm);
}

static void add_morph(cJSON *json, const TurntableMorph *morph, size_t frame_count, double step_cm)
{
    Series vertices = {0};
    FOR_EACH (const uint32_t, vertex, morph->vertices, morph->count)
        put(&vertices, *vertex);
    add_series(json, "vertices", &vertices, 1, 1);
    add_points(json, "offsets_cm", morph->offsets_cm, morph->count, step_cm);
    json_add_numbers(json, "weights", morph->weights, frame_count);
}

static void add_mesh(cJSON *json, const TurntableMesh *mesh, size_t frame_count, double step_cm)
{
    Series corners = {0};
    FOR_EACH (const Triangle, triangle, mesh->triangles, mesh->triangle_count)
        for (int i = 0; i < 3; i++)
            put(&corners, triangle->corners[i]);
    json_add_string(json, "name", mesh->name);
    add_points(json, "bind_cm", mesh->bind_cm, mesh->vertex_count, step_cm);
    add_series(json, "triangles", &corners, 1, 1);
    add_influences(json, mesh);
    add_palettes(json, mesh, frame_count, step_cm);
    add_shares(json, "harm", mesh->harm, mesh->vertex_count);
    add_shares(json, "weights", mesh->weights, mesh->vertex_count);
    cJSON *morphs = cJSON_AddArrayToObject(json, "morphs");
    FOR_EACH (const TurntableMorph, morph, mesh->morphs, mesh->morph_count)
        add_morph(json_append_object(morphs), morph, frame_count, step_cm);
    cJSON *joints = cJSON_AddArrayToObject(json, "joints");
    FOR_EACH (const TurntableJoint, joint, mesh->joints, mesh->joint_count) {
        cJSON *item = json_append_object(joints);
        json_add_string(item, "name", joint->name);
        cJSON_AddNumberToObject(item, "parent", joint->parent);
        cJSON_AddBoolToObject(item, "is_blamed", joint->is_blamed);
        add_points(item, "places_cm", joint->places_cm, frame_count, step_cm);
    }
}

static void add_vector(cJSON *json, const char *key, Vec3 v)
{
    json_add_numbers(json, key, (double[]){v.x, v.y, v.z}, 3);
}

static cJSON *json_of(const Turntable *table)
{
    double step_cm = table->radius_cm / PLACE_STEPS;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "version", VERSION);
    cJSON_AddNumberToObject(json, "shown", (double)table->shown);
    cJSON_AddBoolToObject(json, "is_smooth", table->is_smooth);
    add_vector(json, "forward", table->forward);
    add_vector(json, "up", table->up);
    cJSON_AddNumberToObject(json, "radius_cm", table->radius_cm);
    json_add_string(json, "harm_title", table->harm_title);
    json_add_string(json, "bone", table->bone);
    cJSON *frames = cJSON_AddArrayToObject(json, "frames");
    FOR_EACH (const TurntableFrame, frame, table->frames, table->frame_count) {
        cJSON *item = json_append_object(frames);
        json_add_string(item, "label", frame->label);
        cJSON_AddNumberToObject(item, "time_s", frame->time_s);
        add_vector(item, "centre_cm", frame->centre_cm);
    }
    cJSON *meshes = cJSON_AddArrayToObject(json, "meshes");
    FOR_EACH (const TurntableMesh, mesh, table->meshes, table->mesh_count)
        add_mesh(json_append_object(meshes), mesh, table->frame_count, step_cm);
    cJSON *marks = cJSON_AddArrayToObject(json, "marks");
    FOR_EACH (const TurntableMark, mark, table->marks, table->mark_count) {
        cJSON *item = json_append_object(marks);
        json_add_string(item, "name", mark->name);
        cJSON_AddBoolToObject(item, "has_trail", mark->has_trail);
        add_points(item, "places_cm", mark->places_cm, table->frame_count, step_cm);
    }
    return json;
}

void turntable_pack(const Turntable *table, Text *bytes)
{
    Text text = {0};
    cJSON *json = json_of(table);
    json_add_text(&text, json, JSON_COMPACT);
    cJSON_Delete(json);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!compressor)
        memory_exhausted();
    size_t room = libdeflate_zlib_compress_bound(compressor, text.length);
    char *packed = NEW(char, room);
    text_add_bytes(bytes, packed,
                   libdeflate_zlib_compress(compressor, text.data, text.length, packed, room));
    free(packed);
    libdeflate_free_compressor(compressor);
    text_free(&text);
}
