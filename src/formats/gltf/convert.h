/* A model of another format as glTF. Nodes, skins and clips keep their numbers. */
#pragma once

#include "formats/gltf/write.h"

typedef struct Converter {
    GltfWriter writer;
    const ModelEdit *edit;
    size_t *target_counts; /* for each node, of the mesh that was written for it */
    int *materials;        /* for each of the model's, its number here, or -1 */
    size_t material_room, material_count;
    size_t key_count;    /* of all clips, which may share their curves in the model */
    size_t offset_count; /* of morph targets, which is held to the limit */
    Error *error;
} Converter;

/* Appends the primitive to a mesh, as one for each material if the surface goes along. */
bool gltf_convert_primitive(Converter *converter, const Mesh *mesh, const Primitive *primitive,
                            const WeightSlot *slots, cJSON *object);
bool gltf_convert_clip(Converter *converter, size_t index);
