#include "formats/gltf/rewrite.h"

#include <string.h>

#include "base/memory.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/meshopt.h"
#include "formats/gltf/uri.h"
#include "os/file.h"

static cJSON *item_of(const cJSON *object, const char *key, size_t index)
{
    return cJSON_GetArrayItem(json_get(object, key), (int)index);
}

static void move_member(cJSON *from, cJSON *to, const char *key)
{
    if (json_get(from, key))
        cJSON_AddItemToObject(to, key, cJSON_DetachItemFromObjectCaseSensitive(from, key));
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
    cJSON *old = cJSON_GetArrayItem(list, index), *item = cJSON_DetachItemFromArray(list, last);
    move_member(old, item, "name");
    move_member(old, item, "extras");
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

/* `values` has a set for each vertex, and is left packed as `component`. Other primitives keep
 * their attribute even if they shared it. Linear in the tree. */
static void set_attribute(GltfWriter *writer, const Primitive *primitive, cJSON *object,
                          const char *name, float *values, WriteArray array)
{
    size_t size = gltf_component_bytes(array.component);
    for (size_t i = 0; array.component != GLTF_F32 && i < array.count * SLOTS_PER_SET; i++)
        memcpy((char *)values + i * size, &(uint32_t){(uint32_t)values[i]}, size);
    cJSON *attributes = json_get(object, "attributes");
    set_number(attributes, name,
               (size_t)replace_accessor(writer, number_at(attributes, name), &array));
    leave_draco(writer, object, name, array.count, primitive->packing.needs_draco);
}

/* The type that the file's joints had, unless `most` does not fit it. */
static GltfComponent joint_type(const Gltf *source, const Primitive *primitive, const char *name,
                                double most)
{
    double index = json_number_or(json_get(primitive->source, "attributes"), name, -1);
    const cJSON *accessor = index >= 0 ? source->accessors.items[(size_t)index] : NULL;
    if (most <= UINT8_MAX && json_number_or(accessor, "componentType", GLTF_U8) == GLTF_U8)
        return GLTF_U8;
    return most <= UINT16_MAX ? GLTF_U16 : GLTF_U32;
}

static void set_weights(GltfWriter *writer, const Gltf *source, const Primitive *primitive,
                        const WeightSlot *slots, size_t set)
{
    cJSON *object =
        item_of(item_of(writer->json, "meshes", primitive->mesh), "primitives", primitive->index);
    size_t count = primitive->vertex_count * SLOTS_PER_SET, stride = edit_slot_count(primitive);
    float *joints = NEW(float, count), *weights = NEW(float, count), most = 0;
    for (size_t i = 0; i < count; i++) {
        WeightSlot slot =
            slots[i / SLOTS_PER_SET * stride + set * SLOTS_PER_SET + i % SLOTS_PER_SET];
        joints[i] = (float)(slot.joint & 0xffffffU); /* more is no joint, and no exact float */
        weights[i] = slot.weight;
        most = fmaxf(most, joints[i]);
    }
    char name[32];
    text_put(name, sizeof name, "JOINTS_%zu", set);
    WriteArray array = {joints, primitive->vertex_count, SLOTS_PER_SET,
                        joint_type(source, primitive, name, most), WRITE_VERTICES};
    set_attribute(writer, primitive, object, name, joints, array);
    text_put(name, sizeof name, "WEIGHTS_%zu", set);
    array.data = weights;
    array.normalised = primitive->weight_unit > 1;
    array.component = !array.normalised                     ? GLTF_F32
                      : primitive->weight_unit == UINT8_MAX ? GLTF_U8
                                                            : GLTF_U16;
    set_attribute(writer, primitive, object, name, weights, array);
    free(joints);
    free(weights);
}

/* NULL for a format that needs an extension, or that is no picture. */
static const char *mime_type_of(const Text *bytes)
{
    if (text_starts_with(text_string(bytes), "\x89PNG"))
        return "image/png";
    return text_starts_with(text_string(bytes), "\xff\xd8\xff") ? "image/jpeg" : NULL;
}

static bool take_in_image(GltfWriter *writer, cJSON *image, const char *uri, const char *folder)
{
    Text bytes = {0};
    Error ignored; /* a missing texture stays missing */
    UriScope scope = {folder, .max_bytes = MODEL_MAX_BYTES};
    bool has_room = writer->bin.length < MODEL_MAX_BYTES;
    const char *type =
        has_room && uri_read(uri, &scope, &bytes, &ignored) ? mime_type_of(&bytes) : NULL;
    if (type) {
        drop(image, "uri");
        drop(image, "mimeType");
        json_add_string(image, "mimeType", type);
        int view = gltf_writer_add_view(writer, bytes.data, bytes.length, WRITE_OTHER);
        cJSON_AddNumberToObject(image, "bufferView", view);
    }
    text_free(&bytes);
    return type != NULL;
}

static void carry_images(GltfWriter *writer, const char *from_path, const char *to_path,
                         bool is_binary)
{
    char *from = path_folder(from_path), *to = path_folder(to_path);
    cJSON *image;
    cJSON_ArrayForEach (image, json_get(writer->json, "images")) {
        const char *uri = json_string_or(image, "uri", NULL);
        if (!uri || (is_binary && take_in_image(writer, image, uri, from)))
            continue;
        char *moved = uri_rebase(uri, from, to);
        cJSON_ReplaceItemInObjectCaseSensitive(image, "uri", cJSON_CreateString(moved));
        free(moved);
    }
    free(from);
    free(to);
}

bool gltf_write(const ModelEdit *edit, const char *path, Text *file, Error *error)
{
    const Gltf *source = edit->model->document;
    GltfBytes text = source->json_text;
    GltfWriter writer = {gltf_tree_parse_verbatim((const char *)text.data, text.length)};
    gltf_rewrite_gather(&writer, source);
    for (size_t p = 0; p < edit->primitive_count; p++) {
        const Primitive *primitive = &edit->primitives[p];
        for (size_t set = 0; edit->slots[p] && set < edit_slot_count(primitive) / SLOTS_PER_SET;
             set++)
            set_weights(&writer, source, primitive, edit->slots[p], set);
    }
    for (size_t node = 0; edit->is_posed && node < edit->model->node_count; node++)
        if (edit->is_posed[node])
            gltf_set_transform(item_of(writer.json, "nodes", node), &edit->local_m[node]);
    if (path)
        carry_images(&writer, edit->model->path, path, gltf_is_binary_name(path));
    gltf_rewrite_compact(&writer);
    bool ok = gltf_writer_save(&writer, path, file, error);
    gltf_writer_free(&writer);
    return ok;
}
