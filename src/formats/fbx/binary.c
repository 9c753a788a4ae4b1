/* Binary FBX. A record is the offset of its end, the count and bytes of its values, its name, the
 * values, and then other records. One whose end is 0 closes a list. */
#include <ctype.h>
#include <libdeflate.h>
#include <string.h>

#include "base/memory.h"
#include "formats/fbx/record.h"
#include "formats/model/limits.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie");

enum { MARK_AT = 20, BYTE_ORDER_AT = 22, VERSION_AT = 23, HEADER_BYTES = 27 };
enum { FIRST_WIDE_VERSION = 7500 };

typedef struct Parser {
    FbxTree *tree;
    size_t at;
    size_t offset_bytes;
    size_t unpacked_bytes; /* of the file, were no array deflated */
    Error *error;
} Parser;

bool fbx_is_binary(const Text *file)
{
    return text_starts_with(text_string(file), "Kaydara FBX Binary");
}

unsigned fbx_binary_version(const Text *file)
{
    uint32_t version = 0;
    if (file->length < HEADER_BYTES || memcmp(file->data + MARK_AT, "\0\x1a", 2) != 0)
        return 0;
    memcpy(&version, file->data + VERSION_AT, sizeof version);
    return file->data[BYTE_ORDER_AT] ? __builtin_bswap32(version) : version;
}

/* Of a number, or of an array's element; 0 for any other type. */
static size_t number_bytes(char type)
{
    static const char types[] = "BCZYIFLD";
    static const size_t bytes[] = {1, 1, 1, 2, 4, 4, 8, 8};
    const char *found = type ? strchr(types, toupper((unsigned char)type)) : NULL;
    return found ? bytes[found - types] : 0;
}

double fbx_binary_number(char type, const char *data)
{
#define READ(Type) ((double)*(Type *)memcpy(&(Type){0}, data, sizeof(Type)))
    switch (type) {
    case 'D':
        return READ(double);
    case 'F':
        return READ(float);
    case 'L':
        return READ(int64_t);
    case 'I':
        return READ(int32_t);
    case 'Y':
        return READ(int16_t);
    default:
        return READ(uint8_t);
    }
#undef READ
}

static bool damaged(const Parser *parser, const char *why)
{
    return error_set(parser->error, "byte %zu: is damaged: %s; export or copy it again", parser->at,
                     why);
}

static bool fits(const Parser *parser, uint64_t count, size_t end)
{
    size_t length = parser->tree->file->length;
    if (count > length - parser->at)
        return error_set(parser->error,
                         "is cut short or damaged: a record at byte %zu runs past the file's %zu "
                         "bytes; export or copy it again",
                         parser->at, length);
    return parser->at + count <= end || damaged(parser, "a record overruns the one that holds it");
}

static bool read_unsigned(Parser *parser, size_t bytes, size_t end, uint64_t *number)
{
    *number = 0;
    if (!fits(parser, bytes, end))
        return false;
    memcpy(number, parser->tree->file->data + parser->at, bytes);
    parser->at += bytes;
    return true;
}

static bool read_array_header(Parser *parser, size_t end, FbxValue *value, uint64_t *size)
{
    uint64_t count, encoding;
    if (!read_unsigned(parser, 4, end, &count) || !read_unsigned(parser, 4, end, &encoding) ||
        !read_unsigned(parser, 4, end, size))
        return false;
    uint64_t plain_size = count * number_bytes(value->type);
    if (encoding > 1 || (encoding == 0 && *size != plain_size))
        return damaged(parser, "an array's header does not fit it");
    value->count = (uint32_t)count;
    value->is_deflated = encoding == 1;
    parser->unpacked_bytes += plain_size > *size ? plain_size - *size : 0;
    return model_within_limit(parser->unpacked_bytes, MODEL_MAX_BYTES, "unpacked bytes",
                              parser->error);
}

static bool parse_value(Parser *parser, size_t end)
{
    uint64_t type, size;
    if (!read_unsigned(parser, 1, end, &type))
        return false;
    FbxValue value = {.type = (char)type};
    size = number_bytes(value.type);
    bool ok = true;
    if (type == FBX_STRING || type == 'R')
        ok = read_unsigned(parser, 4, end, &size);
    else if (size == 0)
        ok = damaged(parser, "a value is of no known type");
    else if (islower((int)type))
        ok = read_array_header(parser, end, &value, &size);
    if (!ok || !fits(parser, size, end))
        return false;
    value.data = parser->tree->file->data + parser->at;
    value.size = (uint32_t)size;
    parser->at += size;
    return fbx_add_value(parser->tree, value, parser->error);
}

/* Only the outermost list must be closed, since nothing else tells that the file is whole. */
static bool parse_records(Parser *parser, size_t depth, size_t list_end)
{
    FbxTree *tree = parser->tree;
    while (depth == 1 || parser->at < list_end) {
        uint64_t end, value_count, value_bytes, name_length;
        if (!read_unsigned(parser, parser->offset_bytes, list_end, &end) ||
            !read_unsigned(parser, parser->offset_bytes, list_end, &value_count) ||
            !read_unsigned(parser, parser->offset_bytes, list_end, &value_bytes) ||
            !read_unsigned(parser, 1, list_end, &name_length))
            return false;
        if (end == 0)
            return (value_count == 0 && name_length == 0) || damaged(parser, "a record has no end");
        if (end < parser->at + name_length)
            return damaged(parser, "a record ends before it starts");
        size_t index = tree->record_count;
        if (!fits(parser, end - parser->at, list_end) ||
            !fbx_add_record(tree, tree->file->data + parser->at, name_length, depth, parser->error))
            return false;
        parser->at += name_length;
        if (!fits(parser, value_bytes, end))
            return false;
        size_t values_end = parser->at + value_bytes;
        for (uint64_t i = 0; i < value_count; i++)
            if (!parse_value(parser, values_end))
                return false;
        parser->at = values_end;
        if (!parse_records(parser, depth + 1, end))
            return false;
        parser->at = end;
        tree->records[index].span = (uint32_t)(tree->record_count - index);
    }
    return true;
}

bool fbx_parse_binary(FbxTree *tree, Error *error)
{
    const Text *file = tree->file;
    if (file->data[BYTE_ORDER_AT])
        return error_set(error, "is big-endian FBX, which is not read; export it again on a PC");
    Parser parser = {tree, HEADER_BYTES, fbx_binary_version(file) < FIRST_WIDE_VERSION ? 4 : 8,
                     file->length, error};
    return parse_records(&parser, 1, file->length);
}

static bool inflate_into(const FbxValue *value, void *bytes, size_t count, Error *error)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        memory_exhausted();
    bool ok = libdeflate_zlib_decompress(inflater, value->data, value->size, bytes, count, NULL) ==
              LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return ok || error_set(error, "its compressed data is damaged; export or copy it again");
}

/* No element is wider than a double, so they are inflated in place and widened from the last. */
bool fbx_unpack_binary(const FbxValue *value, double *numbers, Error *error)
{
    size_t bytes = number_bytes(value->type);
    char type = (char)toupper((unsigned char)value->type);
    if (value->is_deflated && value->count > 0 &&
        !inflate_into(value, numbers, value->count * bytes, error))
        return false;
    const char *plain = value->is_deflated ? (const char *)numbers : value->data;
    for (size_t i = value->count; i-- > 0;)
        numbers[i] = fbx_binary_number(type, plain + i * bytes);
    return true;
}
