#include "formats/gltf/gltf.h"

bool gltf_to_index(const cJSON *item, size_t count, const char *what, size_t *index, Error *error)
{
    double value = cJSON_GetNumberValue(item);
    if (value != floor(value) || isinf(value))
        return error_set(error, "must be a whole number");
    if (value < 0 || value >= (double)count)
        return error_set(error, "index %s is out of range: there are %zu %s",
                         number_exact(value).text, count, what);
    *index = (size_t)value;
    return true;
}

bool gltf_read_index(const cJSON *object, const char *key, JsonNeed need, size_t count,
                     const char *what, size_t *index, Error *error)
{
    const cJSON *item = json_get(object, key);
    *index = GLTF_ABSENT;
    if (!item)
        return need == JSON_OPTIONAL || error_set(error, "%s: is missing", key);
    return gltf_to_index(item, count, what, index, error) || error_at(error, "%s", key);
}

bool gltf_read_size(const cJSON *object, const char *key, JsonNeed need, size_t *size, Error *error)
{
    int64_t value = 0;
    bool ok = json_read_integer(object, key, need, 0, UINT32_MAX, &value, error);
    *size = (size_t)value;
    return ok;
}

int gltf_find_word(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (text_equal(word, words[i]))
            return i;
    return -1;
}

bool gltf_read_choice(const cJSON *object, const char *key, JsonNeed need,
                      const char *const *choices, int *choice, Error *error)
{
    const char *word = NULL;
    if (!json_read_string(object, key, need, &word, error))
        return false;
    if (!word)
        return true;
    *choice = gltf_find_word(word, choices);
    return *choice >= 0 ||
           error_set(error, "%s: '%.80s' is not a value that glTF defines", key, word);
}

bool gltf_read_list(const cJSON *object, const char *key, GltfList *list, Error *error)
{
    const cJSON *array = NULL;
    *list = (GltfList){0};
    if (!json_read_array(object, key, JSON_OPTIONAL, &array, error))
        return false;
    list->items = json_index(array, &list->count);
    for (size_t i = 0; i < list->count; i++)
        if (!cJSON_IsObject(list->items[i]))
            return error_set(error, "%s[%zu]: must be an object", key, i);
    return true;
}

const cJSON *gltf_extension(const cJSON *object, const char *name)
{
    return json_get(json_get(object, "extensions"), name);
}
