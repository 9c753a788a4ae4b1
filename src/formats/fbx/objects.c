#include "formats/fbx/objects.h"

#include <string.h>

#include "base/memory.h"

static const struct {
    const char *record, *type; /* any type, for NULL */
} kinds[FBX_KIND_COUNT] = {
    [FBX_MODEL] = {"Model"},
    [FBX_GEOMETRY] = {"Geometry", "Mesh"},
    [FBX_SKIN] = {"Deformer", "Skin"},
    [FBX_CLUSTER] = {"Deformer", "Cluster"},
    [FBX_BLEND_SHAPE] = {"Deformer", "BlendShape"},
    [FBX_CHANNEL] = {"Deformer", "BlendShapeChannel"},
    [FBX_SHAPE] = {"Geometry", "Shape"},
    [FBX_MATERIAL] = {"Material"},
    [FBX_STACK] = {"AnimationStack"},
    [FBX_LAYER] = {"AnimationLayer"},
    [FBX_CURVE_NODE] = {"AnimationCurveNode"},
    [FBX_CURVE] = {"AnimationCurve"},
};

bool fbx_is_of_type(const FbxObject *object, const char *type)
{
    return fbx_is_string(fbx_value(object->record, 2), type);
}

bool fbx_object_error(const FbxObject *object, Error *error)
{
    const char *type = kinds[object->kind].type, *what = type ? type : kinds[object->kind].record;
    return *object->name ? error_at(error, "%s '%.80s'", what, object->name)
                         : error_at(error, "%s %lld", what, (long long)object->id);
}

static char *unescape(const char *name)
{
    static const char *const escapes[][2] = {{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}};
    Text plain = {0};
    while (*name) {
        size_t i = 0;
        while (i < COUNT_OF(escapes) && !text_starts_with(name, escapes[i][0]))
            i++;
        text_add_bytes(&plain, i < COUNT_OF(escapes) ? escapes[i][1] : name, 1);
        name += i < COUNT_OF(escapes) ? strlen(escapes[i][0]) : 1;
    }
    return text_take(&plain);
}

/* A binary file has the class after a NUL, and text has it before "::". */
static char *name_of(const FbxValue *value, bool is_binary)
{
    Text whole = {0};
    if (value && value->type == FBX_STRING)
        text_add_bytes(&whole, value->data, value->size);
    const char *text = text_string(&whole), *mark = strstr(text, "::");
    char *name = is_binary ? text_copy(text) : unescape(mark ? mark + 2 : text);
    text_free(&whole);
    return name;
}

static void add_object(FbxObjects *objects, FbxObject object)
{
    object.index = objects->kind_counts[object.kind]++;
    *APPEND(objects->items, objects->count) = object;
}

/* FBX 7.1 has shapes inside their mesh. Each becomes a channel and its shape, with no id, just
 * after that mesh. */
static void add_inner_shapes(const FbxRecord *geometry, FbxObjects *objects)
{
    FBX_EACH_CHILD (record, geometry)
        for (FbxKind kind = FBX_CHANNEL; kind <= FBX_SHAPE && fbx_is_named(record, "Shape"); kind++)
            add_object(objects, (FbxObject){record, 0, name_of(fbx_value(record, 0), true), kind});
}

static void list_objects(const FbxRecord *section, bool is_binary, FbxObjects *objects)
{
    FBX_EACH_CHILD (record, section) {
        FbxObject object = {record, fbx_integer(fbx_value(record, 0))};
        while (object.kind < FBX_KIND_COUNT &&
               !(fbx_is_named(record, kinds[object.kind].record) &&
                 (!kinds[object.kind].type || fbx_is_of_type(&object, kinds[object.kind].type))))
            object.kind++;
        /* 0 is the root's. */
        if (object.kind == FBX_KIND_COUNT || object.id == 0)
            continue;
        object.name = name_of(fbx_value(record, 1), is_binary);
        add_object(objects, object);
        if (object.kind == FBX_GEOMETRY)
            add_inner_shapes(record, objects);
    }
}

typedef struct Entry {
    int64_t id;
    FbxObject *object;
} Entry;

static int by_id(const void *a, const void *b)
{
    int64_t first = ((const Entry *)a)->id, second = ((const Entry *)b)->id;
    return (first > second) - (first < second);
}

static FbxObject *find(const Entry *entries, size_t count, const FbxValue *id)
{
    const Entry *found = bsearch(&(Entry){fbx_integer(id)}, entries, count, sizeof *found, by_id);
    return found && found->id != 0 ? found->object : NULL;
}

static void link_objects(FbxObject *from, FbxObject *to, const FbxValue *property)
{
    *APPEND(to->sources.items, to->sources.count) = (FbxLink){from, property};
    *APPEND(from->destinations.items, from->destinations.count) = (FbxLink){to, property};
}

/* Such a channel's percentage is a property of the mesh, under the shape's name. */
static void link_inner_shapes(FbxObjects *objects)
{
    FbxObject *mesh = NULL;
    FOR_EACH (FbxObject, object, objects->items, objects->count) {
        if (object->id != 0)
            mesh = object;
        else if (mesh)
            link_objects(object, object->kind == FBX_SHAPE ? object - 1 : mesh, NULL);
    }
}

static FbxObject *owner_of(const FbxObjects *objects, FbxObject *object, const FbxValue *property)
{
    for (FbxObject *it = object + 1; it < objects->items + objects->count && it->id == 0; it++)
        if (fbx_is_string(property, it->name))
            return it;
    return object;
}

/* A connection that is repeated means no more, but would multiply the work. `seen_in` has, for each
 * object, the last list in which it was met. */
static void drop_repeats(const FbxObjects *objects, FbxLinks *links, const FbxLinks **seen_in)
{
    size_t kept = 0;
    FOR_EACH (const FbxLink, link, links->items, links->count) {
        const FbxLinks **last = &seen_in[link->other - objects->items];
        if (link->property || *last != links)
            links->items[kept++] = *link;
        *last = link->property ? *last : links;
    }
    links->count = kept;
}

static bool connect_objects(const FbxRecord *section, FbxObjects *objects, Error *error)
{
    Entry *entries = NEW(Entry, objects->count);
    for (size_t i = 0; i < objects->count; i++)
        entries[i] = (Entry){objects->items[i].id, &objects->items[i]};
    qsort(entries, objects->count, sizeof *entries, by_id);
    bool ok = true;
    for (size_t i = 1; ok && i < objects->count; i++)
        ok = entries[i].id != entries[i - 1].id || entries[i].id == 0 ||
             error_set(error, "is damaged: two objects have the id %lld; export it again",
                       (long long)entries[i].id);
    FBX_EACH_CHILD (record, section) {
        bool is_to_property = fbx_is_string(fbx_value(record, 0), "OP");
        FbxObject *from = find(entries, objects->count, fbx_value(record, 1));
        FbxObject *to = find(entries, objects->count, fbx_value(record, 2));
        if (!from || !to || !(is_to_property || fbx_is_string(fbx_value(record, 0), "OO")))
            continue;
        const FbxValue *property = is_to_property ? fbx_value(record, 3) : NULL;
        link_objects(from, property ? owner_of(objects, to, property) : to, property);
    }
    link_inner_shapes(objects);
    const FbxLinks **seen_in = NEW(const FbxLinks *, objects->count);
    FOR_EACH (FbxObject, object, objects->items, objects->count) {
        drop_repeats(objects, &object->sources, seen_in);
        drop_repeats(objects, &object->destinations, seen_in);
    }
    free((void *)seen_in);
    free(entries);
    return ok;
}

bool fbx_objects_read(const FbxTree *tree, FbxObjects *objects, Error *error)
{
    const FbxRecord *listed = fbx_child(tree->records, "Objects");
    const FbxRecord *connections = fbx_child(tree->records, "Connections");
    if (!listed || !connections || connections->span == 1)
        return error_set(error, "is empty or cut short: it has no %s; export or copy it again",
                         listed ? "Connections" : "Objects");
    list_objects(listed, fbx_is_binary(tree->file), objects);
    return connect_objects(connections, objects, error);
}

void fbx_objects_free(FbxObjects *objects)
{
    FOR_EACH (FbxObject, object, objects->items, objects->count) {
        free(object->name);
        free(object->sources.items);
        free(object->destinations.items);
    }
    free(objects->items);
}

const FbxObject *fbx_linked(FbxLinks links, FbxKind kind)
{
    FBX_EACH_LINK (link, links, kind)
        if (!link->property)
            return link->other;
    return NULL;
}

void fbx_read_properties(const FbxRecord *record, const FbxProperty *properties)
{
    enum { FIRST_NUMBER = 4 }; /* after the name, two types and the flags */
    const FbxRecord *list = fbx_child(record, "Properties70");
    FBX_EACH_CHILD (entry, list)
        for (const FbxProperty *it = properties; it->name; it++)
            for (size_t i = 0; i < it->count && fbx_is_string(fbx_value(entry, 0), it->name); i++)
                it->numbers[i] = fbx_number_or(fbx_value(entry, FIRST_NUMBER + i), it->numbers[i]);
}

double fbx_property_or(const FbxRecord *record, const char *name, double fallback)
{
    fbx_read_properties(record, (FbxProperty[]){{name, &fallback, 1}, {0}});
    return fallback;
}

const FbxRecord *fbx_template(const FbxTree *tree, const char *class_name)
{
    const FbxRecord *definitions = fbx_child(tree->records, "Definitions");
    FBX_EACH_CHILD (type, definitions)
        if (fbx_is_named(type, "ObjectType") && fbx_is_string(fbx_value(type, 0), class_name))
            return fbx_child(type, "PropertyTemplate");
    return NULL;
}
