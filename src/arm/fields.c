#include "arm/fields.h"

#include <assert.h>

#include "arm/rig.h"

enum { MAX_FIELDS = 16 };

bool field_read(const cJSON *object, const Field *field, void *value, Error *error)
{
    const char *key = field->key, *word = NULL;
    const cJSON *child = NULL;
    double *numbers = value;
    assert(field->kind != FIELD_LIST);
    switch (field->kind) {
    case FIELD_ROD:
        return true;
    case FIELD_FLAG:
        return json_read_bool(object, key, field->need, value, error);
    case FIELD_NAME:
        return json_read_string(object, key, field->need, &word, error) &&
               (!word || arm_name_find(word, field->noun ? field->noun : key, field->names,
                                       field->count, value, error));
    case FIELD_OBJECT:
        return json_read_object(object, key, field->need, &child, error) &&
               (!child || fields_read(child, field->members, value, error) ||
                error_at(error, "%s", key));
    case FIELD_ROTATION:
        return json_read_numbers(object, key, field->need, numbers, 4, error) &&
               (numbers[0] != 0 || numbers[1] != 0 || numbers[2] != 0 || numbers[3] != 0 ||
                error_set(error, "%s: is all zeros; give a quaternion [x, y, z, w]", key));
    default:
        return field->count == 1 ? json_read_number(object, key, field->need, numbers, error)
                                 : json_read_numbers(object, key, field->need, numbers,
                                                     (size_t)field->count, error);
    }
}

bool fields_read(const cJSON *object, const Field *fields, void *record, Error *error)
{
    for (const Field *field = fields; field->key; field++) {
        if (field->only_if) {
            const cJSON *item = json_get(object, field->key);
            bool *given = (bool *)record + field->only_if;
            *given = item && !cJSON_IsNull(item);
            if (!*given)
                continue;
        }
        if (!field_read(object, field, (char *)record + field->offset, error))
            return false;
    }
    return true;
}

bool fields_read_strictly(const cJSON *object, const Field *fields, void *record, Error *error)
{
    const char *keys[MAX_FIELDS + 1] = {0};
    for (int i = 0; fields[i].key; i++) {
        assert(i < MAX_FIELDS);
        keys[i] = fields[i].key;
    }
    return json_check_keys(object, keys, error) && fields_read(object, fields, record, error);
}

static const double *numbers_of(const Field *field, const void *record)
{
    return (const void *)((const char *)record + field->offset);
}

void fields_add(cJSON *object, const Field *fields, const void *record)
{
    for (const Field *field = fields; field->key; field++)
        if (field->count > 1)
            json_add_numbers(object, field->key, numbers_of(field, record), (size_t)field->count);
        else
            cJSON_AddNumberToObject(object, field->key, *numbers_of(field, record));
}

bool field_check_within(const char *key, double value, double low, double high, Error *error)
{
    return (value >= low && value <= high) ||
           error_set(error, "%s: %g is out of range; give a value from %g to %g", key, value, low,
                     high);
}

bool fields_check(const Field *fields, const void *record, Error *error)
{
    for (const Field *field = fields; field->key; field++) {
        const double *numbers = numbers_of(field, record);
        if (field->kind == FIELD_RANGE && numbers[0] > numbers[1])
            return error_set(error, "%s: [%g, %g] is reversed; give the lower limit first",
                             field->key, numbers[0], numbers[1]);
        for (int i = 0; i < field->count && field->low < field->high; i++)
            if (!field_check_within(field->key, numbers[i], field->low, field->high, error))
                return false;
    }
    return true;
}

static bool is_finite(const Field *field, const char *record)
{
    if (field->kind == FIELD_OBJECT)
        return fields_are_finite(field->members, record + field->offset);
    for (int i = 0; i < field->count && field->kind != FIELD_NAME; i++)
        if (field->kind == FIELD_LIST
                ? !is_finite(field->members, record + field->offset + (size_t)i * field->stride)
                : !isfinite(numbers_of(field, record)[i]))
            return false;
    return true;
}

bool fields_are_finite(const Field *fields, const void *record)
{
    while (fields->key && is_finite(fields, record))
        fields++;
    return !fields->key;
}
