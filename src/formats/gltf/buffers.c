/* Buffers, and the views that slice them. */
#include "base/memory.h"
#include "formats/gltf/meshopt.h"
#include "formats/gltf/uri.h"
#include "os/file.h"

static bool read_uri(Gltf *gltf, const char *uri, GltfBytes *buffer, Error *error)
{
    Text contents = {0};
    char *folder = gltf->model->is_in_memory ? NULL : path_folder(gltf->model->path);
    UriScope scope = {folder, gltf->model->allow_outside,
                      gltf->byte_count < MODEL_MAX_BYTES ? MODEL_MAX_BYTES - gltf->byte_count : 0};
    bool ok = uri_read(uri, &scope, &contents, error);
    free(folder);
    if (!ok)
        return error_at(error, "uri");
    *buffer = (GltfBytes){(const uint8_t *)contents.data, contents.length, contents.data};
    if (!uri_is_embedded(uri)) {
        uint64_t both[] = {gltf->model->hash, content_hash(contents.data, contents.length)};
        gltf->model->hash = content_hash(both, sizeof both);
        gltf->byte_count += contents.length;
        gltf->model->stored_bytes += contents.length;
    }
    return true;
}

static bool read_buffer(Gltf *gltf, const cJSON *object, GltfBytes without_uri, GltfBytes *buffer,
                        Error *error)
{
    const char *uri = NULL;
    size_t length;
    if (!gltf_read_size(object, "byteLength", JSON_REQUIRED, &length, error) ||
        !json_read_string(object, "uri", JSON_OPTIONAL, &uri, error))
        return false;
    *buffer = without_uri;
    bool ok = (!uri || read_uri(gltf, uri, buffer, error)) &&
              (!buffer->data || buffer->length >= length ||
               error_set(error, "is cut short: it has %zu bytes of %zu; export or copy it again",
                         buffer->length, length));
    /* Some exporters add data and forget the length, which engines never read. */
    enum { MOST_PADDING = 3 };
    if (!ok || !buffer->data || buffer->length <= length + MOST_PADDING)
        buffer->length = length;
    if (ok)
        return true;
    /* A fallback need not be shipped to those who can unpack the data. */
    buffer->data = NULL;
    return cJSON_IsTrue(json_get(meshopt_extension(object), "fallback"));
}

/* The bytes that an object's buffer, byteOffset and byteLength pick out. */
static bool read_slice(const Gltf *gltf, const cJSON *object, GltfBytes *slice, Error *error)
{
    size_t index, offset, length;
    if (!gltf_read_index(object, "buffer", JSON_REQUIRED, gltf->buffer_count, "buffers", &index,
                         error) ||
        !gltf_read_size(object, "byteOffset", JSON_OPTIONAL, &offset, error) ||
        !gltf_read_size(object, "byteLength", JSON_REQUIRED, &length, error))
        return false;
    const GltfBytes *buffer = &gltf->buffers[index];
    if (!buffer->data)
        return error_set(error, "buffers[%zu] has no data: no uri, and no BIN chunk", index);
    if (offset > buffer->length || length > buffer->length - offset)
        return error_set(error, "%zu bytes from byte %zu run past the %zu of buffers[%zu]", length,
                         offset, buffer->length, index);
    *slice = (GltfBytes){buffer->data + offset, length};
    return true;
}

static bool read_view(Gltf *gltf, const cJSON *object, GltfView *view, Error *error)
{
    if (!gltf_read_size(object, "byteStride", JSON_OPTIONAL, &view->stride, error))
        return false;
    const cJSON *packing = meshopt_extension(object);
    view->is_plain = read_slice(gltf, object, &view->bytes, error);
    view->is_packed = packing != NULL;
    if (!packing)
        return view->is_plain;
    GltfBytes packed;
    if (!read_slice(gltf, packing, &packed, error))
        return error_at(error, "%s", packing->string);
    if (view->is_plain && meshopt_is_too_new(packed))
        return true;
    if (!meshopt_unpack(gltf, packing, packed, view, error))
        return error_at(error, "%s", packing->string);
    gltf->byte_count += view->bytes.length;
    return true;
}

bool gltf_read_buffers(Gltf *gltf, Error *error)
{
    GltfList buffers, views = {0};
    bool ok = gltf_read_list(gltf->json, "buffers", &buffers, error) &&
              gltf_read_list(gltf->json, "bufferViews", &views, error);
    gltf->buffers = NEW(GltfBytes, gltf->buffer_count = buffers.count);
    gltf->views = NEW(GltfView, gltf->view_count = views.count);
    for (size_t i = 0; ok && i < buffers.count; i++)
        ok = read_buffer(gltf, buffers.items[i], i == 0 ? gltf->binary_chunk : (GltfBytes){0},
                         &gltf->buffers[i], error) ||
             error_at(error, "buffers[%zu]", i);
    for (size_t i = 0; ok && i < views.count; i++)
        ok = read_view(gltf, views.items[i], &gltf->views[i], error) ||
             error_at(error, "bufferViews[%zu]", i);
    free(buffers.items);
    free(views.items);
    return ok;
}
