#include "formats/gltf/rewrite.h"

#include "base/memory.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/fields.h"
#include "formats/gltf/meshopt.h"
#include "formats/gltf/rewrite_parts.h"

static cJSON *item_of(const cJSON *object, const char *key, size_t index)
{
    return cJSON_GetArrayItem(json_get(object, key), (int)index);
}

static void move_member(cJSON *from, cJSON *to, const char *key)
{
    if (json_get(from, key))
        cJSON_AddItemToObject(to, key, cJSON_DetachItemFromObjectCaseSensitive(from, key));
}

GltfWriter gltf_rewrite_begin(const Gltf *source)
{
    GltfBytes text = source->json_text;
    GltfWriter writer = {gltf_tree_parse_verbatim((const char *)text.data, text.length)};
    gltf_rewrite_gather(&writer, source);
    return writer;
}

/* How many numbers in the tree are `index`: those at `key`, or with a NULL key all of them. */
static size_t count_uses(const cJSON *json, const char *key, double index)
{
    if (!json || text_equal(json->string, "extras"))
        return 0;
    size_t count = gltf_tree_number(json) == index && (!key || text_equal(json->string, key));
    const cJSON *item;
    cJSON_ArrayForEach (item, json)
        count += count_uses(item, key, index);
    return count;
}

static size_t count_accessor_uses(const cJSON *json, double index)
{
    size_t count = count_uses(json_get(json, "animations"), "output", index);
    const cJSON *mesh, *primitive, *node;
    cJSON_ArrayForEach (mesh, json_get(json, "meshes"))
        cJSON_ArrayForEach (primitive, json_get(mesh, "primitives"))
            count += count_uses(json_get(primitive, "attributes"), NULL, index) +
                     count_uses(json_get(primitive, "targets"), NULL, index);
    cJSON_ArrayForEach (node, json_get(json, "nodes"))
        count += count_uses(gltf_extension(node, "EXT_mesh_gpu_instancing"), NULL, index);
    return count;
}

static bool picks_one_of(double index, int count)
{
    return index >= 0 && index < count && index == floor(index);
}

/* Moves the list's last item, number `last`, into the place of number `index`, and gives it that
 * one's name, extras and extensions, but for its packing. */
static void take_place(cJSON *list, int last, int index)
{
    static const char *const kept[] = {"name", "extras"};
    cJSON *old = cJSON_GetArrayItem(list, index), *item = cJSON_DetachItemFromArray(list, last);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        move_member(old, item, kept[i]);
    cJSON *extensions = json_get(old, "extensions");
    if (meshopt_extension(old))
        drop(extensions, meshopt_extension(old)->string);
    if (extensions && extensions->child)
        move_member(old, item, "extensions");
    cJSON_ReplaceItemViaPointer(list, old, item);
}

/* The new accessor and its view take the places of the old ones where nothing else uses those, so
 * that rewriting again adds nothing. Gives the accessor's number. */
static int replace_accessor(GltfWriter *writer, double old, const WriteArray *array)
{
    int added = gltf_writer_add_accessor(writer, array);
    if (!picks_one_of(old, added) || count_accessor_uses(writer->json, old) > 1)
        return added;
    cJSON *accessors = json_get(writer->json, "accessors");
    cJSON *accessor = cJSON_GetArrayItem(accessors, added);
    double old_view = number_at(cJSON_GetArrayItem(accessors, (int)old), "bufferView");
    take_place(accessors, added, (int)old);
    int view = (int)size_at(accessor, "bufferView");
    if (picks_one_of(old_view, view) && count_uses(writer->json, "bufferView", old_view) == 0) {
        take_place(json_get(writer->json, "bufferViews"), view, (int)old_view);
        set_number(accessor, "bufferView", (size_t)old_view);
    }
    return (int)old;
}

/* Draco may hold only some of a primitive's attributes. All must then agree on the number of
 * vertices, which not every exporter updates after packing. Where there is a plain copy, that is
 * what was read, and Draco's order of vertices is unknown, so the primitive leaves it wholly. */
static void leave_draco(GltfWriter *writer, cJSON *primitive, const char *name, size_t count,
                        bool needs_draco)
{
    cJSON *extensions = json_get(primitive, "extensions");
    cJSON *packed = json_get(json_get(extensions, DRACO_EXTENSION), "attributes");
    if (!cJSON_IsObject(packed))
        return;
    if (!needs_draco) {
        drop(extensions, DRACO_EXTENSION);
        if (!extensions->child)
            drop(primitive, "extensions");
        return;
    }
    drop(packed, name);
    cJSON *accessors = json_get(writer->json, "accessors");
    const cJSON *id;
    cJSON_ArrayForEach (id, packed) {
        double index = number_at(json_get(primitive, "attributes"), id->string);
        if (picks_one_of(index, cJSON_GetArraySize(accessors)))
            set_number(cJSON_GetArrayItem(accessors, (int)index), "count", count);
    }
}

void gltf_rewrite_attribute(GltfWriter *writer, size_t mesh, size_t primitive, GltfPacking packing,
                            const char *name, const WriteArray *array)
{
    cJSON *object = item_of(item_of(writer->json, "meshes", mesh), "primitives", primitive);
    cJSON *attributes = json_get(object, "attributes");
    int accessor = replace_accessor(writer, number_at(attributes, name), array);
    set_number(attributes, name, (size_t)accessor);
    leave_draco(writer, object, name, array->count, packing.needs_draco);
}

void gltf_rewrite_transform(GltfWriter *writer, size_t node, const Transform *local)
{
    static const char *const keys[] = {"matrix", "translation", "rotation", "scale"};
    cJSON *object = item_of(writer->json, "nodes", node);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        drop(object, keys[i]);
    Vec3 t = local->translation, s = local->scale;
    Quat r = local->rotation;
    json_add_numbers(object, "translation", (double[]){t.x, t.y, t.z}, 3);
    double rotation[] = {r.x, r.y, r.z, r.w};
    for (size_t i = 0; i < COUNT_OF(rotation); i++)
        rotation[i] = clamp(rotation[i], -1, 1); /* the schema allows for no rounding */
    json_add_numbers(object, "rotation", rotation, 4);
    if (s.x != 1 || s.y != 1 || s.z != 1)
        json_add_numbers(object, "scale", (double[]){s.x, s.y, s.z}, 3);
}

bool gltf_rewrite_pack(GltfWriter *writer, Text *glb, Error *error)
{
    gltf_rewrite_compact(writer);
    return gltf_writer_pack(writer, glb, error);
}
