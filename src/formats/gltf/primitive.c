/* The geometry and weights of a mesh's primitives. Strips and fans are unrolled. */
#include "base/memory.h"
#include "formats/gltf/draco.h"
#include "formats/gltf/extensions.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

typedef struct Reader {
    const Gltf *gltf;
    const cJSON *object, *attributes;
    const cJSON *morph_weights;
    int64_t mode;
    size_t set_count;
    size_t vertex_count; /* 0 when there is nothing to read */
    bool is_indexed;
    GltfAccessor indices;
    const cJSON *draco_ids;
    DracoMesh *draco;
} Reader;

static size_t count_keys(const cJSON *object, const char *prefix)
{
    size_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, object)
        count += text_starts_with(item->string, prefix);
    return count;
}

static bool open_reader(const Gltf *gltf, const Primitive *primitive, Reader *reader, Error *error)
{
    const cJSON *object = primitive->source;
    *reader = (Reader){gltf, object, .mode = MODE_TRIANGLES};
    reader->morph_weights = gltf_default_weights(gltf, primitive->node);
    if (!json_read_object(object, "attributes", JSON_REQUIRED, &reader->attributes, error) ||
        !json_read_integer(object, "mode", JSON_OPTIONAL, 0, MODE_FAN, &reader->mode, error))
        return false;
    if (reader->mode < MODE_TRIANGLES || !json_get(reader->attributes, "POSITION"))
        return true;
    GltfAccessor positions;
    if (!gltf_accessor_open(gltf, reader->attributes, "POSITION", GLTF_VEC3, &positions, error))
        return false;
    reader->vertex_count = positions.count;
    reader->set_count = count_keys(reader->attributes, "JOINTS_");
    if (reader->set_count != count_keys(reader->attributes, "WEIGHTS_"))
        return error_set(error, "attributes: each JOINTS_n needs its WEIGHTS_n, and the reverse");
    reader->is_indexed = json_get(object, "indices") != NULL;
    if (!reader->is_indexed)
        return true;
    if (!gltf_accessor_open(gltf, object, "indices", GLTF_SCALAR, &reader->indices, error))
        return false;
    return gltf_component_is_unsigned(reader->indices.component) ||
           error_set(error, "indices: must be unsigned integers");
}

static size_t count_triangles(const Reader *reader)
{
    size_t corners = reader->is_indexed ? reader->indices.count : reader->vertex_count;
    return reader->mode == MODE_TRIANGLES ? corners / 3 : corners < 3 ? 0 : corners - 2;
}

static bool measure(const Gltf *gltf, const Primitive *primitive, MeshSize *size, Error *error)
{
    Reader reader;
    if (!open_reader(gltf, primitive, &reader, error))
        return false;
    size_t vertices = reader.vertex_count;
    *size =
        (MeshSize){vertices, count_triangles(&reader), vertices * reader.set_count * SLOTS_PER_SET};
    const cJSON *weight;
    cJSON_ArrayForEach (weight, reader.morph_weights) {
        if (!isfinite(cJSON_GetNumberValue(weight)))
            return error_set(error, "the morph weights must be finite numbers");
        size->morph_offsets += 1 + (weight->valuedouble != 0 ? vertices : 0);
    }
    return true;
}

bool gltf_list_primitives(const Model *model, Primitive place, MeshSurvey *survey, Error *error)
{
    const Gltf *gltf = model->document;
    const cJSON *mesh = gltf->meshes.items[place.mesh], *primitives = NULL, *weights, *object;
    if (!json_read_array(mesh, "primitives", JSON_REQUIRED, &primitives, error) ||
        !json_read_array(mesh, "weights", JSON_OPTIONAL, &weights, error))
        return error_at(error, "meshes[%zu]", place.mesh);
    if (!json_read_array(gltf->node_objects.items[place.node], "weights", JSON_OPTIONAL, &weights,
                         error))
        return error_at(error, "nodes[%zu]", place.node);
    cJSON_ArrayForEach (object, primitives) {
        MeshSize size;
        place.source = object;
        if (!measure(gltf, &place, &size, error) || !survey_add(survey, &place, size, error))
            return primitive_error(&place, error);
        place.index++;
    }
    return true;
}

static bool has_own_data(const Gltf *gltf, const cJSON *object, const char *key)
{
    size_t index;
    Error ignored; /* opening the accessor reports it */
    return gltf_read_index(object, key, JSON_REQUIRED, gltf->accessors.count, "accessors", &index,
                           &ignored) &&
           json_get(gltf->accessors.items[index], "bufferView");
}

/* A file may carry a plain copy for readers that lack Draco. That copy is the one to read, since
 * it can be rewritten whole, and its vertices need not be in Draco's order. */
static bool has_plain_copy(const Reader *reader, const cJSON *packing)
{
    const cJSON *id;
    cJSON_ArrayForEach (id, json_get(packing, "attributes"))
        if (!id->string || !has_own_data(reader->gltf, reader->attributes, id->string))
            return false;
    return reader->indices.data && !gltf_requires_extension(reader->gltf->json, DRACO_EXTENSION);
}

static bool unpack_draco(Reader *reader, Error *error)
{
    const cJSON *packing = gltf_extension(reader->object, DRACO_EXTENSION);
    bool has_copy = packing && has_plain_copy(reader, packing);
    if (!packing || (has_copy && !draco_is_available()))
        return true;
    size_t view;
    if (!gltf_read_index(packing, "bufferView", JSON_REQUIRED, reader->gltf->view_count,
                         "buffer views", &view, error) ||
        !json_read_object(packing, "attributes", JSON_REQUIRED, &reader->draco_ids, error))
        return error_at(error, "%s", packing->string);
    DracoCounts most = {reader->vertex_count, count_triangles(reader)}, counts;
    reader->draco = draco_unpack(reader->gltf->views[view].bytes, most, &counts, error);
    if (!reader->draco)
        return error_at(error, "%s", packing->string);
    if (has_copy) { /* unpacked only to find damage, which other readers would meet */
        draco_free(reader->draco);
        reader->draco = NULL;
        reader->draco_ids = NULL;
        return true;
    }
    /* Draco merges and splits vertices, and not every exporter updates its accessors. */
    reader->vertex_count = counts.vertices;
    reader->mode = MODE_TRIANGLES;
    reader->is_indexed = true;
    draco_indices(reader->draco, &reader->indices);
    return true;
}

/* `object` is the primitive's attributes or one of its morph targets. */
static bool open_attribute(const Reader *reader, const cJSON *object, const char *name,
                           GltfShape shape, GltfAccessor *accessor, Error *error)
{
    if (!gltf_accessor_open(reader->gltf, object, name, shape, accessor, error))
        return false;
    if (object == reader->attributes && json_get(reader->draco_ids, name)) {
        size_t id;
        if (!gltf_read_size(reader->draco_ids, name, JSON_REQUIRED, &id, error))
            return false;
        if (!draco_attribute(reader->draco, (uint32_t)id, accessor, error))
            return error_at(error, "%s", name);
    }
    return accessor->count == reader->vertex_count ||
           error_set(error, "%s: has %zu elements for %zu vertices", name, accessor->count,
                     reader->vertex_count);
}

static double integer_step(const GltfAccessor *accessor)
{
    return accessor->normalised ? 1 / gltf_component_unit(accessor->component) : 1;
}

/* The coarsest to which any of them is rounded, or 0. */
static double position_step(const GltfAccessor *accessor, const double *positions)
{
    if (accessor->component != GLTF_F32)
        return integer_step(accessor);
    if (accessor->relative_step == 0)
        return accessor->float_step;
    double largest = 0;
    for (size_t i = 0; i < 3 * accessor->count; i++)
        largest = fmax(largest, fabs(positions[i]));
    return accessor->relative_step * largest;
}

/* `packing` is NULL for a morph target. */
static double *read_positions(const Reader *reader, const cJSON *object, Packing *packing,
                              Error *error)
{
    GltfAccessor accessor;
    if (!open_attribute(reader, object, "POSITION", GLTF_VEC3, &accessor, error))
        return NULL;
    double *positions = gltf_accessor_numbers(reader->gltf, &accessor, error);
    if (!positions)
        error_prepend(error, "POSITION");
    if (positions && packing) {
        packing->position_step_cm = CM_PER_M * position_step(&accessor, positions);
        packing->has_integer_positions = accessor.component != GLTF_F32;
    }
    return positions;
}

static bool apply_morphs(const Reader *reader, double *positions, Error *error)
{
    const cJSON *targets = NULL, *weights = reader->morph_weights;
    if (!json_read_array(reader->object, "targets", JSON_OPTIONAL, &targets, error))
        return false;
    const cJSON *target = targets ? targets->child : NULL,
                *weight = weights ? weights->child : NULL;
    for (size_t index = 0; target && weight;
         target = target->next, weight = weight->next, index++) {
        if (weight->valuedouble == 0 || !json_get(target, "POSITION"))
            continue;
        double *offsets = read_positions(reader, target, NULL, error);
        if (!offsets)
            return error_at(error, "targets[%zu]", index);
        for (size_t i = 0; i < 3 * reader->vertex_count; i++)
            positions[i] += weight->valuedouble * offsets[i];
        free(offsets);
    }
    return true;
}

/* Where corner `corner` of triangle `i` is in the list of indices. */
static size_t corner_place(int64_t mode, size_t i, size_t corner)
{
    if (mode == MODE_TRIANGLES)
        return 3 * i + corner;
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : i + 1 + corner;
    /* Every other triangle of a strip is turned over, to face the same way. */
    return i + (i % 2 && corner > 0 ? 3 - corner : corner);
}

static bool read_triangles(const Reader *reader, Primitive *primitive, Geometry *geometry,
                           Error *error)
{
    double *indices = NULL;
    if (reader->is_indexed) {
        indices = gltf_accessor_raw(reader->gltf, &reader->indices, error);
        if (!indices)
            return error_at(error, "indices");
    }
    bool ok = true;
    for (size_t i = 0; ok && indices && i < reader->indices.count; i++)
        if (indices[i] >= (double)reader->vertex_count)
            ok = error_set(
                error, "indices: element %zu: index %.0f is out of range: there are %zu vertices",
                i, indices[i], reader->vertex_count);
    primitive->triangle_count = count_triangles(reader);
    geometry->triangles = NEW(Triangle, primitive->triangle_count);
    for (size_t i = 0; ok && i < primitive->triangle_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t place = corner_place(reader->mode, i, corner);
            geometry->triangles[i].corners[corner] =
                indices ? (uint32_t)indices[place] : (uint32_t)place;
        }
    }
    free(indices);
    return ok;
}

typedef struct WeightSet {
    GltfAccessor joints, weights;
} WeightSet;

static bool open_set(const Reader *reader, size_t number, WeightSet *set, Error *error)
{
    char joints[32], weights[32];
    text_put(joints, sizeof joints, "JOINTS_%zu", number);
    text_put(weights, sizeof weights, "WEIGHTS_%zu", number);
    if (!open_attribute(reader, reader->attributes, joints, GLTF_VEC4, &set->joints, error) ||
        !open_attribute(reader, reader->attributes, weights, GLTF_VEC4, &set->weights, error))
        return false;
    if (!gltf_component_is_unsigned(set->joints.component) || set->joints.normalised)
        return error_set(error, "%s: must be unsigned integers, not normalised", joints);
    GltfComponent type = set->weights.component;
    if (type != GLTF_F32 && !((type == GLTF_U8 || type == GLTF_U16) && set->weights.normalised))
        return error_set(error, "%s: must be floats, or normalised 8- or 16-bit unsigned integers",
                         weights);
    return true;
}

static bool read_set(const Gltf *gltf, const WeightSet *set, size_t number, Primitive *primitive,
                     Error *error)
{
    double *joints = gltf_accessor_raw(gltf, &set->joints, error);
    double *weights = joints ? gltf_accessor_raw(gltf, &set->weights, error) : NULL;
    double divisor = gltf_component_unit(set->weights.component) / primitive->weight_unit;
    for (size_t vertex = 0; weights && vertex < primitive->vertex_count; vertex++) {
        WeightSlot *slots =
            primitive->slots + vertex * primitive->slots_per_vertex + number * SLOTS_PER_SET;
        for (size_t i = 0, at = vertex * SLOTS_PER_SET; i < SLOTS_PER_SET; i++, at++)
            slots[i] = (WeightSlot){(uint32_t)joints[at], (float)(weights[at] / divisor)};
    }
    bool ok = weights != NULL;
    free(joints);
    free(weights);
    return ok || error_at(error, "JOINTS_%zu and WEIGHTS_%zu", number, number);
}

static bool read_weights(const Reader *reader, Primitive *primitive, Error *error)
{
    WeightSet *sets = NEW(WeightSet, reader->set_count);
    bool ok = true;
    primitive->weight_unit = 1;
    for (size_t i = 0; ok && i < reader->set_count; i++) {
        ok = open_set(reader, i, &sets[i], error);
        /* Sets of different types meet as fractions. */
        double unit = ok ? gltf_component_unit(sets[i].weights.component) : 1;
        primitive->weight_unit = i == 0 || unit == primitive->weight_unit ? unit : 1;
        primitive->packing.has_packed_weights |= sets[i].weights.is_packed;
        /* A weight of 0 may have been rounded too. Integers must sum exactly, packed or not. */
        bool are_floats = sets[i].weights.component == GLTF_F32;
        if (are_floats)
            primitive->packing.sum_rounding += SLOTS_PER_SET * sets[i].weights.float_step / 2;
        primitive->packing.weight_step = fmax(primitive->packing.weight_step,
                                              are_floats ? sets[i].weights.float_step : 1 / unit);
    }
    if (ok) {
        primitive->slots_per_vertex = reader->set_count * SLOTS_PER_SET;
        primitive->slots = NEW(WeightSlot, primitive->vertex_count * primitive->slots_per_vertex);
    }
    for (size_t i = 0; ok && i < reader->set_count; i++)
        ok = read_set(reader->gltf, &sets[i], i, primitive, error);
    free(sets);
    return ok;
}

bool gltf_read_primitive(const Model *model, Primitive *primitive, Geometry *geometry, Error *error)
{
    Reader reader;
    if (!open_reader(model->document, primitive, &reader, error) || !unpack_draco(&reader, error))
        return false;
    primitive->vertex_count = reader.vertex_count;
    primitive->packing.needs_draco = reader.draco != NULL;
    geometry->positions_m = read_positions(&reader, reader.attributes, &primitive->packing, error);
    bool ok = geometry->positions_m && apply_morphs(&reader, geometry->positions_m, error) &&
              read_triangles(&reader, primitive, geometry, error) &&
              read_weights(&reader, primitive, error);
    draco_free(reader.draco);
    return ok;
}
