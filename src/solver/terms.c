#include "solver/terms.h"

#include <stdlib.h>
#include <string.h>

#include "solver/subject.h"

const char *const curve_names[CURVE_COUNT] = {"own", "smoothstep", "linear"};

/* A miss of a metre or a quarter turn is no accuracy. */
static const Field accuracy_fields[] = {
    {FIELD_AT("cm", Terms, accuracy_cm, FIELD_NUMBERS), JSON_OPTIONAL, 0, 100},
    {FIELD_AT("deg", Terms, accuracy_deg, FIELD_NUMBERS), JSON_OPTIONAL, 0, 90},
    {0},
};

static const Field hello_fields[] = {
    {FIELD_OF(Terms, soft_from)},
    {FIELD_NAMED("curve", Terms, curve, curve_names)},
    {FIELD_NAMED("axes", Terms, axes, axes_names)},
    {0},
};

bool terms_settle(Terms *terms, const cJSON *parameters, Error *error)
{
    if (!fields_check(accuracy_fields, terms, error))
        return error_at(error, "accuracy");
    if (!field_check_within("soft_from", terms->soft_from, 0, 1, error) ||
        !field_check_within("curve", terms->curve, 0, CURVE_COUNT - 1, error) ||
        !field_check_within("axes", terms->axes, 0, AXES_COUNT - 1, error))
        return false;
    if (!parameters)
        return true;
    if (!cJSON_IsObject(parameters))
        return error_set(error, "parameters: must be an object, such as {\"iterations\":10}");
    char *text = json_print(parameters, JSON_COMPACT);
    size_t length = strlen(text);
    text_put(terms->parameters, sizeof terms->parameters, "%s", text);
    free(text);
    return length < sizeof terms->parameters ||
           error_set(error, "parameters: take %zu bytes; give at most %zu", length,
                     sizeof terms->parameters - 1);
}

bool terms_read(const cJSON *hello, Terms *terms, Error *error)
{
    const cJSON *accuracy = NULL, *limits = json_get(hello, "limits");
    *terms = (Terms){.names_limits = limits && !cJSON_IsFalse(limits)};
    if (!json_read_object(hello, "accuracy", JSON_OPTIONAL, &accuracy, error))
        return error_add(error, ", such as {\"cm\":0.5,\"deg\":1}");
    if (accuracy && !fields_read_strictly(accuracy, accuracy_fields, terms, error))
        return error_at(error, "accuracy");
    return fields_read(hello, hello_fields, terms, error) &&
           terms_settle(terms, json_get(hello, "parameters"), error);
}

cJSON *terms_to_json(const Terms *terms, unsigned abilities)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "strict", (abilities & SUBJECT_STRICT) != 0);
    if (terms->accuracy_cm > 0 || terms->accuracy_deg > 0) {
        cJSON *accuracy = cJSON_AddObjectToObject(json, "accuracy");
        if (terms->accuracy_cm > 0)
            cJSON_AddNumberToObject(accuracy, "cm", terms->accuracy_cm);
        if (terms->accuracy_deg > 0)
            cJSON_AddNumberToObject(accuracy, "deg", terms->accuracy_deg);
    }
    if (terms->soft_from > 0)
        cJSON_AddNumberToObject(json, "soft_from", terms->soft_from);
    if (terms->curve != CURVE_OWN)
        cJSON_AddStringToObject(json, "curve", curve_names[terms->curve]);
    if (terms->axes != AXES_UNREAL)
        cJSON_AddStringToObject(json, "axes", axes_names[terms->axes]);
    cJSON *takes = abilities & SUBJECT_TAKES ? cJSON_AddArrayToObject(json, "takes") : NULL;
    for (const SubjectWord *word = subject_takes; word->text; word++)
        if (abilities & word->ability)
            cJSON_AddItemToArray(takes, cJSON_CreateString(word->text));
    if (*terms->parameters)
        cJSON_AddItemToObject(json, "parameters", cJSON_Parse(terms->parameters));
    return json;
}
