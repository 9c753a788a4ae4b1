/* The outside of a model file: GLB chunks or plain JSON, and what to say about anything else. */
#pragma once

#include "formats/gltf/gltf.h"

enum { GLB_HEADER_BYTES = 12, GLB_CHUNK_HEADER_BYTES = 8 };
enum { GLB_MAGIC = 0x46546c67, GLB_CHUNK_JSON = 0x4e4f534a, GLB_CHUNK_BIN = 0x004e4942 };

/* Sets json, json_text and is_binary from gltf->file. `binary` gets a GLB's BIN chunk, if any. */
bool gltf_open_container(Gltf *gltf, GltfBytes *binary, Error *error);

/* How to convert a file whose name ends in .fbx or .blend, to follow that name; else NULL. */
const char *gltf_advice_for_name(const char *path);

/* glTF is little-endian, and promises no alignment that can be trusted. */
static inline uint32_t gltf_u32_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}
