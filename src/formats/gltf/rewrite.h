/* A changed copy of a loaded document. Whatever is not replaced stays as it was, compressed or
 * not, understood or not, and nothing is renumbered, so unknown extensions still hold. */
#pragma once

#include "formats/gltf/primitive.h"
#include "formats/gltf/write.h"

/* Copies the tree, and gathers the buffers into one. Values in it may be raw items; see tree.h.
 * Release it with gltf_writer_free. */
GltfWriter gltf_rewrite_begin(const Gltf *source);

/* Sets or adds an attribute of a primitive that exists; other primitives keep theirs even if they
 * shared it. `array` has an element for each vertex, in the order in which they are read, and the
 * target WRITE_VERTICES; `packing` is as it was read. Linear in the tree. */
void gltf_rewrite_attribute(GltfWriter *writer, size_t mesh, size_t primitive, GltfPacking packing,
                            const char *name, const WriteArray *array);
/* Sets the transform, in metres, of a node that exists. Linear in the nodes. */
void gltf_rewrite_transform(GltfWriter *writer, size_t node, const Transform *local);

/* Drops the bytes that were replaced, and describes the buffers. Packing and saving do it too. */
void gltf_rewrite_compact(GltfWriter *writer);
/* Appends a GLB to `glb`. Image URIs stay as they are. */
bool gltf_rewrite_pack(GltfWriter *writer, Text *glb, Error *error);

/* Refuses a path that is no .glb, .vrm or .gltf. */
bool gltf_rewrite_check_name(const char *path, Error *error);
/* Appends the one file that is to lie at `path`. A .gltf embeds its buffer. A .glb or .vrm takes in
 * the PNG and JPEG files of the source's folder; any other image file is named by its path from the
 * new folder. Only gltf_writer_free may follow. */
bool gltf_rewrite_file(GltfWriter *writer, const Gltf *source, const char *path, Text *file,
                       Error *error);
