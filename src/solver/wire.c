#include "solver/wire.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

/* Half of a line's pieces are one character, and a call for each would show in a sweep. */
static inline void add_mark(Text *line, char mark)
{
    if (line->length + 1 < line->capacity) {
        line->data[line->length++] = mark;
        line->data[line->length] = '\0';
    } else {
        text_add_bytes(line, &mark, 1);
    }
}

/* Adds digits / 10^places, without trailing zeros. */
static void add_decimal(Text *line, bool negative, uint64_t digits, int places)
{
    char buffer[48], *end = buffer + sizeof buffer, *at = end;
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    for (int written = 0; digits || written <= places; written++, digits /= 10) {
        if (places && written == places)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    if (negative)
        *--at = '-';
    text_add_bytes(line, at, (size_t)(end - at));
}

/* printf would take most of a sweep's time. A size is m / 2^shift with m below 2^53, so
 * m × 10^places is exact in 128 bits up to 22 places; 17 digits of it name the double. */
static bool add_quickly(Text *line, double number)
{
    double size = fabs(number);
    if (!(size >= 1e-5 && size < 1e9))
        return false;
    uint64_t millionths = (uint64_t)llrint(size * 1e6);
    if ((double)millionths / 1e6 == size) {
        add_decimal(line, number < 0, millionths, 6);
        return true;
    }
#ifdef __SIZEOF_INT128__
    int exponent, places = 8;
    unsigned __int128 scaled = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    int shift = 53 - exponent;
    for (scaled *= 100000000; scaled >> shift < 10000000000000000; places++)
        scaled *= 10;
    add_decimal(line, number < 0, (uint64_t)(((scaled >> (shift - 1)) + 1) >> 1), places);
    return true;
#else
    return false;
#endif
}

static void add_number(Text *line, double number)
{
    if (!isfinite(number))
        text_add(line, "null");
    else if (number == 0)
        text_add(line, signbit(number) ? "-0.0" : "0");
    else if (!add_quickly(line, number))
        text_addf(line, "%.17g", number);
}

void wire_add_numbers(Text *line, const double *numbers, int count)
{
    add_mark(line, '[');
    for (int i = 0; i < count; i++) {
        if (i)
            add_mark(line, ',');
        add_number(line, numbers[i]);
    }
    add_mark(line, ']');
}

static bool was_asked_for(const Wire *wire, const Field *field)
{
    return !field->only_if || ((const bool *)wire->request)[field->only_if];
}

static bool is_written(const Wire *wire, const Field *field, const double *numbers)
{
    if (!field->omits_zero)
        return was_asked_for(wire, field);
    bool any = false;
    for (int i = 0; i < field->count; i++)
        any |= numbers[i] != 0;
    return wire->shift == WIRE_SHIFT_IF_ANY ? any : wire->shift == WIRE_SHIFT_ALWAYS;
}

static void add_value(const Wire *wire, const Field *field, const void *value)
{
    Text *line = wire->line;
    switch (field->kind) {
    case FIELD_ROD:
        add_number(line, arm_rod_slide_cm(&wire->subject->rig, value));
        break;
    case FIELD_FLAG:
        text_add(line, *(const bool *)value ? "true" : "false");
        break;
    case FIELD_NAME:
        add_mark(line, '"');
        text_add(line, field->names[*(const int *)value]);
        add_mark(line, '"');
        break;
    case FIELD_OBJECT:
        add_mark(line, '{');
        wire_add_fields(wire, field->members, value);
        add_mark(line, '}');
        break;
    case FIELD_LIST:
        for (int i = 0; i < field->count; i++) {
            add_mark(line, i ? ',' : '[');
            add_value(wire, field->members, (const char *)value + (size_t)i * field->stride);
        }
        add_mark(line, ']');
        break;
    default:
        if (field->count == 1)
            add_number(line, *(const double *)value);
        else
            wire_add_numbers(line, value, field->count);
    }
}

void wire_add_fields(const Wire *wire, const Field *fields, const void *record)
{
    Text *line = wire->line;
    for (const Field *field = fields; field->key; field++) {
        const void *value = (const char *)record + field->offset;
        if (!is_written(wire, field, value) || (field->ability & ~wire->subject->abilities))
            continue;
        if (line->data[line->length - 1] != '{')
            add_mark(line, ',');
        add_mark(line, '"');
        text_add(line, field->key);
        add_mark(line, '"');
        add_mark(line, ':');
        add_value(wire, field, value);
    }
}

WireExcerpt wire_excerpt(const char *line, size_t length)
{
    enum { SHOWN = 80 };
    WireExcerpt excerpt = {0};
    size_t count = 0;
    for (; count < length && count < SHOWN && line[count] != '\n' && line[count] != '\r'; count++)
        excerpt.text[count] = isprint((unsigned char)line[count]) ? line[count] : (char)'?';
    if (count == SHOWN && length > SHOWN)
        text_put(excerpt.text + count, sizeof excerpt.text - count, "...");
    return excerpt;
}

/* The length of the word for a number that is not finite at the start of `text`, or 0. */
static size_t non_finite_length(const char *text, size_t length)
{
    static const char *const words[] = {"nan(ind)", "nan", "infinity", "inf", "\xe2\x88\x9e"};
    size_t sign = length && (*text == '-' || *text == '+');
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t size = strlen(words[i]);
        if (sign + size <= length && text_has_prefix(text + sign, words[i]))
            return sign + size;
    }
    return 0;
}

static void add_with_nulls(Text *mended, const char *line, size_t length)
{
    bool quoted = false;
    for (size_t at = 0, size; at < length; at += size) {
        size = quoted ? 0 : non_finite_length(line + at, length - at);
        if (size) {
            text_add(mended, "null");
            continue;
        }
        size = quoted && line[at] == '\\' && at + 1 < length ? 2 : 1;
        quoted ^= line[at] == '"';
        text_add_bytes(mended, line + at, size);
    }
}

static cJSON *parse_object(const char *line, size_t length)
{
    const char *end;
    cJSON *json = cJSON_ParseWithLengthOpts(line, length, &end, false);
    while (json && end < line + length && isspace((unsigned char)*end))
        end++;
    if (cJSON_IsObject(json) && end == line + length)
        return json;
    cJSON_Delete(json);
    return NULL;
}

cJSON *wire_parse(const char *line, size_t length, Error *error)
{
    /* cJSON skips a byte order mark by itself. */
    cJSON *json = parse_object(line, length);
    if (json)
        return json;
    Text mended = {0};
    add_with_nulls(&mended, line, length);
    json = parse_object(text_string(&mended), mended.length);
    text_free(&mended);
    if (!json)
        error_write(error, "the line '%s' is not a JSON object", wire_excerpt(line, length).text);
    return json;
}

static bool to_number(const cJSON *item, double *number)
{
    if (cJSON_IsNumber(item)) {
        *number = item->valuedouble;
        return true;
    }
    *number = NAN;
    const char *word = cJSON_GetStringValue(item);
    return cJSON_IsNull(item) ||
           (word && *word && non_finite_length(word, strlen(word)) == strlen(word));
}

static bool to_numbers(const cJSON *array, double *numbers, int count, Error *error)
{
    if (cJSON_IsNull(array)) {
        for (int i = 0; i < count; i++)
            numbers[i] = NAN;
        return true;
    }
    const cJSON *item = array && cJSON_IsArray(array) ? array->child : NULL;
    int read = 0;
    for (; item && read < count && to_number(item, &numbers[read]); read++)
        item = item->next;
    return (read == count && !item) || error_set(error, "%s an array of %d numbers",
                                                 array ? "must be" : "is missing; give", count);
}

static bool read_value(const Wire *wire, const cJSON *item, const Field *field, void *value,
                       Error *error)
{
    if (field->kind == FIELD_OBJECT)
        return wire_read_fields(wire, item, field->members, value, error);
    if (field->kind != FIELD_LIST)
        return field->count > 1
                   ? to_numbers(item, value, field->count, error)
                   : to_number(item, value) ||
                         error_set(error, "%s a number", item ? "must be" : "is missing; give");
    if (!item || !cJSON_IsArray(item) || cJSON_GetArraySize(item) != field->count)
        return error_set(error, "must be an array of %d", field->count);
    size_t i = 0;
    for (item = item->child; item; item = item->next, i++)
        if (!read_value(wire, item, field->members, (char *)value + i * field->stride, error))
            return error_at(error, "%s", field->names[i]);
    return true;
}

static bool read_member(const Wire *wire, const cJSON *object, const Field *field, char *value,
                        Error *error)
{
    if (field->kind == FIELD_FLAG || field->kind == FIELD_NAME || field->kind == FIELD_ROD)
        return field_read(object, field, value, error);
    const cJSON *item = json_get(object, field->key);
    if (!item && field->need == JSON_OPTIONAL)
        return true;
    if (field->kind == FIELD_OBJECT && cJSON_IsNull(item)) {
        for (const Field *member = field->members; member->key; member++)
            if (member->need == JSON_REQUIRED)
                to_numbers(item, (void *)(value + member->offset), member->count, error);
        return true;
    }
    return (field->kind != FIELD_OBJECT ||
            json_read_object(object, field->key, JSON_REQUIRED, &item, error)) &&
           (read_value(wire, item, field, value, error) || error_at(error, "%s", field->key));
}

bool wire_read_fields(const Wire *wire, const cJSON *object, const Field *fields, void *record,
                      Error *error)
{
    for (const Field *field = fields; field->key; field++) {
        if (!was_asked_for(wire, field))
            continue;
        /* A key left out of easy answers would go unjudged just where it matters. */
        if ((field->ability & wire->unseen) && json_get(object, field->key))
            return error_set(
                error,
                "%s: is here, but not in its answers to easy reaches; give it in every "
                "answer, also when it is false or 0",
                field->key);
        if (!(field->ability & ~wire->subject->abilities) &&
            !read_member(wire, object, field, (char *)record + field->offset, error))
            return false;
    }
    return true;
}
