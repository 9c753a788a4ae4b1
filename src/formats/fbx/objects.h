/* A scene's objects, the connections between them, and their properties. */
#pragma once

#include "formats/fbx/record.h"

/* Those that bear on the skin. Cameras, textures and the like are not listed. */
typedef enum FbxKind {
    FBX_MODEL,
    FBX_GEOMETRY,
    FBX_SKIN,
    FBX_CLUSTER,
    FBX_BLEND_SHAPE,
    FBX_CHANNEL,
    FBX_SHAPE,
    FBX_MATERIAL,
    FBX_STACK,
    FBX_LAYER,
    FBX_CURVE_NODE,
    FBX_CURVE,
    FBX_KIND_COUNT
} FbxKind;

typedef struct FbxLink {
    const struct FbxObject *other;
    const FbxValue *property; /* of the destination, or NULL for the object itself */
} FbxLink;

/* In the file's order. */
typedef struct FbxLinks {
    FbxLink *items;
    size_t count;
} FbxLinks;

typedef struct FbxObject {
    const FbxRecord *record;
    int64_t id; /* 0 for a shape inside its mesh, and for its channel */
    char *name; /* without its class */
    FbxKind kind;
    size_t index; /* among those of its kind */
    /* A connection runs from a child to its parent, and from a deformer to what it deforms. */
    FbxLinks sources, destinations;
} FbxObject;

typedef struct FbxObjects {
    FbxObject *items; /* in the file's order */
    size_t count;
    size_t kind_counts[FBX_KIND_COUNT];
} FbxObjects;

/* Free them even after a failure. O(n log n). */
bool fbx_objects_read(const FbxTree *tree, FbxObjects *objects, Error *error);
void fbx_objects_free(FbxObjects *objects);

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them */
#define FBX_EACH_LINK(link, links, wanted)                                                         \
    FOR_EACH (const FbxLink, link, (links).items, (links).count)                                   \
        if (link->other->kind == (wanted))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The first of that kind that is connected as a whole, or NULL. */
const FbxObject *fbx_linked(FbxLinks links, FbxKind kind);
bool fbx_is_of_type(const FbxObject *object, const char *type);
/* Puts the object in front of the message. Gives false. */
bool fbx_object_error(const FbxObject *object, Error *error);

typedef struct FbxProperty {
    const char *name;
    double *numbers;
    size_t count;
} FbxProperty;

/* Overwrites those that the record has. The list ends in {0}. */
void fbx_read_properties(const FbxRecord *record, const FbxProperty *properties);
double fbx_property_or(const FbxRecord *record, const char *name, double fallback);
/* The record with the properties that objects of a class have unless they say otherwise. */
const FbxRecord *fbx_template(const FbxTree *tree, const char *class_name);
