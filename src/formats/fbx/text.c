/* ASCII FBX. A record is `Name: value, value { records }`, an array is `*COUNT { a: 1,2 }`, and a
 * comment runs from a semicolon to the end of its line. The file's closing NUL stops every scan. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/fbx/record.h"

typedef struct Parser {
    FbxTree *tree;
    const char *at, *end;
    Error *error;
} Parser;

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static const char *skip_blanks(const char *at)
{
    while (is_blank(*at) || *at == ';')
        at += *at == ';' ? strcspn(at, "\r\n") : 1;
    return at;
}

static size_t word_length(const char *at)
{
    const char *end = at;
    while (*end && !is_blank(*end) && *end != ',' && *end != ':' && *end != ';' && *end != '{' &&
           *end != '}' && *end != '"')
        end++;
    return (size_t)(end - at);
}

bool fbx_is_text(const Text *file)
{
    return text_starts_with(text_string(file), "; FBX") ||
           text_starts_with(skip_blanks(text_string(file)), "FBXHeaderExtension:");
}

/* It is sought before parsing, since older versions have another syntax. */
unsigned fbx_text_version(const Text *file)
{
    static const char key[] = "FBXVersion:";
    const char *found = strstr(file->data, key);
    char *end = NULL;
    unsigned long version = found ? strtoul(found + strlen(key), &end, 10) : 0;
    return end && *end && version < 100000 ? (unsigned)version : 0;
}

double fbx_text_number(const char *data, size_t size)
{
    enum { EXACT_DIGITS = 15 };
    /* Most are small integers, on which strtod is slow. */
    size_t at = *data == '-';
    int64_t integer = 0;
    for (; at < size && at < EXACT_DIGITS && data[at] >= '0' && data[at] <= '9'; at++)
        integer = 10 * integer + (data[at] - '0');
    if (at == size)
        return (double)(*data == '-' ? -integer : integer);
    char *end;
    double number = strtod(data, &end);
    return end == data + size ? number : NAN; /* as for 1.#QNAN */
}

static bool unexpected(const Parser *parser, const char *wanted)
{
    size_t line = 1;
    for (const char *c = parser->tree->file->data; c < parser->at; c++)
        line += *c == '\n';
    return error_set(parser->error, "line %zu: is %s: %s is missing; export or copy it again", line,
                     parser->at == parser->end ? "cut short" : "damaged", wanted);
}

/* Steps over the next `c`, and gives what lay before it. */
static bool take_until(Parser *parser, char c, const char *wanted, FbxValue *value)
{
    const char *found = memchr(parser->at, c, (size_t)(parser->end - parser->at));
    value->data = parser->at;
    parser->at = found ? found + 1 : parser->end;
    value->size = found ? (uint32_t)(found - value->data) : 0;
    return found || unexpected(parser, wanted);
}

static bool take(Parser *parser, char c)
{
    parser->at = skip_blanks(parser->at);
    bool is_next = *parser->at == c;
    parser->at += is_next;
    return is_next;
}

static bool parse_array(Parser *parser)
{
    char *end;
    unsigned long long count = strtoull(parser->at, &end, 10);
    parser->at = end;
    FbxValue value = {.count = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX, FBX_TEXT_ARRAY};
    if (!take(parser, '{') || (take(parser, 'a') && !take(parser, ':')))
        return unexpected(parser, "an array's '{ a:'");
    return take_until(parser, '}', "an array's '}'", &value) &&
           (count <= value.size || unexpected(parser, "part of an array")) &&
           fbx_add_value(parser->tree, value, parser->error);
}

/* There may be none, as before a brace or the next record. */
static bool parse_value(Parser *parser)
{
    FbxValue value = {.type = FBX_STRING};
    if (take(parser, '*'))
        return parse_array(parser);
    if (take(parser, '"'))
        return take_until(parser, '"', "a closing quote", &value) &&
               fbx_add_value(parser->tree, value, parser->error);
    value = (FbxValue){parser->at, (uint32_t)word_length(parser->at), .type = FBX_TEXT_NUMBER};
    if (value.size == 0 || value.data[value.size] == ':')
        return true;
    if (value.size == 1 && isalpha((unsigned char)*value.data))
        value.type = FBX_STRING;
    parser->at += value.size;
    return fbx_add_value(parser->tree, value, parser->error);
}

static bool parse_records(Parser *parser, size_t depth)
{
    FbxTree *tree = parser->tree;
    while (depth == 1 ? (parser->at = skip_blanks(parser->at)) < parser->end : !take(parser, '}')) {
        const char *name = parser->at;
        size_t length = word_length(name), index = tree->record_count;
        parser->at += length;
        if (length == 0 || !take(parser, ':'))
            return unexpected(parser, length ? "a colon" : "a record or a '}'");
        if (!fbx_add_record(tree, name, length, depth, parser->error))
            return false;
        do {
            if (!parse_value(parser))
                return false;
        } while (take(parser, ','));
        if (take(parser, '{') && !parse_records(parser, depth + 1))
            return false;
        tree->records[index].span = (uint32_t)(tree->record_count - index);
    }
    return true;
}

bool fbx_parse_text(FbxTree *tree, Error *error)
{
    const Text *file = tree->file;
    return parse_records(&(Parser){tree, file->data, file->data + file->length, error}, 1);
}

bool fbx_unpack_text(const FbxValue *value, double *numbers, Error *error)
{
    const char *at = skip_blanks(value->data), *end = value->data + value->size;
    size_t count = 0;
    for (size_t length; at < end && count < value->count && (length = word_length(at)); count++) {
        numbers[count] = fbx_text_number(at, length);
        at = skip_blanks(at + length);
        at = *at == ',' ? skip_blanks(at + 1) : at;
    }
    return (count == value->count && at == end) ||
           error_set(error, "does not hold the %u numbers that it declares; export it again",
                     (unsigned)value->count);
}
