/* Most changes of bytes only break the JSON, so these change its tree instead. */
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/gltf.h"
#include "tests/fuzz/fuzz.h"

enum { GLB_JSON_START = GLB_HEADER_BYTES + GLB_CHUNK_HEADER_BYTES };

#define PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

typedef struct Span {
    size_t start, length;
} Span;

typedef struct Place {
    cJSON *parent, *item;
} Place;

typedef struct PlaceList {
    Place *items;
    size_t count;
} PlaceList;

static void list_places(cJSON *parent, PlaceList *places)
{
    for (cJSON *item = parent->child; item; item = item->next) {
        *APPEND(places->items, places->count) = (Place){parent, item};
        list_places(item, places);
    }
}

static double other_number(double number, Random *random)
{
    static const double edges[] = {0,     -1,     0.5,        255,  256,   5120,   5121,
                                   5122,  5123,   5125,       5126, 65535, 65536,  1e6,
                                   1e7,   0x1p31, 0x1p32 - 1, 1e18, 1e38,  0x1p32, 0x1p63,
                                   1e150, 1e308,  -1e308,     1e-9, 1e-40, 1e-160, 5e-324};
    double near[] = {number + 1, number - 1, -number, number * 2, number / 2, number + 4};
    switch (random_below(random, 3)) {
    case 0:
        return PICK(random, edges);
    case 1:
        return PICK(random, near);
    default:
        return random_below(random, 16);
    }
}

/* Prefers one under the same key, which is likely to make sense there. */
static const cJSON *find_like(const cJSON *item, const PlaceList *places, Random *random)
{
    const cJSON *other = item;
    for (int tries = (int)random_below(random, 64); tries >= 0; tries--) {
        other = places->items[random_below(random, places->count)].item;
        if (other != item && other->type == item->type && text_equal(other->string, item->string))
            break;
    }
    return other;
}

static void replace(Place place, cJSON *value)
{
    free(value->string);
    value->string = text_copy(place.item->string);
    cJSON_ReplaceItemViaPointer(place.parent, place.item, value);
}

static void mutate_place(Place place, const PlaceList *places, Random *random)
{
    static const char *const strangers[] = {"null", "true", "0",    "''",  "[]",
                                            "{}",   "[[]]", "[{}]", "[0]", "'%s%n\\u001b'"};
    const cJSON *other = find_like(place.item, places, random);
    uint32_t choice = random_below(random, 10);
    if (choice < 6 && cJSON_IsNumber(place.item))
        replace(place, cJSON_CreateNumber(other_number(place.item->valuedouble, random)));
    else if (choice < 7)
        replace(place, cJSON_Duplicate(other, true));
    else if (choice == 7)
        replace(place, seed_json(PICK(random, strangers)));
    else if (choice == 8)
        cJSON_Delete(cJSON_DetachItemViaPointer(place.parent, place.item));
    else if (cJSON_IsArray(place.parent))
        cJSON_AddItemToArray(place.parent, cJSON_Duplicate(place.item, true));
    else
        cJSON_AddItemToObject(place.parent, other->string ? other->string : "extras",
                              cJSON_Duplicate(other, true));
}

/* Empty unless the input is a GLB with all of its first chunk. */
static Span json_chunk(const Text *input)
{
    const uint8_t *bytes = (const uint8_t *)input->data;
    if (input->length < GLB_JSON_START || gltf_u32_at(bytes) != GLB_MAGIC)
        return (Span){0};
    size_t length = gltf_u32_at(bytes + GLB_HEADER_BYTES);
    return length <= input->length - GLB_JSON_START ? (Span){GLB_JSON_START, length} : (Span){0};
}

/* The JSON chunk; or else the document that starts the input, or one of its lines. */
static cJSON *find_json(const Text *input, Random *random, Span *span)
{
    const char *text = text_string(input), *end = NULL;
    *span = json_chunk(input);
    if (span->length)
        return cJSON_ParseWithLength(text + span->start, span->length);
    const char *start = strstr(text + random_below(random, input->length), "\n{");
    start = start ? start + 1 : text;
    cJSON *json = cJSON_ParseWithOpts(start, &end, false);
    if (json)
        *span = (Span){(size_t)(start - text), (size_t)(end - start)};
    return json;
}

bool mutate_structure(Text *input, Random *random)
{
    Span span;
    cJSON *json = find_json(input, random, &span);
    PlaceList places = {0};
    if (json)
        list_places(json, &places);
    if (!places.items) {
        cJSON_Delete(json);
        return false;
    }
    mutate_place(places.items[random_below(random, places.count)], &places, random);
    free(places.items);

    bool is_glb = json_chunk(input).length > 0;
    Text output = {0};
    text_add_bytes(&output, input->data, span.start);
    json_add_text(&output, json, JSON_COMPACT);
    cJSON_Delete(json);
    while (is_glb && output.length % 4)
        text_add(&output, " ");
    size_t json_length = output.length - span.start, rest = span.start + span.length;
    text_add_bytes(&output, input->data + rest, input->length - rest);
    if (is_glb)
        memcpy(output.data + 8, (uint32_t[]){output.length, json_length}, 8);
    text_free(input);
    *input = output;
    return true;
}

void mutate_bytes(Text *input, Random *random)
{
    /* As floats: NaN, infinity, the largest, the smallest, -1 and 0. */
    static const uint32_t words[] = {0xffffffff, 0x7f800000, 0x7f7fffff, 1, 0xbf800000, 0};
    Span json = json_chunk(input);
    size_t start = random_below(random, 4) ? json.start + json.length : 0;
    if (input->length - start < sizeof *words)
        return;
    size_t at = start + random_below(random, input->length - start - 3);
    switch (random_below(random, 3)) {
    case 0:
        memcpy(input->data + at / 4 * 4, &PICK(random, words), sizeof *words);
        break;
    case 1:
        input->data[at] = (char)(input->data[at] ^ 1 << random_below(random, 8));
        break;
    default:
        input->data[at] = (char)random_next(random);
    }
}
