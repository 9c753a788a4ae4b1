#include "formats/gltf/gltf.h"

#include "base/memory.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/tree.h"
#include "formats/gltf/uri.h"

static bool check_version(const cJSON *json, Error *error)
{
    const char *version = json_string_or(json_get(json, "asset"), "version", NULL);
    if (!version)
        return error_set(error, "is JSON but not glTF: it has no asset.version; give a .glb, "
                                ".gltf or .vrm file");
    return text_starts_with(version, "2.") ||
           error_set(error, "asset: version: is '%.20s'; export the model as glTF 2.0", version);
}

/* Finding a key walks its object, so one huge object used many times would take quadratic time.
 * Extras are never searched. The parser has bounded the depth. */
static bool check_object_sizes(const cJSON *json, Error *error)
{
    size_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, json) {
        count++;
        if (item->child && !text_equal(item->string, "extras") && !check_object_sizes(item, error))
            return item->string ? error_at(error, "%.40s", item->string) : false;
    }
    return !cJSON_IsObject(json) ||
           model_within_limit(count, GLTF_MAX_OBJECT_KEYS, "keys in one object", error);
}

/* VRM 0 lists {"bone", "node"} objects; VRM 1 keys {"node"} objects by the bone. */
static void read_humanoid(Model *model, const cJSON *vrm)
{
    const cJSON *bone;
    cJSON_ArrayForEach (bone, json_get(json_get(vrm, "humanoid"), "humanBones")) {
        double node = json_number_or(bone, "node", -1);
        if (node >= 0 && node < (double)model->node_count)
            *APPEND(model->humanoid, model->humanoid_count) =
                (HumanoidBone){json_string_or(bone, "bone", bone->string), (int)node};
    }
}

/* As in a VRM viewer, a constraint that is malformed does nothing. */
static void read_constraint(Model *model, int node, const cJSON *object)
{
    static const char *const kinds[] = {"roll", "aim", "rotation", NULL};
    static const char *const axes[] = {"X", "Y", "Z", NULL};
    const cJSON *constraint =
        json_get(gltf_extension(object, "VRMC_node_constraint"), "constraint");
    ConstraintKind kind = 0;
    while (kinds[kind] && !json_get(constraint, kinds[kind]))
        kind++;
    if (!kinds[kind])
        return;
    const cJSON *fields = json_get(constraint, kinds[kind]);
    double source = json_number_or(fields, "source", -1);
    double weight = json_number_or(fields, "weight", 1);
    int axis = gltf_find_word(json_string_or(fields, "rollAxis", ""), axes);
    if (source >= 0 && source < (double)model->node_count && (int)source != node && weight > 0 &&
        (kind != CONSTRAINT_ROLL || axis >= 0))
        *APPEND(model->constraints, model->constraint_count) = (NodeConstraint){
            node, (int)source, kind, vec3(axis == 0, axis == 1, axis == 2), fmin(weight, 1)};
}

static void list_meshes(const Gltf *gltf, Model *model)
{
    bool *has_weights = NEW(bool, model->mesh_count = gltf->meshes.count);
    const cJSON *primitive;
    for (size_t i = 0; i < gltf->meshes.count; i++) {
        cJSON_ArrayForEach (primitive, json_get(gltf->meshes.items[i], "primitives"))
            has_weights[i] |= json_get(json_get(primitive, "attributes"), "WEIGHTS_0") != NULL;
        model->has_weights |= has_weights[i];
    }
    FOR_EACH (ModelNode, node, model->nodes, model->node_count) {
        if (node->mesh == NO_MESH)
            continue;
        node->mesh_name = json_string_or(gltf->meshes.items[node->mesh], "name", NULL);
        node->has_weights = has_weights[node->mesh];
    }
    free(has_weights);
}

static void list_contents(const Gltf *gltf, Model *model)
{
    list_meshes(gltf, model);
    model->clip_names = NEW(char *, model->clip_count = gltf->animations.count);
    for (size_t i = 0; i < model->clip_count; i++)
        model->clip_names[i] = text_copy(json_string_or(gltf->animations.items[i], "name", NULL));
    read_humanoid(model, gltf_extension(gltf->json, "VRM"));
    read_humanoid(model, gltf_extension(gltf->json, "VRMC_vrm"));
    for (size_t node = 0; node < model->node_count; node++)
        read_constraint(model, (int)node, gltf->node_objects.items[node]);
    if (!model->is_in_memory)
        gltf_note_images(gltf);
}

static bool open_document(Model *model, Error *error)
{
    Gltf *gltf = model->document = NEW(Gltf, 1);
    *gltf = (Gltf){model, model->stored_bytes};
    if (!gltf_open_container(gltf, error) || !check_version(gltf->json, error) ||
        !check_object_sizes(gltf->json, error))
        return false;
    gltf_tree_drop_overridden(gltf->json);
    bool ok = gltf_check_extensions(gltf->json, error) &&
              gltf_read_list(gltf->json, "accessors", &gltf->accessors, error) &&
              gltf_read_list(gltf->json, "meshes", &gltf->meshes, error) &&
              gltf_read_list(gltf->json, "skins", &gltf->skins, error) &&
              gltf_read_list(gltf->json, "animations", &gltf->animations, error) &&
              gltf_read_list(gltf->json, "nodes", &gltf->node_objects, error) &&
              gltf_read_nodes(gltf, error) && gltf_read_scene(gltf, error) &&
              gltf_read_buffers(gltf, error);
    if (ok)
        list_contents(gltf, model);
    return ok &&
           model_within_limit(model->constraint_count, MODEL_MAX_CONSTRAINTS, "node constraints",
                              error) &&
           gltf_read_skins(gltf, error);
}

static void close_document(void *document)
{
    Gltf *gltf = document;
    for (size_t i = 0; i < gltf->buffer_count; i++)
        free(gltf->buffers[i].owned);
    for (size_t i = 0; i < gltf->view_count; i++)
        free(gltf->views[i].bytes.owned);
    free(gltf->buffers);
    free(gltf->views);
    free(gltf->accessors.items);
    free(gltf->meshes.items);
    free(gltf->skins.items);
    free(gltf->animations.items);
    free(gltf->node_objects.items);
    cJSON_Delete(gltf->json);
    free(gltf);
}

const ModelFormat gltf_format = {
    .name = "glTF",
    .suffixes = (const char *const[]){".glb", ".gltf", ".vrm", NULL},
    .recognises = gltf_recognises,
    .open = open_document,
    .close = close_document,
    .list_primitives = gltf_list_primitives,
    .read_primitive = gltf_read_primitive,
    .read_clip = gltf_read_clip,
    .list_morphs = gltf_list_morphs,
    .read_morph = gltf_read_morph,
    .write = gltf_write,
    .godot_refusal = gltf_godot_refusal,
    .three_js_bearers = gltf_three_js_bearers,
};
