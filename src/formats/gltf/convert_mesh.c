#include <meshoptimizer.h>
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/convert.h"

/* One glTF primitive: the triangles of one material, or all of them. */
typedef struct Piece {
    cJSON *object;
    size_t vertex_count;
    uint32_t *sources; /* for each of its vertices, the one in the model's primitive */
    uint32_t *corners; /* and a corner there that has its surface; or NULL */
    Vec3 *positions_m; /* from which each target's default weight is taken out in turn */
} Piece;

static void add_attribute(GltfWriter *writer, const Piece *piece, const char *name,
                          WriteArray array)
{
    array.count = piece->vertex_count;
    array.target = WRITE_VERTICES;
    gltf_writer_add_array(writer, json_get(piece->object, "attributes"), name, array);
}

static void add_weights(GltfWriter *writer, const Piece *piece, const Primitive *primitive,
                        const WeightSlot *slots)
{
    size_t count = piece->vertex_count * SLOTS_PER_SET;
    uint16_t *joints = NEW(uint16_t, count);
    float *weights = NEW(float, count);
    for (size_t set = 0; set < primitive->slots_per_vertex / SLOTS_PER_SET; set++) {
        for (size_t i = 0; i < count; i++) {
            WeightSlot slot =
                slots[piece->sources[i / SLOTS_PER_SET] * primitive->slots_per_vertex +
                      set * SLOTS_PER_SET + i % SLOTS_PER_SET];
            joints[i] = (uint16_t)slot.joint;
            weights[i] = (float)(slot.weight / primitive->weight_unit);
        }
        char name[32];
        text_put(name, sizeof name, "JOINTS_%zu", set);
        add_attribute(writer, piece, name, (WriteArray){joints, .width = SLOTS_PER_SET, GLTF_U16});
        text_put(name, sizeof name, "WEIGHTS_%zu", set);
        add_attribute(writer, piece, name, (WriteArray){weights, .width = SLOTS_PER_SET, GLTF_F32});
    }
    free(joints);
    free(weights);
}

static void add_surface(GltfWriter *writer, const Piece *piece, const Surface *surface)
{
    static const char *const names[SURFACE_KIND_COUNT] = {"NORMAL", "TEXCOORD_%zu", "COLOR_%zu"};
    size_t seen[SURFACE_KIND_COUNT] = {0};
    for (size_t i = 0; i < surface->layer_count; i++) {
        const SurfaceLayer *layer = &surface->layers[i];
        size_t width = surface_widths[layer->kind];
        float *values = NEW(float, width * piece->vertex_count);
        for (size_t v = 0; v < piece->vertex_count; v++)
            memcpy(values + width * v, layer->values + width * piece->corners[v],
                   width * sizeof(float));
        char name[32];
        text_put(name, sizeof name, names[layer->kind], seen[layer->kind]++);
        add_attribute(writer, piece, name, (WriteArray){values, .width = (int)width, GLTF_F32});
        free(values);
    }
}

static void put_floats(float out[3], Vec3 v)
{
    memcpy(out, (float[]){gltf_float(v.x), gltf_float(v.y), gltf_float(v.z)}, sizeof(float[3]));
}

static void add_positions(GltfWriter *writer, const Piece *piece)
{
    float(*positions_m)[3] = memory_new(piece->vertex_count, sizeof *positions_m);
    for (size_t v = 0; v < piece->vertex_count; v++)
        put_floats(positions_m[v], piece->positions_m[v]);
    add_attribute(writer, piece, "POSITION",
                  (WriteArray){positions_m, .width = 3, GLTF_F32, .bounded = true});
    free(positions_m);
}

/* As a sparse accessor, since a target moves few vertices. `offsets_m` may be NULL. */
static void add_target(GltfWriter *writer, Piece *piece, const double *offsets_m, double weight)
{
    uint32_t *moved = NEW(uint32_t, piece->vertex_count);
    float(*values_m)[3] = memory_new(piece->vertex_count + 1, sizeof *values_m);
    size_t count = 0;
    for (uint32_t v = 0; offsets_m && v < piece->vertex_count; v++) {
        Vec3 offset_m = vec3_from(offsets_m + 3 * (size_t)piece->sources[v]);
        if (offset_m.x == 0 && offset_m.y == 0 && offset_m.z == 0)
            continue;
        piece->positions_m[v] = vec3_add_scaled(piece->positions_m[v], offset_m, -weight);
        put_floats(values_m[count], offset_m);
        moved[count++] = v;
    }
    cJSON *targets = json_get(piece->object, "targets");
    cJSON_AddNumberToObject(
        json_append_object(targets ? targets : cJSON_AddArrayToObject(piece->object, "targets")),
        "POSITION", gltf_writer_add_sparse(writer, piece->vertex_count, moved, values_m[0], count));
    free(moved);
    free(values_m);
}

static bool add_targets(Converter *converter, const Primitive *primitive, Piece *pieces,
                        size_t count)
{
    const Model *model = converter->edit->model;
    size_t target_count;
    MorphTarget *targets = model->format->list_morphs(model, primitive->node, &target_count);
    converter->offset_count += target_count * (primitive->vertex_count + count);
    bool ok = model_within_limit(converter->offset_count, MODEL_MAX_MORPH_OFFSETS, "morph offsets",
                                 converter->error);
    for (size_t i = 0; ok && i < target_count; i++) {
        double *offsets_m;
        ok = model->format->read_morph(model, primitive, i, &offsets_m, converter->error);
        FOR_EACH (Piece, piece, pieces, count)
            add_target(&converter->writer, piece, offsets_m, targets[i].default_weight);
        free(offsets_m);
    }
    free(targets);
    return ok;
}

/* Makes one vertex of each set of corners that agree in everything. `indices` comes as places among
 * the primitive's corners, and leaves as the piece's vertices. */
static void merge_corners(Piece *piece, const Surface *surface, const uint32_t *vertex_of,
                          uint32_t *indices, size_t count)
{
    size_t bytes = sizeof *vertex_of;
    for (size_t i = 0; i < surface->layer_count; i++)
        bytes += surface_widths[surface->layers[i].kind] * sizeof(float);
    Text rows = {0};
    for (size_t c = 0; c < count; c++) {
        text_add_bytes(&rows, &vertex_of[indices[c]], sizeof *vertex_of);
        for (size_t i = 0; i < surface->layer_count; i++) {
            size_t width = surface_widths[surface->layers[i].kind];
            text_add_bytes(&rows, surface->layers[i].values + width * indices[c],
                           width * sizeof(float));
        }
    }
    unsigned *merged = NEW(unsigned, count);
    piece->vertex_count = meshopt_generateVertexRemap(merged, NULL, count, rows.data, count, bytes);
    piece->sources = NEW(uint32_t, piece->vertex_count);
    piece->corners = NEW(uint32_t, piece->vertex_count);
    for (size_t c = 0; c < count; c++) {
        piece->corners[merged[c]] = indices[c];
        piece->sources[merged[c]] = vertex_of[indices[c]];
        indices[c] = merged[c];
    }
    free(merged);
    text_free(&rows);
}

static void keep_vertices(Piece *piece)
{
    piece->sources = NEW(uint32_t, piece->vertex_count);
    for (uint32_t v = 0; v < piece->vertex_count; v++)
        piece->sources[v] = v;
}

static int material_number(Converter *converter, const SurfaceMaterial *material)
{
    while (converter->material_room <= material->number)
        *APPEND(converter->materials, converter->material_room) = -1;
    int *number = &converter->materials[material->number];
    if (*number >= 0)
        return *number;
    cJSON *object = gltf_writer_add_named(&converter->writer, "materials", material->name);
    cJSON *finish = cJSON_AddObjectToObject(object, "pbrMetallicRoughness");
    for (size_t i = 0; i < 4; i++)
        gltf_append_number(finish, "baseColorFactor",
                           i < 3 ? fmax(0, fmin(material->colour[i], 1)) : 1);
    cJSON_AddNumberToObject(finish, "metallicFactor", 0);
    return *number = (int)converter->material_count++;
}

/* A new array. With no surface there is one, which has every vertex under its own number. */
static Piece *cut_pieces(Converter *converter, const Mesh *mesh, const Primitive *primitive,
                         const Surface *surface, cJSON *object, size_t *count)
{
    size_t corner_count = 3 * primitive->triangle_count;
    uint32_t *vertex_of = NEW(uint32_t, corner_count), *indices = NEW(uint32_t, corner_count);
    for (size_t c = 0; c < corner_count; c++)
        vertex_of[c] = mesh->triangles[primitive->first_triangle + c / 3].corners[c % 3] -
                       (uint32_t)primitive->first_vertex;
    Piece *pieces = NULL;
    for (size_t material = 0; material == 0 || material < surface->material_count; material++) {
        size_t used = 0;
        for (uint32_t c = 0; c < corner_count; c++)
            if (!surface->material_of || surface->material_of[c / 3] == material)
                indices[used++] = surface->material_of ? c : vertex_of[c];
        if (used == 0)
            continue;
        Piece *piece = APPEND(pieces, *count);
        *piece =
            (Piece){json_append_object(json_get(object, "primitives")), primitive->vertex_count};
        cJSON_AddObjectToObject(piece->object, "attributes");
        if (surface->material_of)
            merge_corners(piece, surface, vertex_of, indices, used);
        else
            keep_vertices(piece);
        gltf_writer_add_array(&converter->writer, piece->object, "indices",
                              (WriteArray){indices, used, 1, GLTF_U32, WRITE_INDICES});
        if (surface->material_count)
            cJSON_AddNumberToObject(piece->object, "material",
                                    material_number(converter, &surface->materials[material]));
        piece->positions_m = NEW(Vec3, piece->vertex_count);
        for (size_t v = 0; v < piece->vertex_count; v++)
            piece->positions_m[v] = vec3_scale(
                mesh->positions_cm[primitive->first_vertex + piece->sources[v]], 1 / CM_PER_M);
    }
    free(vertex_of);
    free(indices);
    return pieces;
}

bool gltf_convert_primitive(Converter *converter, const Mesh *mesh, const Primitive *primitive,
                            const WeightSlot *slots, cJSON *object)
{
    const Model *model = converter->edit->model;
    Surface surface = {0};
    size_t count = 0;
    bool ok = model_within_limit(primitive->binding_count, UINT16_MAX + 1, "joints in one skin",
                                 converter->error) &&
              (!converter->edit->carries_surface ||
               model->format->read_surface(model, primitive, &surface, converter->error));
    Piece *pieces = ok ? cut_pieces(converter, mesh, primitive, &surface, object, &count) : NULL;
    ok = ok && add_targets(converter, primitive, pieces, count);
    FOR_EACH (Piece, piece, pieces, count) {
        add_positions(&converter->writer, piece);
        add_surface(&converter->writer, piece, &surface);
        add_weights(&converter->writer, piece, primitive, slots);
        free(piece->sources);
        free(piece->corners);
        free(piece->positions_m);
    }
    free(pieces);
    for (size_t i = 0; i < surface.layer_count; i++)
        free(surface.layers[i].values);
    free(surface.materials);
    free(surface.material_of);
    return ok;
}
