/* A record as bytes: its head, and then its bones, vertices and triangles, each as a length and a
 * stream of meshoptimizer's. */
#include <meshoptimizer.h>
#include <string.h>

#include "base/memory.h"
#include "skin/diff/skin_record.h"

/* Far more than a record has, and so a bound on what a damaged one can ask for. */
enum { MOST_ITEMS = 1 << 20 };

static void add_stream(Text *bytes, unsigned char *stream, size_t length)
{
    uint32_t stored = (uint32_t)length;
    text_add_bytes(bytes, &stored, sizeof stored);
    text_add_bytes(bytes, stream, length);
    free(stream);
}

static void add_structs(Text *bytes, const void *items, size_t count, size_t size)
{
    size_t room = meshopt_encodeVertexBufferBound(count, size);
    unsigned char *stream = NEW(unsigned char, room);
    add_stream(bytes, stream, meshopt_encodeVertexBuffer(stream, room, items, count, size));
}

void skin_record_write(SkinRecord *record, Text *bytes)
{
    const RecordHead *head = &record->head;
    size_t count = head->vertex_count, index_count = 3 * (size_t)head->triangle_count;
    uint32_t *indices = (uint32_t *)record->triangles;
    meshopt_optimizeVertexCache(indices, indices, index_count, count);
    meshopt_optimizeVertexFetch(record->vertices, indices, index_count, record->vertices, count,
                                sizeof(RecordVertex));
    text_add_bytes(bytes, head, sizeof *head);
    add_structs(bytes, record->bones, head->bone_count, sizeof(RecordBone));
    add_structs(bytes, record->vertices, count, sizeof(RecordVertex));
    size_t room = meshopt_encodeIndexBufferBound(index_count, count);
    unsigned char *stream = NEW(unsigned char, room);
    add_stream(bytes, stream, meshopt_encodeIndexBuffer(stream, room, indices, index_count));
}

typedef struct Reader {
    const unsigned char *at, *end;
} Reader;

static bool read_plain(Reader *reader, void *into, size_t size)
{
    if ((size_t)(reader->end - reader->at) < size)
        return false;
    memcpy(into, reader->at, size);
    reader->at += size;
    return true;
}

typedef int Decoder(void *into, size_t count, size_t size, const unsigned char *stream,
                    size_t length);

static bool read_stream(Reader *reader, Decoder *decode, void *into, size_t count, size_t size)
{
    uint32_t length = 0;
    if (!read_plain(reader, &length, sizeof length) || (size_t)(reader->end - reader->at) < length)
        return false;
    reader->at += length;
    return decode(into, count, size, reader->at - length, length) == 0;
}

static bool is_whole(const SkinRecord *record)
{
    const RecordHead *head = &record->head;
    bool ok = true;
    for (size_t i = 0; i < head->bone_count; i++) {
        const RecordBone *bone = &record->bones[i];
        ok &= (bone->parent < i || bone->parent == 0) && bone->file_parent < head->bone_count &&
              vec3_is_finite(record_origin_cm(bone)) && bone->key.side <= HAND_RIGHT &&
              bone->key.digit <= DIGIT_COUNT;
    }
    FOR_EACH (const RecordVertex, vertex, record->vertices, head->vertex_count) {
        ok &= vertex->part < PART_COUNT;
        FOR_EACH (const uint16_t, bone, vertex->skin.bones, RECORD_SLOTS)
            ok &= *bone < head->bone_count;
    }
    FOR_EACH (const Triangle, triangle, record->triangles, head->triangle_count)
        FOR_EACH (const uint32_t, corner, triangle->corners, 3)
            ok &= *corner < head->vertex_count;
    return ok;
}

static bool is_length(double cm)
{
    return isnormal(cm) && cm > 0;
}

bool skin_record_read(const Text *bytes, SkinRecord *record)
{
    *record = (SkinRecord){0};
    RecordHead *head = &record->head;
    const unsigned char *start = (const unsigned char *)text_string(bytes);
    Reader reader = {start, start + bytes->length};
    if (!read_plain(&reader, head, sizeof *head) || head->version != RECORD_VERSION ||
        head->bone_count < 1 || head->bone_count > RECORD_MOST_BONES ||
        head->vertex_count > MOST_ITEMS || head->triangle_count > MOST_ITEMS ||
        !is_length(head->size) || !is_length(head->step_cm) || !is_length(head->error_cm))
        return false;
    record->bones = NEW(RecordBone, head->bone_count);
    record->vertices = NEW(RecordVertex, head->vertex_count);
    record->triangles = NEW(Triangle, head->triangle_count);
    return read_stream(&reader, meshopt_decodeVertexBuffer, record->bones, head->bone_count,
                       sizeof(RecordBone)) &&
           read_stream(&reader, meshopt_decodeVertexBuffer, record->vertices, head->vertex_count,
                       sizeof(RecordVertex)) &&
           read_stream(&reader, meshopt_decodeIndexBuffer, record->triangles,
                       3 * (size_t)head->triangle_count, sizeof(uint32_t)) &&
           is_whole(record);
}

void skin_record_free(SkinRecord *record)
{
    free(record->bones);
    free(record->vertices);
    free(record->triangles);
}
