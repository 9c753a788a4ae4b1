/* Symptoms in their stored form. symptom_split.c makes them. */
#include "skin/faults/symptom.h"

#include "base/memory.h"

void symptoms_free(Symptoms *symptoms)
{
    FOR_EACH (Symptom, symptom, symptoms->items, symptoms->count) {
        char *strings[] = {symptom->code,     symptom->message, symptom->fix,
                           symptom->property, symptom->pose,    symptom->clip};
        for (size_t i = 0; i < COUNT_OF(strings); i++)
            free(strings[i]);
        cJSON_Delete(symptom->bones);
    }
    free(symptoms->items);
    *symptoms = (Symptoms){0};
}

#define TEXT_FIELDS(X) X(code) X(message) X(fix) X(pose) X(clip)
/* Each is below its bound. */
#define WHOLE_FIELDS(X)                                                                            \
    X(severity, SEVERITY_COUNT)                                                                    \
    X(cause, CAUSE_COUNT)                                                                          \
    X(rank, RANK_OTHER + 1)                                                                        \
    X(is_scattered, 2)                                                                             \
    X(is_random, 2)                                                                                \
    X(is_waived, 2)                                                                                \
    X(extent, UINT32_MAX)                                                                          \
    X(main, PART_COUNT)                                                                            \
    X(large, part_set_of(PART_COUNT))                                                              \
    X(parts, part_set_of(PART_COUNT))                                                              \
    X(borders, part_set_of(PART_COUNT))

_Static_assert(PART_COUNT <= 53, "a set of parts must fit in a JSON number");

void symptom_add_line(const Symptom *symptom, Text *lines)
{
    cJSON *json = cJSON_CreateObject();
#define WRITE_TEXT(field) json_add_string(json, #field, symptom->field);
#define WRITE_WHOLE(field, bound) cJSON_AddNumberToObject(json, #field, (double)symptom->field);
    TEXT_FIELDS(WRITE_TEXT)
    WHOLE_FIELDS(WRITE_WHOLE)
    cJSON_AddNumberToObject(json, "time_s", symptom->time_s);
    cJSON_AddNumberToObject(json, "harm_cm", symptom->harm_cm);
    cJSON_AddItemReferenceToObject(json, "bones", symptom->bones);
    json_add_text(lines, json, JSON_COMPACT);
    text_add(lines, "\n");
    cJSON_Delete(json);
}

static int64_t read_whole(const cJSON *json, const char *key, double bound)
{
    double number = json_number_or(json, key, 0);
    return number >= 0 && number < bound ? (int64_t)number : 0;
}

static void read_symptom(const cJSON *json, Symptom *symptom)
{
#define READ_TEXT(field) symptom->field = text_copy(json_string_or(json, #field, NULL));
#define READ_WHOLE(field, bound) symptom->field = read_whole(json, #field, (double)(bound));
    TEXT_FIELDS(READ_TEXT)
    WHOLE_FIELDS(READ_WHOLE)
    symptom->time_s = json_number_or(json, "time_s", 0);
    symptom->harm_cm = json_number_or(json, "harm_cm", NAN);
    symptom->bones = cJSON_Duplicate(json_get(json, "bones"), true);
}

void symptoms_read_lines(const char *lines, const char *property, Symptoms *symptoms)
{
    for (cJSON *json; (json = cJSON_ParseWithOpts(lines, &lines, false)); cJSON_Delete(json)) {
        Symptom *symptom = APPEND(symptoms->items, symptoms->count);
        read_symptom(json, symptom);
        symptom->property = text_copy(property);
    }
}
