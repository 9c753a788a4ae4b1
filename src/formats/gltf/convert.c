#include "formats/gltf/convert.h"

#include "base/memory.h"

static cJSON **add_nodes(Converter *converter)
{
    const ModelEdit *edit = converter->edit;
    const Model *model = edit->model;
    GltfWriter *writer = &converter->writer;
    cJSON **objects = NEW(cJSON *, model->node_count);
    cJSON *scene = gltf_writer_add_named(writer, "scenes", NULL);
    cJSON_AddNumberToObject(writer->json, "scene", 0);
    for (size_t i = 0; i < model->node_count; i++) {
        objects[i] = gltf_writer_add_named(writer, "nodes", model->nodes[i].name);
        bool is_posed = edit->is_posed && edit->is_posed[i];
        gltf_set_transform(objects[i], is_posed ? &edit->local_m[i] : &model->local_m[i]);
        if (!model->nodes[i].is_hidden)
            continue;
        cJSON *extensions = cJSON_AddObjectToObject(objects[i], "extensions");
        cJSON_AddFalseToObject(cJSON_AddObjectToObject(extensions, VISIBILITY_EXTENSION),
                               "visible");
        gltf_writer_use_extension(writer, "extensionsUsed", VISIBILITY_EXTENSION);
    }
    for (size_t i = 0; i < model->node_count; i++) {
        int parent = model->nodes[i].parent;
        gltf_append_number(parent == NO_NODE ? scene : objects[parent],
                           parent == NO_NODE ? "nodes" : "children", i);
    }
    return objects;
}

static void add_skin(GltfWriter *writer, const Binding *bindings, size_t count)
{
    cJSON *skin = gltf_writer_append(writer, "skins", NULL);
    Affine *inverses_m = NEW(Affine, count);
    for (size_t i = 0; i < count; i++) {
        gltf_append_number(skin, "joints", bindings[i].node);
        inverses_m[i] = bindings[i].inverse_bind;
        inverses_m[i].origin = vec3_scale(inverses_m[i].origin, 1 / CM_PER_M);
    }
    gltf_writer_add_binds(writer, skin, inverses_m, count);
    free(inverses_m);
}

/* Hidden ones too. */
static bool read_every_mesh(const Model *model, Mesh *mesh, Error *error)
{
    Model shown = *model;
    shown.nodes = memory_copy(model->nodes, model->node_count, sizeof(ModelNode));
    bool *all = NEW(bool, model->node_count);
    for (size_t node = 0; node < model->node_count; node++) {
        shown.nodes[node].is_hidden = false;
        all[node] = true;
    }
    bool ok = mesh_read_skinned(&shown, all, mesh, error);
    free(shown.nodes);
    free(all);
    return ok;
}

static const WeightSlot *slots_of(const ModelEdit *edit, const Primitive *primitive)
{
    for (size_t i = 0; i < edit->primitive_count; i++)
        if (edit->slots[i] && edit->primitives[i].node == primitive->node &&
            edit->primitives[i].index == primitive->index)
            return edit->slots[i];
    return primitive->slots;
}

static cJSON *add_mesh(Converter *converter, size_t index, cJSON *object, int number)
{
    const Model *model = converter->edit->model;
    const ModelNode *node = &model->nodes[index];
    cJSON *mesh = gltf_writer_add_named(&converter->writer, "meshes", node->mesh_name);
    cJSON_AddArrayToObject(mesh, "primitives");
    cJSON_AddNumberToObject(object, "mesh", number);
    if (node->skin != NO_SKIN)
        cJSON_AddNumberToObject(object, "skin", node->skin);
    size_t *count = &converter->target_counts[index];
    MorphTarget *targets = model->format->list_morphs(model, index, count);
    cJSON *names =
        *count ? cJSON_AddArrayToObject(cJSON_AddObjectToObject(mesh, "extras"), "targetNames")
               : NULL;
    FOR_EACH (const MorphTarget, target, targets, *count) {
        gltf_append_number(mesh, "weights", target->default_weight);
        cJSON_AddItemToArray(names, cJSON_CreateString(target->name ? target->name : ""));
    }
    free(targets);
    return mesh;
}

static bool add_meshes(Converter *converter, cJSON **objects)
{
    Mesh mesh;
    bool ok = read_every_mesh(converter->edit->model, &mesh, converter->error);
    cJSON *object = NULL;
    int count = 0;
    FOR_EACH (const Primitive, primitive, mesh.primitives, mesh.primitive_count) {
        if (!ok || primitive->triangle_count == 0)
            continue;
        if (!json_get(objects[primitive->node], "mesh"))
            object = add_mesh(converter, primitive->node, objects[primitive->node], count++);
        ok = gltf_convert_primitive(converter, &mesh, primitive,
                                    slots_of(converter->edit, primitive), object);
    }
    mesh_free(&mesh);
    return ok;
}

bool gltf_convert(const ModelEdit *edit, const char *path, Text *file, Error *error)
{
    const Model *model = edit->model;
    Converter converter = {gltf_writer_new(), edit, NEW(size_t, model->node_count), .error = error};
    cJSON **objects = add_nodes(&converter);
    for (size_t skin = 0; skin < model->skin_count; skin++)
        add_skin(&converter.writer, model->bindings + model->skin_start[skin],
                 model->skin_start[skin + 1] - model->skin_start[skin]);
    bool ok = add_meshes(&converter, objects);
    for (size_t clip = 0; ok && clip < model->clip_count; clip++)
        ok = gltf_convert_clip(&converter, clip);
    ok = ok && gltf_writer_save(&converter.writer, path, file, error);
    free((void *)objects);
    free(converter.target_counts);
    free(converter.materials);
    gltf_writer_free(&converter.writer);
    return ok;
}
