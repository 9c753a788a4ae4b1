#include "formats/gltf/accessor.h"

#include <string.h>

#include "base/memory.h"

static const struct {
    size_t bytes;
    double unit;
} components[] = {
    [0] = {1, INT8_MAX},
    [GLTF_U8 - GLTF_I8] = {1, UINT8_MAX},
    [GLTF_I16 - GLTF_I8] = {2, INT16_MAX},
    [GLTF_U16 - GLTF_I8] = {2, UINT16_MAX},
    [GLTF_U32 - GLTF_I8] = {4, UINT32_MAX},
    [GLTF_F32 - GLTF_I8] = {4, 1},
};

static const char *const shape_names[] = {
    [GLTF_SCALAR] = "SCALAR", [GLTF_VEC3] = "VEC3", [GLTF_VEC4] = "VEC4", [GLTF_MAT4] = "MAT4"};

size_t gltf_component_bytes(GltfComponent component)
{
    return component >= GLTF_I8 && component <= GLTF_F32 ? components[component - GLTF_I8].bytes
                                                         : 0;
}

double gltf_component_unit(GltfComponent component)
{
    return components[component - GLTF_I8].unit;
}

bool gltf_component_is_unsigned(GltfComponent component)
{
    return component == GLTF_U8 || component == GLTF_U16 || component == GLTF_U32;
}

static bool read_component(const cJSON *object, GltfComponent *component, Error *error)
{
    size_t code;
    if (!gltf_read_size(object, "componentType", JSON_REQUIRED, &code, error))
        return false;
    *component = (GltfComponent)code;
    return gltf_component_bytes(*component) > 0 ||
           error_set(error, "componentType: %zu is not a type that glTF defines", code);
}

/* Finds `count` elements at an object's bufferView and byteOffset. Without `stride` they are
 * tightly packed, whatever the view says. */
static bool locate(const Gltf *gltf, const cJSON *object, size_t count, size_t element_bytes,
                   const uint8_t **data, size_t *stride, Error *error)
{
    size_t index, offset;
    if (!gltf_read_index(object, "bufferView", JSON_REQUIRED, gltf->view_count, "buffer views",
                         &index, error) ||
        !gltf_read_size(object, "byteOffset", JSON_OPTIONAL, &offset, error))
        return false;
    const GltfView *view = &gltf->views[index];
    if (view->has_colour_filter)
        return error_set(error,
                         "bufferViews[%zu] has meshopt's COLOR filter, which is only for colours; "
                         "pack it again without that filter",
                         index);
    size_t step = stride && view->stride ? view->stride : element_bytes;
    if (step < element_bytes)
        return error_set(error, "its elements have %zu bytes, but bufferViews[%zu] steps by %zu",
                         element_bytes, index, step);
    uint64_t span = count ? (uint64_t)(count - 1) * step + element_bytes : 0;
    if (offset > view->bytes.length || span > view->bytes.length - offset)
        return error_set(error,
                         "%zu elements from byte %zu run past the %zu bytes of bufferViews[%zu]",
                         count, offset, view->bytes.length, index);
    *data = view->bytes.data + offset;
    if (stride)
        *stride = step;
    return true;
}

static size_t element_bytes(const GltfAccessor *accessor)
{
    return gltf_component_bytes(accessor->component) * accessor->shape;
}

static bool open_sparse(const Gltf *gltf, const cJSON *sparse, GltfAccessor *accessor, Error *error)
{
    if (!gltf_read_size(sparse, "count", JSON_REQUIRED, &accessor->sparse_count, error))
        return false;
    size_t count = accessor->sparse_count;
    if (count > accessor->count)
        return error_set(error, "count: %zu is more than the accessor's %zu", count,
                         accessor->count);
    const cJSON *indices = json_get(sparse, "indices");
    if (!read_component(indices, &accessor->sparse_component, error) ||
        !locate(gltf, indices, count, gltf_component_bytes(accessor->sparse_component),
                &accessor->sparse_indices, NULL, error))
        return error_at(error, "indices");
    if (!gltf_component_is_unsigned(accessor->sparse_component))
        return error_set(error, "indices: must be unsigned integers");
    return locate(gltf, json_get(sparse, "values"), count, element_bytes(accessor),
                  &accessor->sparse_values, NULL, error) ||
           error_at(error, "values");
}

static bool open_object(const Gltf *gltf, const cJSON *object, GltfAccessor *accessor, Error *error)
{
    const char *type = json_string_or(object, "type", "missing");
    if (!text_equal(type, shape_names[accessor->shape]))
        return error_set(error, "type: is %.20s, but must be %s here", type,
                         shape_names[accessor->shape]);
    if (!read_component(object, &accessor->component, error) ||
        !gltf_read_size(object, "count", JSON_REQUIRED, &accessor->count, error) ||
        !json_read_bool(object, "normalized", JSON_OPTIONAL, &accessor->normalised, error))
        return false;
    if (json_get(object, "bufferView") &&
        !locate(gltf, object, accessor->count, element_bytes(accessor), &accessor->data,
                &accessor->stride, error))
        return false;
    if (accessor->data) {
        const GltfView *view = &gltf->views[(size_t)json_number_or(object, "bufferView", 0)];
        accessor->is_packed = view->is_packed;
        accessor->float_step = view->float_step;
        accessor->relative_step = view->relative_step;
    }
    const cJSON *sparse = json_get(object, "sparse");
    return !sparse || open_sparse(gltf, sparse, accessor, error) || error_at(error, "sparse");
}

bool gltf_accessor_open(const Gltf *gltf, const cJSON *object, const char *key, GltfShape shape,
                        GltfAccessor *accessor, Error *error)
{
    *accessor = (GltfAccessor){.shape = shape};
    if (!gltf_read_index(object, key, JSON_REQUIRED, gltf->accessors.count, "accessors",
                         &accessor->index, error))
        return false;
    return open_object(gltf, gltf->accessors.items[accessor->index], accessor, error) ||
           error_at(error, "%s: accessors[%zu]", key, accessor->index);
}

static inline double component_at(const uint8_t *bytes, size_t i, GltfComponent component)
{
    switch (component) {
    case GLTF_I8:
        return (int8_t)bytes[i];
    case GLTF_U8:
        return bytes[i];
    case GLTF_I16:
        return (int16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8);
    case GLTF_U16:
        return bytes[2 * i] | bytes[2 * i + 1] << 8;
    case GLTF_U32:
        return gltf_u32_at(bytes + 4 * i);
    case GLTF_F32:
        break;
    }
    uint32_t bits = gltf_u32_at(bytes + 4 * i);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static void read_element(const GltfAccessor *accessor, const uint8_t *bytes, double *numbers)
{
    for (size_t i = 0; i < accessor->shape; i++)
        numbers[i] = component_at(bytes, i, accessor->component);
}

double *gltf_accessor_raw(const Gltf *gltf, const GltfAccessor *accessor, Error *error)
{
    /* Zeros take no room in the file, but whatever they go with does. */
    if (!accessor->data && accessor->count > gltf->byte_count) {
        error_write(error,
                    "accessors[%zu]: claims %zu elements with no data, in %zu bytes of model",
                    accessor->index, accessor->count, gltf->byte_count);
        return NULL;
    }
    size_t width = accessor->shape;
    double *numbers = NEW(double, accessor->count *width);
    for (size_t i = 0; accessor->data && i < accessor->count; i++)
        read_element(accessor, accessor->data + i * accessor->stride, numbers + i * width);
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        size_t at = (size_t)component_at(accessor->sparse_indices, i, accessor->sparse_component);
        if (at >= accessor->count) {
            error_write(error,
                        "accessors[%zu]: sparse: index %zu is out of range: there are %zu elements",
                        accessor->index, at, accessor->count);
            free(numbers);
            return NULL;
        }
        read_element(accessor, accessor->sparse_values + i * element_bytes(accessor),
                     numbers + at * width);
    }
    return numbers;
}

double *gltf_accessor_numbers(const Gltf *gltf, const GltfAccessor *accessor, Error *error)
{
    double *numbers = gltf_accessor_raw(gltf, accessor, error);
    bool is_fraction = accessor->normalised && accessor->component != GLTF_F32;
    double unit = gltf_component_unit(accessor->component);
    for (size_t i = 0; numbers && i < accessor->count * accessor->shape; i++) {
        if (is_fraction)
            numbers[i] = clamp(numbers[i] / unit, -1, 1);
        if (!isfinite(numbers[i])) {
            error_write(error, "accessors[%zu]: element %zu is not a finite number",
                        accessor->index, i / accessor->shape);
            free(numbers);
            return NULL;
        }
    }
    return numbers;
}
