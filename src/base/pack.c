#include "base/pack.h"

#include <string.h>

#include "base/trouble.h"

Unpacker unpacker_of(const Text *packed)
{
    return (Unpacker){text_string(packed), packed->length};
}

static const char *take(Unpacker *from, size_t count)
{
    if (count > from->left)
        trouble_end("a message between rigproof's processes was cut short");
    from->at += count;
    from->left -= count;
    return from->at - count;
}

void unpack_bytes(Unpacker *from, void *bytes, size_t count)
{
    memcpy(bytes, take(from, count), count);
}

void pack_string(Text *packed, const char *string)
{
    size_t size = string ? strlen(string) + 1 : 0;
    PACK(packed, size);
    if (string)
        text_add_bytes(packed, string, size);
}

const char *unpack_string(Unpacker *from)
{
    size_t size;
    UNPACK(from, size);
    return size ? take(from, size) : NULL;
}

void pack_section(Text *packed, Text *section)
{
    PACK(packed, section->length);
    text_add_bytes(packed, text_string(section), section->length);
    text_free(section);
}

Unpacker unpack_section(Unpacker *from)
{
    size_t length;
    UNPACK(from, length);
    return (Unpacker){take(from, length), length};
}

void pack_json(Text *packed, const cJSON *json)
{
    enum { TYPE_BITS = 0xFF };
    int type = json ? json->type & TYPE_BITS : cJSON_Invalid;
    PACK(packed, type);
    if (type == cJSON_Invalid)
        return;
    int count = cJSON_GetArraySize(json);
    PACK(packed, json->valuedouble);
    pack_string(packed, json->valuestring);
    PACK(packed, count);
    for (const cJSON *item = json->child; item; item = item->next) {
        pack_string(packed, type == cJSON_Object ? item->string : NULL);
        pack_json(packed, item);
    }
}

cJSON *unpack_json(Unpacker *from)
{
    int type, count;
    double number;
    UNPACK(from, type);
    if (type == cJSON_Invalid)
        return NULL;
    UNPACK(from, number);
    const char *string = unpack_string(from);
    cJSON *json = string ? cJSON_CreateString(string) : cJSON_CreateNumber(number);
    json->type = type;
    for (UNPACK(from, count); count > 0; count--) {
        const char *key = unpack_string(from);
        if (key)
            cJSON_AddItemToObject(json, key, unpack_json(from));
        else
            cJSON_AddItemToArray(json, unpack_json(from));
    }
    return json;
}
