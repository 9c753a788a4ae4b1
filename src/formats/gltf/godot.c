/* Which files Godot 4.6 imports without a plugin. */
#include "formats/gltf/extensions.h"
#include "formats/gltf/gltf.h"

/* GLTFDocument::get_supported_gltf_extensions: its own, then those of the document extensions that
 * the glTF module registers. A file that requires any other is not imported. */
static const char *const supported[] = {"GODOT_single_root",
                                        "KHR_animation_pointer",
                                        "KHR_lights_punctual",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_unlit",
                                        "KHR_node_visibility",
                                        "KHR_texture_transform",
                                        "OMI_collider",
                                        "OMI_physics_body",
                                        "OMI_physics_shape",
                                        "KHR_texture_basisu",
                                        "EXT_texture_webp",
                                        NULL};

enum { MOST_LISTED_BYTES = 200 };

/* Compression with no plain copy is required, even where the file does not say so. */
static const char *undeclared_compression(const Gltf *gltf, const Mesh *skinned)
{
    for (size_t i = 0; i < gltf->view_count; i++)
        if (!gltf->views[i].is_plain)
            return "meshopt compression";
    for (size_t i = 0; i < skinned->primitive_count; i++)
        if (skinned->primitives[i].packing.needs_draco)
            return DRACO_EXTENSION;
    return "";
}

char *gltf_godot_refusal(const Model *model, const Mesh *skinned)
{
    const Gltf *gltf = model->document;
    Text lacking = {0};
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(gltf->json, "extensionsRequired"))
        if (gltf_find_word(item->valuestring, supported) < 0 && lacking.length < MOST_LISTED_BYTES)
            text_addf(&lacking, "%s%.80s", lacking.length ? ", " : "", item->valuestring);
    const char *names = lacking.length ? lacking.data : undeclared_compression(gltf, skinned);
    char *refusal = *names ? text_format("Godot 4.6 will not import a file that requires %s; "
                                         "export it without that",
                                         names)
                           : NULL;
    text_free(&lacking);
    return refusal;
}
