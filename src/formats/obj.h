/* Wavefront OBJ text, in metres with 9 significant digits. */
#pragma once

#include "formats/model/mesh.h"

typedef struct ObjCounts {
    size_t vertices, triangles;
} ObjCounts;

/* With a NULL `keep` it holds every vertex, in order. Otherwise it holds the triangles with a
 * corner that `keep` marks, and their vertices, still in order. */
ObjCounts obj_add_mesh(Text *text, const Mesh *mesh, const Vec3 *vertices_cm, const bool *keep);

typedef struct ObjMesh {
    Vec3 *positions; /* in the file's own unit */
    size_t vertex_count;
    Triangle *triangles;
    size_t triangle_count; /* positive */
} ObjMesh;

/* Reads the vertices and faces, and cuts polygons into fans. On failure there is nothing to free.
 */
bool obj_read(const char *path, ObjMesh *mesh, Error *error);
void obj_free(ObjMesh *mesh);
