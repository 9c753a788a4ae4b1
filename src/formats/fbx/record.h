/* The tree of records that an FBX file is, whether binary or text. Values point into the file, and
 * an array is unpacked only when it is asked for. */
#pragma once

#include <stdint.h>

#include "base/text.h"

enum {
    FBX_MAX_ITEMS = 20000000, /* records and values */
    FBX_MAX_DEPTH = 64,
    FBX_MAX_ELEMENTS = 100000000, /* in one array */
};

/* Beside the binary format's own codes. */
enum { FBX_STRING = 'S', FBX_TEXT_NUMBER = 'N', FBX_TEXT_ARRAY = 'n' };

typedef struct FbxValue {
    const char *data;
    uint32_t size;  /* in bytes */
    uint32_t count; /* of an array's elements */
    char type;      /* a small letter for an array */
    bool is_deflated;
} FbxValue;

typedef struct FbxRecord {
    const char *name;
    const FbxValue *values;
    uint32_t name_length, value_count;
    uint32_t span; /* itself and all that it holds, which follow it */
} FbxRecord;

typedef struct FbxTree {
    const Text *file;
    FbxRecord *records; /* the first holds the file's sections */
    FbxValue *values;
    size_t record_count, value_count;
} FbxTree;

bool fbx_is_binary(const Text *file);
bool fbx_is_text(const Text *file);
/* As in 7400; 0 if the file does not say. */
unsigned fbx_binary_version(const Text *file);
unsigned fbx_text_version(const Text *file);
/* These add the sections to a tree that has its first record. */
bool fbx_parse_binary(FbxTree *tree, Error *error);
bool fbx_parse_text(FbxTree *tree, Error *error);
/* For those two. A record's values are added before the records in it. */
bool fbx_add_record(FbxTree *tree, const char *name, size_t length, size_t depth, Error *error);
bool fbx_add_value(FbxTree *tree, FbxValue value, Error *error);
/* For fbx_array. `numbers` has room for the value's count. */
bool fbx_unpack_binary(const FbxValue *value, double *numbers, Error *error);
bool fbx_unpack_text(const FbxValue *value, double *numbers, Error *error);
double fbx_binary_number(char type, const char *data);
double fbx_text_number(const char *data, size_t size);

/* Whether it is FBX from before version 7; and then what to do. */
bool fbx_is_outdated(const Text *file, Error *advice);
/* Refuses every version but 7. Free the tree even after a failure. */
bool fbx_tree_read(const Text *file, FbxTree *tree, Error *error);
void fbx_tree_free(FbxTree *tree);

/* In all of these a record may be NULL, and then holds nothing. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them */
#define FBX_EACH_CHILD(child, record)                                                              \
    for (const FbxRecord *child = (record) ? (record) + 1 : NULL;                                  \
         child && child < (record) + (record)->span; child += child->span)
/* NOLINTEND(bugprone-macro-parentheses) */
bool fbx_is_named(const FbxRecord *record, const char *name);
const FbxRecord *fbx_child(const FbxRecord *record, const char *name);
const FbxValue *fbx_value(const FbxRecord *record, size_t index);
bool fbx_is_string(const FbxValue *value, const char *string);
double fbx_number_or(const FbxValue *value, double fallback);
/* Exact, as an object's id must be. 0 if it is no integer. */
int64_t fbx_integer(const FbxValue *value);

/* The first value of the child with that name. */
static inline const FbxValue *fbx_field(const FbxRecord *record, const char *name)
{
    return fbx_value(fbx_child(record, name), 0);
}

typedef struct FbxArray {
    double *items; /* for the caller to free, even after a failure */
    size_t count;
} FbxArray;

/* What the array in the child with that name says that it holds. A missing one is empty. */
size_t fbx_array_count(const FbxRecord *record, const char *name);
bool fbx_array(const FbxTree *tree, const FbxRecord *record, const char *name, FbxArray *array,
               Error *error);

static inline bool fbx_is_index(double number, size_t count)
{
    return number >= 0 && number < (double)count;
}
