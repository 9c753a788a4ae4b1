/* The buffers of a rewritten document. Buffer 0 holds all the data. Views that meshopt packs, and
 * that have no fallback, unpack into a buffer that has none. */
#include "base/memory.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/meshopt.h"
#include "formats/gltf/rewrite.h"
#include "formats/gltf/uri.h"

enum { PLACEHOLDER = 1 };

/* An object that picks out bytes of a buffer: a view, or an extension of one. */
typedef struct Slice {
    cJSON *object;
    size_t buffer, start, end;
} Slice;

static size_t aligned(size_t length)
{
    return (length + 3) / 4 * 4;
}

static void pad_to(Text *bin, size_t length)
{
    while (bin->length < length)
        text_add_bytes(bin, "", 1);
}

static void add_slice(cJSON *object, Slice **slices, size_t *count)
{
    size_t start = size_at(object, "byteOffset");
    if (number_at(object, "buffer") >= 0 && number_at(object, "byteLength") >= 0)
        *APPEND(*slices, *count) = (Slice){object, size_at(object, "buffer"), start,
                                           start + size_at(object, "byteLength")};
}

static Slice *list_slices(const cJSON *document, size_t *count)
{
    Slice *slices = NULL;
    cJSON *view, *extension;
    *count = 0;
    cJSON_ArrayForEach (view, json_get(document, "bufferViews")) {
        add_slice(view, &slices, count);
        cJSON_ArrayForEach (extension, json_get(view, "extensions"))
            add_slice(extension, &slices, count);
    }
    return slices;
}

/* Where a buffer is, and whether it stands in for packed data, are for the rewrite to say. */
static void forget_storage(cJSON *buffer)
{
    cJSON *extensions = json_get(buffer, "extensions");
    drop(buffer, "uri");
    while (meshopt_extension(buffer))
        drop(extensions, meshopt_extension(buffer)->string);
    if (cJSON_IsObject(extensions) && !extensions->child)
        drop(buffer, "extensions");
}

/* A buffer whose data has moved stays for the sake of its extras and extensions, as one byte. */
static void retire_buffers(cJSON *buffers)
{
    for (cJSON *buffer = buffers ? buffers->child : NULL, *next; buffer; buffer = next) {
        next = buffer->next;
        forget_storage(buffer);
        if (buffer == buffers->child)
            continue;
        if (json_get(buffer, "extras") || json_get(buffer, "extensions")) {
            uri_embed(buffer, &(Text){(char[]){0, 0}, 1});
            set_number(buffer, "byteLength", 1);
        } else {
            cJSON_Delete(cJSON_DetachItemViaPointer(buffers, buffer));
        }
    }
}

void gltf_rewrite_gather(GltfWriter *writer, const Gltf *source)
{
    size_t *start = NEW(size_t, source->buffer_count), count;
    for (size_t i = 0; i < source->buffer_count; i++) {
        pad_to(&writer->bin, start[i] = aligned(writer->bin.length));
        if (source->buffers[i].data)
            text_add_bytes(&writer->bin, source->buffers[i].data, source->buffers[i].length);
    }
    Slice *slices = list_slices(writer->json, &count);
    FOR_EACH (const Slice, slice, slices, count) {
        bool has_data = slice->buffer < source->buffer_count &&
                        source->buffers[slice->buffer].data &&
                        slice->end <= source->buffers[slice->buffer].length;
        if (has_data)
            set_number(slice->object, "byteOffset", start[slice->buffer] + slice->start);
        if (has_data || meshopt_extension(slice->object))
            set_number(slice->object, "buffer", has_data ? 0 : PLACEHOLDER);
    }
    retire_buffers(json_get(writer->json, "buffers"));
    free(slices);
    free(start);
}

static int by_start(const void *a, const void *b)
{
    size_t first = ((const Slice *)a)->start, second = ((const Slice *)b)->start;
    return (first > second) - (first < second);
}

/* Keeps the bytes that some slice covers. Slices that overlap still do, and all keep their
 * alignment. */
static void drop_unused_bytes(GltfWriter *writer)
{
    size_t count, done = 0; /* of the old bytes */
    Slice *slices = list_slices(writer->json, &count);
    if (count > 1)
        qsort(slices, count, sizeof(Slice), by_start);
    Text kept = {0};
    for (size_t i = 0; i < count; i++) {
        if (slices[i].buffer != 0 || slices[i].end > writer->bin.length)
            continue;
        if (slices[i].start > done) {
            pad_to(&kept, kept.length + (slices[i].start - kept.length) % 4);
            done = slices[i].start;
        }
        set_number(slices[i].object, "byteOffset", kept.length - (done - slices[i].start));
        if (slices[i].end > done) {
            text_add_bytes(&kept, writer->bin.data + done, slices[i].end - done);
            done = slices[i].end;
        }
    }
    free(slices);
    text_free(&writer->bin);
    writer->bin = kept;
}

static void require_extension(cJSON *json, const char *name)
{
    cJSON *required = json_get(json, "extensionsRequired");
    if (!gltf_requires_extension(json, name))
        cJSON_AddItemToArray(required ? required
                                      : cJSON_AddArrayToObject(json, "extensionsRequired"),
                             cJSON_CreateString(name));
}

/* It comes last, and is made anew each time. */
static void describe_placeholder(GltfWriter *writer, cJSON *buffers)
{
    int index = cJSON_GetArraySize(buffers);
    if (meshopt_extension(cJSON_GetArrayItem(buffers, index - 1)))
        cJSON_DeleteItemFromArray(buffers, --index);
    const char *extension = NULL;
    size_t unpacked = 0;
    cJSON *view;
    cJSON_ArrayForEach (view, json_get(writer->json, "bufferViews")) {
        const cJSON *packing = meshopt_extension(view);
        if (!packing || number_at(view, "buffer") == 0)
            continue;
        extension = packing->string;
        set_number(view, "buffer", (size_t)index);
        set_number(view, "byteOffset", unpacked);
        unpacked += aligned(size_at(packing, "count") * size_at(packing, "byteStride"));
    }
    if (!extension)
        return;
    cJSON *buffer = json_append_object(buffers);
    set_number(buffer, "byteLength", unpacked);
    cJSON *extensions = cJSON_AddObjectToObject(buffer, "extensions");
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(extensions, extension), "fallback");
    require_extension(writer->json, extension);
}

void gltf_rewrite_compact(GltfWriter *writer)
{
    drop_unused_bytes(writer);
    if (!writer->bin.length) {
        drop(writer->json, "buffers");
        return;
    }
    cJSON *first = cJSON_GetArrayItem(json_get(writer->json, "buffers"), 0);
    set_number(first ? first : gltf_writer_append(writer, "buffers", NULL), "byteLength",
               writer->bin.length);
    describe_placeholder(writer, json_get(writer->json, "buffers"));
}
