#include "formats/gltf/meshopt.h"

#include <meshoptimizer.h>

#include "base/memory.h"

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR };

static const char *const mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const filter_names[] = {"NONE",        "OCTAHEDRAL", "QUATERNION",
                                           "EXPONENTIAL", "COLOR",      NULL};

static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
    [ATTRIBUTES] = meshopt_decodeVertexBuffer,
    [TRIANGLES] = meshopt_decodeIndexBuffer,
    [INDICES] = meshopt_decodeIndexSequence,
};

/* Colours are never read, so theirs is left undone. */
static void (*const filters[COLOR + 1])(void *, size_t, size_t) = {
    [OCTAHEDRAL] = meshopt_decodeFilterOct,
    [QUATERNION] = meshopt_decodeFilterQuat,
    [EXPONENTIAL] = meshopt_decodeFilterExp,
};

/* The tightest packing spends two bits on a run of 256 equal bytes. */
enum { MAX_PACKING_RATIO = 1024 };

const cJSON *meshopt_extension(const cJSON *object)
{
    const cJSON *extension = gltf_extension(object, "EXT_meshopt_compression");
    return extension ? extension : gltf_extension(object, "KHR_meshopt_compression");
}

/* The library aborts on a layout that it does not expect. */
static bool is_legal_layout(int mode, int filter, size_t count, size_t stride)
{
    if (mode != ATTRIBUTES)
        return filter == NONE && (stride == 2 || stride == 4) &&
               (mode == INDICES || count % 3 == 0);
    if (filter == QUATERNION)
        return stride == 8;
    if (filter == OCTAHEDRAL || filter == COLOR)
        return stride == 4 || stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

/* KHR_meshopt_compression adds version 1 of the attribute stream, which came with release 0.23. */
bool meshopt_is_too_new(GltfBytes packed)
{
    enum { ATTRIBUTES_V1_HEADER = 0xa1 };
    return MESHOPTIMIZER_VERSION < 230 && packed.length > 0 &&
           packed.data[0] == ATTRIBUTES_V1_HEADER;
}

/* Before the exponential filter, each word is a signed exponent over a signed mantissa of 24 bits.
 * The largest of the numbers that share an exponent has at least half the widest mantissa. */
static void measure_steps(const uint32_t *words, size_t count, GltfView *view)
{
    int widest = 0;
    for (size_t i = 0; i < count; i++) {
        int mantissa = abs((int32_t)(words[i] & 0x7fffff) - (int32_t)(words[i] & 0x800000));
        double step = ldexp(1, (int8_t)(words[i] >> 24));
        if (mantissa != 0 && mantissa * step < 1)
            view->float_step = fmax(view->float_step, step);
        widest = mantissa > widest ? mantissa : widest;
    }
    view->relative_step = widest ? 2.0 / widest : 0;
}

bool meshopt_unpack(const Gltf *gltf, const cJSON *extension, GltfBytes packed, GltfView *view,
                    Error *error)
{
    size_t count, stride;
    int mode = ATTRIBUTES, filter = NONE;
    if (!gltf_read_size(extension, "count", JSON_REQUIRED, &count, error) ||
        !gltf_read_size(extension, "byteStride", JSON_REQUIRED, &stride, error) ||
        !gltf_read_choice(extension, "mode", JSON_REQUIRED, mode_names, &mode, error) ||
        !gltf_read_choice(extension, "filter", JSON_OPTIONAL, filter_names, &filter, error))
        return false;
    if (!is_legal_layout(mode, filter, count, stride))
        return error_set(error, "mode %s with filter %s cannot hold %zu items of %zu bytes",
                         mode_names[mode], filter_names[filter], count, stride);
    if (meshopt_is_too_new(packed))
        return error_set(error,
                         "the data needs meshoptimizer 0.23, this build has 0.%d, and no fallback "
                         "buffer can be read; pack it with EXT_meshopt_compression (gltfpack -ce "
                         "ext) or with a fallback (gltfpack -cf)",
                         MESHOPTIMIZER_VERSION / 10);
    uint64_t length = (uint64_t)count * stride;
    if (length / MAX_PACKING_RATIO > packed.length)
        return error_set(error, "count: %zu items cannot come from %zu bytes", count,
                         packed.length);
    if (!model_within_limit(gltf->byte_count + length, MODEL_MAX_BYTES, "unpacked bytes", error))
        return false;
    if ((gltf->byte_count + length) / MAX_PACKING_RATIO > gltf->model->stored_bytes)
        return error_set(error, "its views unpack the same data again and again; export it again");
    void *bytes = memory_new(count, stride);
    if (decoders[mode](bytes, count, stride, packed.data, packed.length) != 0) {
        free(bytes);
        return error_set(error, "the data is damaged; export the model again");
    }
    view->has_colour_filter = filter == COLOR;
    if (filter == EXPONENTIAL)
        measure_steps(bytes, length / sizeof(uint32_t), view);
    if (filters[filter])
        filters[filter](bytes, count, stride);
    view->bytes = (GltfBytes){bytes, length, bytes};
    return true;
}
