/* Polygons, cut into triangles. A convex one becomes a fan from its first corner, as in most tools.
 * A concave one loses one ear at a time, so that no triangle lies outside it. */
#include <string.h>

#include "base/memory.h"
#include "formats/fbx/fbx.h"

/* Finding ears is cubic at worst, so a polygon with more corners is a fan, whatever its shape. */
enum { MOST_CLIPPED_CORNERS = 100 };

typedef struct Cutter {
    const double *positions_m;
    const double *points; /* of each corner */
    bool is_mirrored;
    uint32_t polygon;
    FbxFaces *faces;
} Cutter;

static Vec3 corner_at(const Cutter *cutter, uint32_t corner)
{
    return vec3_from(cutter->positions_m + 3 * (size_t)cutter->points[corner]);
}

static void add_triangle(const Cutter *cutter, uint32_t a, uint32_t b, uint32_t c)
{
    FbxFaces *faces = cutter->faces;
    Triangle corners = {{a, cutter->is_mirrored ? c : b, cutter->is_mirrored ? b : c}};
    for (size_t i = 0; i < 3; i++)
        faces->triangles[faces->count].corners[i] = (uint32_t)cutter->points[corners.corners[i]];
    faces->corners[faces->count] = corners;
    faces->polygons[faces->count++] = cutter->polygon;
}

static double turn_of(Vec3 a, Vec3 b, Vec3 c, Vec3 normal)
{
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), normal);
}

static bool is_ear(const Cutter *cutter, const uint32_t *ring, size_t count, size_t tip,
                   Vec3 normal)
{
    Vec3 a = corner_at(cutter, ring[(tip + count - 1) % count]), b = corner_at(cutter, ring[tip]);
    Vec3 c = corner_at(cutter, ring[(tip + 1) % count]);
    if (turn_of(a, b, c, normal) < 0)
        return false;
    for (size_t i = 2; i + 1 < count; i++) {
        Vec3 p = corner_at(cutter, ring[(tip + i) % count]);
        if (turn_of(a, b, p, normal) > 0 && turn_of(b, c, p, normal) > 0 &&
            turn_of(c, a, p, normal) >= 0)
            return false;
    }
    return true;
}

static void clip_ears(const Cutter *cutter, uint32_t first, size_t count)
{
    uint32_t ring[MOST_CLIPPED_CORNERS];
    Vec3 normal = {0}, origin = corner_at(cutter, first);
    for (uint32_t i = 0; i < count; i++) {
        ring[i] = first + i;
        Vec3 next = corner_at(cutter, first + (i + 1) % count);
        normal = vec3_add(normal, vec3_cross(vec3_sub(corner_at(cutter, ring[i]), origin),
                                             vec3_sub(next, origin)));
    }
    for (size_t tip = 1; count > 3; count--) {
        /* A polygon that crosses itself may have no ear, and then any corner will do. */
        for (size_t tried = 0; tried < count && !is_ear(cutter, ring, count, tip, normal); tried++)
            tip = (tip + 1) % count;
        add_triangle(cutter, ring[(tip + count - 1) % count], ring[tip], ring[(tip + 1) % count]);
        memmove(ring + tip, ring + tip + 1, (count - tip - 1) * sizeof *ring);
        tip %= count - 1;
    }
    add_triangle(cutter, ring[0], ring[1], ring[2]);
}

static void cut_polygon(const Cutter *cutter, uint32_t first, size_t count)
{
    if (count > 3 && count <= MOST_CLIPPED_CORNERS)
        clip_ears(cutter, first, count);
    else
        for (uint32_t i = 2; i < count; i++)
            add_triangle(cutter, first, first + i - 1, first + i);
}

/* A polygon's last corner is stored as -1 less its control point. */
static bool cut_polygons(const FbxMesh *mesh, const double *positions_m, FbxArray corners,
                         FbxFaces *faces, Error *error)
{
    size_t count = 0;
    for (size_t i = 0, length = 0; i < corners.count; i++) {
        count += ++length > 2;
        length = corners.items[i] < 0 ? 0 : length;
    }
    if (!model_within_limit(count, MODEL_MAX_TRIANGLES, "triangles", error))
        return false;
    *faces = (FbxFaces){NEW(Triangle, count), NEW(Triangle, count), NEW(uint32_t, count)};
    Cutter cutter = {positions_m, corners.items, affine_determinant(&mesh->to_mesh_m) < 0, 0,
                     faces};
    for (uint32_t i = 0, first = 0; i < corners.count; i++) {
        double *point = &corners.items[i];
        bool is_last = *point < 0 || i + 1 == corners.count;
        *point = *point < 0 ? -1 - *point : *point;
        if (!fbx_is_index(*point, mesh->vertex_count))
            return error_set(error,
                             "PolygonVertexIndex: element %u: %.0f is out of range: there are %zu "
                             "control points; export the mesh again",
                             (unsigned)i, *point, mesh->vertex_count);
        if (!is_last)
            continue;
        cut_polygon(&cutter, first, i + 1 - first);
        first = i + 1;
        cutter.polygon++;
    }
    return true;
}

static bool place_points(const FbxMesh *mesh, FbxArray points, Error *error)
{
    if (points.count % 3)
        return error_set(error, "Vertices: is not in threes; export the mesh again");
    for (size_t i = 0; i < points.count; i += 3) {
        Vec3 point_m = affine_point(&mesh->to_mesh_m, vec3_from(points.items + i));
        if (!vec3_is_finite(point_m))
            return error_set(error, "Vertices: control point %zu is not finite; mend the mesh",
                             i / 3);
        memcpy(points.items + i, &point_m, sizeof point_m);
    }
    return true;
}

bool fbx_read_faces(const Fbx *fbx, const FbxMesh *mesh, double **positions_m, FbxFaces *faces,
                    Error *error)
{
    const FbxRecord *record = mesh->geometry->record;
    FbxArray points, corners = {0};
    *faces = (FbxFaces){0};
    bool ok = fbx_array(&fbx->tree, record, "Vertices", &points, error) &&
              place_points(mesh, points, error) &&
              fbx_array(&fbx->tree, record, "PolygonVertexIndex", &corners, error) &&
              cut_polygons(mesh, points.items, corners, faces, error);
    *positions_m = points.items;
    free(corners.items);
    return ok;
}

void fbx_faces_free(FbxFaces *faces)
{
    free(faces->triangles);
    free(faces->corners);
    free(faces->polygons);
}
