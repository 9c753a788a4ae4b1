#include <math.h>

#include "base/json.h"
#include "base/unicode.h"

void json_add_string(cJSON *object, const char *key, const char *string)
{
    cJSON_AddItemToObject(object, key, string ? cJSON_CreateString(string) : cJSON_CreateNull());
}

void json_add_numbers(cJSON *object, const char *key, const double *numbers, size_t count)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(numbers[i]));
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_quoted(Text *text, const char *string)
{
    text_add(text, "\"");
    while (*string) {
        uint32_t code;
        size_t length = utf8_decode(string, &code);
        if (!length)
            text_add(text, "\\ufffd");
        else if (code == '"' || code == '\\')
            text_addf(text, "\\%c", (char)code);
        else if (code == '\n')
            text_add(text, "\\n");
        else if (code < 0x20 || (code >= 0x7f && code < 0xa0))
            text_addf(text, "\\u%04x", code);
        else
            text_add_bytes(text, string, length);
        string += length ? length : 1;
    }
    text_add(text, "\"");
}

static void add_value(Text *text, const cJSON *json, JsonStyle style, int depth);

static void add_container(Text *text, const cJSON *json, JsonStyle style, int depth)
{
    bool object = cJSON_IsObject(json), pretty = style == JSON_PRETTY;
    /* Vectors and quaternions read best on one line. */
    bool lines = pretty && json->child && (object || !cJSON_IsNumber(json->child));
    text_add(text, object ? "{" : "[");
    for (const cJSON *item = json->child; item; item = item->next) {
        if (lines)
            text_addf(text, "\n%*s", 2 * depth + 2, "");
        if (object) {
            add_quoted(text, item->string);
            text_add(text, pretty ? ": " : ":");
        }
        add_value(text, item, style, depth + 1);
        if (item->next)
            text_add(text, pretty && !lines ? ", " : ",");
    }
    if (lines)
        text_addf(text, "\n%*s", 2 * depth, "");
    text_add(text, object ? "}" : "]");
}

static void add_value(Text *text, const cJSON *json, JsonStyle style, int depth)
{
    if (cJSON_IsObject(json) || cJSON_IsArray(json))
        add_container(text, json, style, depth);
    else if (cJSON_IsString(json))
        add_quoted(text, json->valuestring);
    else if (cJSON_IsRaw(json))
        text_add(text, json->valuestring);
    else if (cJSON_IsBool(json))
        text_add(text, cJSON_IsTrue(json) ? "true" : "false");
    else if (cJSON_IsNumber(json) && isfinite(json->valuedouble))
        text_add(text, number_exact(json->valuedouble).text);
    else
        text_add(text, "null");
}

void json_add_text(Text *text, const cJSON *json, JsonStyle style)
{
    add_value(text, json, style, 0);
}

char *json_print(const cJSON *json, JsonStyle style)
{
    Text text = {0};
    json_add_text(&text, json, style);
    return text_take(&text);
}
