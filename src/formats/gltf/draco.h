/* Meshes packed with Draco. The library asserts, overruns and allocates on the word of its input,
 * so each mesh is unpacked by a worker process with bounded memory and time. */
#pragma once

#include "formats/gltf/accessor.h"
#include "os/spawn.h"

typedef struct DracoMesh DracoMesh;

typedef struct DracoCounts {
    size_t vertices, triangles;
} DracoCounts;

/* Draco splits a vertex at a seam or where surfaces only touch, at most into one for each corner.
 * Not every exporter counts those in its accessors, and engines go by the stream. */
static inline bool draco_counts_fit(DracoCounts counts, DracoCounts most)
{
    return counts.triangles <= most.triangles &&
           counts.vertices <= most.vertices + 3 * counts.triangles;
}

extern const WorkerRole draco_role;

bool draco_is_available(void);
/* Refuses a stream whose counts do not fit `most`, before it is unpacked. */
DracoMesh *draco_unpack(GltfBytes packed, DracoCounts most, DracoCounts *counts, Error *error);
/* Points an open accessor at an attribute's values, which last as long as the mesh. */
bool draco_attribute(DracoMesh *mesh, uint32_t id, GltfAccessor *accessor, Error *error);
/* The same for the corners of its triangles. */
void draco_indices(DracoMesh *mesh, GltfAccessor *accessor);
void draco_free(DracoMesh *mesh);
