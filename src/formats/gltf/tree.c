#include "formats/gltf/tree.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/unicode.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/gltf.h"

enum { ESCAPE_BYTES = 6, REPLACEMENT = 0xfffd };
/* cJSON reads no more of a number. */
enum { LONGEST_NUMBER = 63 };

static const char number_marks[] = "0123456789+-.eE";

/* How many bytes from `at` are among `marks`. */
static size_t span(const char *at, const char *end, const char *marks)
{
    size_t count = 0;
    while (at + count < end && at[count] && strchr(marks, at[count]))
        count++;
    return count;
}

/* The code of the \u escape at `at`, or -1. */
static long escaped_code(const char *at, const char *end)
{
    if (end - at < ESCAPE_BYTES || at[0] != '\\' || at[1] != 'u' ||
        span(at + 2, at + ESCAPE_BYTES, "0123456789abcdefABCDEF") < 4)
        return -1;
    return strtol((char[]){at[2], at[3], at[4], at[5], 0}, NULL, 16);
}

/* A text in which what cJSON would cut short or refuse, though it is JSON, is replaced in the same
 * number of bytes. It is copied only if there is any. */
typedef struct Masked {
    const char *text, *end;
    char *copy;
} Masked;

static char *masked_place(Masked *masked, const char *at)
{
    if (!masked->copy)
        masked->copy = memory_copy(masked->text, (size_t)(masked->end - masked->text), 1);
    return masked->copy + (at - masked->text);
}

/* Gives the length of the escape, or of a surrogate pair. */
static size_t mask_escape(Masked *masked, const char *at)
{
    long code = escaped_code(at, masked->end), block = code & ~0x3ffL;
    if (block == 0xd800 && (escaped_code(at + ESCAPE_BYTES, masked->end) & ~0x3ffL) == 0xdc00)
        return 2 * (size_t)ESCAPE_BYTES;
    if (code == 0 || block == 0xd800 || block == 0xdc00)
        memcpy(masked_place(masked, at), (char[]){'\\', 'u', 'f', 'f', 'f', 'd'}, ESCAPE_BYTES);
    return masked->end - at > 1 ? 2 : 1;
}

static size_t mask_number(Masked *masked, const char *at)
{
    size_t count = span(at, masked->end, number_marks);
    if (count <= LONGEST_NUMBER)
        return count;
    char *digits = text_format("%.*s", (int)count, at), *rest = NULL;
    double number = strtod(digits, &rest);
    NumberText shorter = isinf(number) ? (NumberText){"1e999"} : number_exact(number);
    if (!*rest)
        memcpy(memset(masked_place(masked, at), ' ', count), shorter.text, strlen(shorter.text));
    free(digits);
    return count;
}

static cJSON *parse_masked(const char *text, size_t length, Error *error)
{
    Masked masked = {text, text + length};
    bool quoted = false;
    for (const char *at = text; at < masked.end;) {
        quoted ^= *at == '"';
        if (quoted && *at == '\\')
            at += mask_escape(&masked, at);
        else if (!quoted && (*at == '-' || (*at >= '0' && *at <= '9')))
            at += mask_number(&masked, at);
        else
            at++;
    }
    cJSON *json = json_parse(masked.copy ? masked.copy : text, length, error);
    free(masked.copy);
    return json;
}

/* Whether a member belongs to someone else: extras, and extensions that are not read. */
static bool is_foreign(const cJSON *parent, const cJSON *item)
{
    return text_equal(item->string, "extras") ||
           (text_equal(parent->string, "extensions") && !gltf_extension_is_read(item->string));
}

typedef struct Member {
    cJSON *item;
    size_t place;
} Member;

static int by_key_then_place(const void *a, const void *b)
{
    const Member *first = a, *second = b;
    int order = strcmp(first->item->string, second->item->string);
    return order ? order : (first->place > second->place) - (first->place < second->place);
}

void gltf_tree_drop_overridden(cJSON *json)
{
    Member *members = NULL;
    size_t count = 0;
    cJSON *item;
    cJSON_ArrayForEach (item, json) {
        if (item->child && !is_foreign(json, item))
            gltf_tree_drop_overridden(item);
        Member member = {item, count};
        if (cJSON_IsObject(json))
            *APPEND(members, count) = member;
    }
    if (count > 1)
        qsort(members, count, sizeof(Member), by_key_then_place);
    for (size_t i = 1; i < count; i++)
        if (text_equal(members[i - 1].item->string, members[i].item->string))
            cJSON_Delete(cJSON_DetachItemViaPointer(json, members[i - 1].item));
    free(members);
}

cJSON *gltf_tree_parse(const char *text, size_t length, Error *error)
{
    /* Two bytes of text can become a tree node of 80, so the values are counted before parsing. */
    size_t values = 0;
    for (size_t i = 0; i < length; i++)
        values += text[i] == ',' || text[i] == '[' || text[i] == '{';
    if (!model_within_limit(values, GLTF_MAX_JSON_VALUES, "JSON values", error))
        return NULL;
    return parse_masked(text, length, error);
}

/* Walks a text that is known to be JSON, in step with its tree. */
typedef struct Cursor {
    const char *at, *end;
} Cursor;

static void skip_to_token(Cursor *cursor)
{
    static const char starts[] = "\"[]{}-0123456789tfn";
    while (cursor->at < cursor->end && !memchr(starts, *cursor->at, sizeof starts - 1))
        cursor->at++;
}

/* Passes a string, a number, a word or a bracket, and gives its start. */
static const char *take_token(Cursor *cursor)
{
    skip_to_token(cursor);
    const char *start = cursor->at++;
    if (*start == '"') {
        while (*cursor->at != '"')
            cursor->at += *cursor->at == '\\' ? 2 : 1;
        cursor->at++;
    } else if (!strchr("[]{}", *start)) {
        cursor->at += span(cursor->at, cursor->end, *start > '9' ? "aelrsu" : number_marks);
    }
    return start;
}

/* Whether a string may have lost a character in parsing, or would in printing. */
static bool may_be_altered(const char *string)
{
    uint32_t code;
    for (size_t length; *string; string += length) {
        length = utf8_decode(string, &code);
        if (length == 0 || code == REPLACEMENT)
            return true;
    }
    return false;
}

static bool prints_as(double number, const char *token, size_t length)
{
    NumberText printed = number_exact(number);
    return strlen(printed.text) == length && memcmp(printed.text, token, length) == 0;
}

static void make_raw(cJSON *item, const char *start, const char *end)
{
    if (!cJSON_IsNumber(item))
        item->valuedouble = NAN;
    cJSON_Delete(item->child);
    item->child = NULL;
    cJSON_free(item->valuestring);
    item->valuestring = NEW(char, (size_t)(end - start) + 1);
    /* cJSON lets a bare NUL through, which is no JSON and would cut the text short. */
    for (const char *at = start; at < end; at++)
        item->valuestring[at - start] = *at ? *at : ' ';
    item->type = cJSON_Raw;
}

/* A key cannot be raw, so its whole object is, where that need not be changed. */
static void keep_text(cJSON *json, Cursor *cursor, bool foreign)
{
    const char *start = take_token(cursor);
    bool altered = false;
    if (cJSON_IsObject(json) || cJSON_IsArray(json)) {
        cJSON *item;
        cJSON_ArrayForEach (item, json) {
            if (item->string) {
                take_token(cursor);
                altered = altered || (foreign && may_be_altered(item->string));
            }
            keep_text(item, cursor, foreign || is_foreign(json, item));
        }
        take_token(cursor);
    } else if (cJSON_IsNumber(json)) {
        altered = !prints_as(json->valuedouble, start, (size_t)(cursor->at - start));
    } else if (cJSON_IsString(json)) {
        altered = may_be_altered(json->valuestring);
    }
    if (altered)
        make_raw(json, start, cursor->at);
}

cJSON *gltf_tree_parse_verbatim(const char *text, size_t length)
{
    Error ignored;
    cJSON *json = parse_masked(text, length, &ignored);
    if (!json) /* it parsed before */
        memory_exhausted();
    keep_text(json, &(Cursor){text, text + length}, false);
    gltf_tree_drop_overridden(json);
    return json;
}

double gltf_tree_number(const cJSON *item)
{
    return cJSON_IsNumber(item) || cJSON_IsRaw(item) ? item->valuedouble : NAN;
}
