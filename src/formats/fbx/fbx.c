#include "formats/fbx/fbx.h"

#include "base/memory.h"

static bool recognises(const Text *file)
{
    return fbx_is_binary(file) || fbx_is_text(file);
}

static double frame_rate(const FbxRecord *settings)
{
    /* By TimeMode. 0 stands for the custom rate, and milliseconds are sampled at the highest. */
    static const double rates[] = {30,         120,        100,        60, 50,  48,         30, 30,
                                   30 / 1.001, 30 / 1.001, 25,         24, 120, 24 / 1.001, 0,  96,
                                   72,         60 / 1.001, 120 / 1.001};
    double mode = fbx_property_or(settings, "TimeMode", 0);
    double rate = rates[fbx_is_index(mode, COUNT_OF(rates)) ? (size_t)mode : 0];
    if (rate == 0)
        rate = fbx_property_or(settings, "CustomFrameRate", 0);
    return rate >= 1 && rate <= 1000 ? rate : rates[0];
}

static bool open_document(Model *model, Error *error)
{
    Fbx *fbx = model->document = NEW(Fbx, 1);
    fbx->model = model;
    if (!fbx_tree_read(&model->file, &fbx->tree, error) ||
        !fbx_objects_read(&fbx->tree, &fbx->objects, error))
        return false;
    const FbxRecord *settings = fbx_child(fbx->tree.records, "GlobalSettings");
    double unit_cm = fbx_property_or(settings, "UnitScaleFactor", 1);
    fbx->unit_m = (isnormal(unit_cm) && unit_cm > 0 ? unit_cm : 1) / CM_PER_M;
    fbx->frames_per_s = frame_rate(settings);
    if (!fbx_read_nodes(fbx, error) || !fbx_list_meshes(fbx, error) || !fbx_read_skins(fbx, error))
        return false;
    fbx_list_takes(fbx);
    return true;
}

static void close_document(void *document)
{
    Fbx *fbx = document;
    FOR_EACH (FbxMesh, mesh, fbx->meshes, fbx->model->mesh_count) {
        free(mesh->targets);
        free(mesh->slots);
        free(mesh->lod_name);
    }
    free(fbx->meshes);
    free(fbx->nodes);
    free(fbx->order);
    free(fbx->scales);
    free((void *)fbx->takes);
    fbx_objects_free(&fbx->objects);
    fbx_tree_free(&fbx->tree);
    free(fbx);
}

const ModelFormat fbx_format = {
    .name = "FBX",
    .suffixes = (const char *const[]){".fbx", NULL},
    .has_doubtful_unit = true,
    .recognises = recognises,
    .open = open_document,
    .close = close_document,
    .list_primitives = fbx_list_primitives,
    .read_primitive = fbx_read_primitive,
    .read_clip = fbx_read_clip,
    .list_morphs = fbx_list_morphs,
    .read_morph = fbx_read_morph,
    .read_surface = fbx_read_surface,
};
