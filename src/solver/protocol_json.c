#include "solver/protocol_json.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

static const struct {
    const char *key, *before;
    size_t offset;
} angles[] = {
#define ANGLE(separator, name)                                                                     \
    {                                                                                              \
#name, separator "\"" #name "\":", offsetof(ArmPose, name)                                 \
    }
    ANGLE("{", shoulder_yaw_deg), ANGLE(",", shoulder_pitch_deg), ANGLE(",", shoulder_roll_deg),
    ANGLE(",", elbow_flex_deg),   ANGLE(",", wrist_roll_deg),     ANGLE(",", wrist_flex_deg),
#undef ANGLE
};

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

void wire_add_number(Text *line, const char *before, double number)
{
    text_add(line, before);
    if (!isfinite(number))
        text_add(line, "null");
    else if (number == 0)
        text_add(line, signbit(number) ? "-0.0" : "0");
    else if (!add_quickly(line, number))
        text_addf(line, "%.17g", number);
}

void wire_add_numbers(Text *line, const char *before, const double *numbers, int count)
{
    text_add(line, before);
    text_add(line, "[");
    for (int i = 0; i < count; i++)
        wire_add_number(line, i ? "," : "", numbers[i]);
    text_add(line, "]");
}

void wire_add_vector(Text *line, const char *before, Vec3 v)
{
    wire_add_numbers(line, before, (double[]){v.x, v.y, v.z}, 3);
}

void wire_add_rotation(Text *line, const char *before, Quat q)
{
    wire_add_numbers(line, before, (double[]){q.x, q.y, q.z, q.w}, 4);
}

bool wire_has_shift(Vec3 shift_cm)
{
    return shift_cm.x != 0 || shift_cm.y != 0 || shift_cm.z != 0;
}

void wire_add_joints(Text *line, const char *before, const ArmRig *rig, const ArmPose *pose,
                     bool with_shift)
{
    text_add(line, before);
    for (size_t i = 0; i < COUNT_OF(angles); i++)
        wire_add_number(line, angles[i].before,
                        *(const double *)((const char *)pose + angles[i].offset));
    wire_add_number(line, ",\"rod_slide_cm\":", arm_rod_slide_cm(rig, pose));
    wire_add_numbers(line, ",\"finger_curl\":", pose->finger_curl, ARM_FINGER_COUNT);
    if (with_shift)
        wire_add_vector(line, ",\"shoulder_shift_cm\":", pose->shoulder_shift_cm);
    text_add(line, "}");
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

bool wire_read_number(const cJSON *object, const char *key, double *number, Error *error)
{
    const cJSON *item = json_get(object, key);
    return to_number(item, number) ||
           error_set(error, "%s: %s a number", key, item ? "must be" : "is missing; give");
}

bool wire_to_vector(const cJSON *item, Vec3 *v, Error *error)
{
    double xyz[3];
    if (!to_numbers(item, xyz, 3, error))
        return false;
    *v = vec3_from(xyz);
    return true;
}

bool wire_read_vector(const cJSON *object, const char *key, Vec3 *v, Error *error)
{
    return wire_to_vector(json_get(object, key), v, error) || error_at(error, "%s", key);
}

bool wire_read_rotation(const cJSON *object, const char *key, Quat *q, Error *error)
{
    double xyzw[4];
    if (!to_numbers(json_get(object, key), xyzw, 4, error))
        return error_at(error, "%s", key);
    *q = (Quat){xyzw[0], xyzw[1], xyzw[2], xyzw[3]};
    return true;
}

bool wire_read_joints(const cJSON *answer, ArmPose *pose, Error *error)
{
    const cJSON *joints = json_get(answer, "joints");
    if (!cJSON_IsNull(joints) && !json_read_object(answer, "joints", JSON_REQUIRED, &joints, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        double *angle = (double *)((char *)pose + angles[i].offset);
        *angle = NAN;
        if (!cJSON_IsNull(joints) && !wire_read_number(joints, angles[i].key, angle, error))
            return error_at(error, "joints");
    }
    const cJSON *curls = json_get(joints, "finger_curl");
    if (curls && !to_numbers(curls, pose->finger_curl, ARM_FINGER_COUNT, error))
        return error_at(error, "joints: finger_curl");
    return !json_get(joints, "shoulder_shift_cm") ||
           wire_read_vector(joints, "shoulder_shift_cm", &pose->shoulder_shift_cm, error) ||
           error_at(error, "joints");
}
