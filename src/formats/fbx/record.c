#include "formats/fbx/record.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "formats/model/limits.h"

static bool has_room(const FbxTree *tree, Error *error)
{
    return model_within_limit(tree->record_count + tree->value_count + 1, FBX_MAX_ITEMS,
                              "records and values", error);
}

bool fbx_add_record(FbxTree *tree, const char *name, size_t length, size_t depth, Error *error)
{
    if (!has_room(tree, error) ||
        !model_within_limit(depth, FBX_MAX_DEPTH, "levels of records", error))
        return false;
    *APPEND(tree->records, tree->record_count) =
        (FbxRecord){name, .name_length = (uint32_t)length, .span = 1};
    return true;
}

bool fbx_add_value(FbxTree *tree, FbxValue value, Error *error)
{
    if (!has_room(tree, error) ||
        !model_within_limit(value.count, FBX_MAX_ELEMENTS, "elements in one array", error))
        return false;
    *APPEND(tree->values, tree->value_count) = value;
    tree->records[tree->record_count - 1].value_count++;
    return true;
}

static bool check_version(unsigned version, Error *error)
{
    if (version == 0)
        return error_set(error, "is cut short, or damaged as by a copy in text mode: it has no FBX "
                                "version; export or copy it again");
    return version / 1000 == 7 ||
           error_set(error,
                     "is FBX %u.%u (version %u), and only FBX 7 is read; export it as FBX 2011 to "
                     "2020 or as glTF, or convert it with Autodesk's FBX Converter",
                     version / 1000, version / 100 % 10, version);
}

static unsigned version_of(const Text *file)
{
    return fbx_is_binary(file) ? fbx_binary_version(file)
           : fbx_is_text(file) ? fbx_text_version(file)
                               : 0;
}

bool fbx_is_outdated(const Text *file, Error *advice)
{
    unsigned version = version_of(file);
    return version > 0 && version < 7000 && !check_version(version, advice);
}

bool fbx_tree_read(const Text *file, FbxTree *tree, Error *error)
{
    *tree = (FbxTree){file};
    if (!check_version(version_of(file), error) || !fbx_add_record(tree, "", 0, 0, error) ||
        !(fbx_is_binary(file) ? fbx_parse_binary(tree, error) : fbx_parse_text(tree, error)))
        return false;
    tree->records->span = (uint32_t)tree->record_count;
    size_t first = 0;
    FOR_EACH (FbxRecord, record, tree->records, tree->record_count) {
        record->values = record->value_count ? tree->values + first : NULL;
        first += record->value_count;
    }
    return true;
}

void fbx_tree_free(FbxTree *tree)
{
    free(tree->records);
    free(tree->values);
}

bool fbx_is_named(const FbxRecord *record, const char *name)
{
    return record && record->name_length == strlen(name) &&
           memcmp(record->name, name, record->name_length) == 0;
}

const FbxRecord *fbx_child(const FbxRecord *record, const char *name)
{
    FBX_EACH_CHILD (child, record)
        if (fbx_is_named(child, name))
            return child;
    return NULL;
}

const FbxValue *fbx_value(const FbxRecord *record, size_t index)
{
    return record && index < record->value_count ? &record->values[index] : NULL;
}

bool fbx_is_string(const FbxValue *value, const char *string)
{
    return value && value->type == FBX_STRING && value->size == strlen(string) &&
           memcmp(value->data, string, value->size) == 0;
}

double fbx_number_or(const FbxValue *value, double fallback)
{
    if (!value || islower((unsigned char)value->type) || value->type == 'R')
        return fallback;
    /* Text has a bare letter where a binary file has its code. */
    if (value->type == FBX_STRING)
        return value->size == 1 ? *value->data : fallback;
    return value->type == FBX_TEXT_NUMBER ? fbx_text_number(value->data, value->size)
                                          : fbx_binary_number(value->type, value->data);
}

int64_t fbx_integer(const FbxValue *value)
{
    int64_t integer = 0;
    if (value && value->type == FBX_TEXT_NUMBER)
        integer = (int64_t)strtoull(value->data, NULL, 10);
    else if (value && value->type == 'L')
        memcpy(&integer, value->data, sizeof integer);
    else if (value && value->type == 'I')
        integer = (int64_t)fbx_binary_number('I', value->data);
    return integer;
}

size_t fbx_array_count(const FbxRecord *record, const char *name)
{
    const FbxValue *value = fbx_field(record, name);
    return value ? value->count : 0;
}

bool fbx_array(const FbxTree *tree, const FbxRecord *record, const char *name, FbxArray *array,
               Error *error)
{
    *array = (FbxArray){0};
    const FbxValue *value = fbx_field(record, name);
    if (!value)
        return true;
    if (!islower((unsigned char)value->type))
        return error_set(error, "%s: is not an array; export the model again", name);
    if (!model_within_expansion(value->count, tree->file->length, "numbers", error))
        return error_at(error, "%s", name);
    *array = (FbxArray){NEW(double, value->count), value->count};
    return (value->type == FBX_TEXT_ARRAY ? fbx_unpack_text(value, array->items, error)
                                          : fbx_unpack_binary(value, array->items, error)) ||
           error_at(error, "%s", name);
}
