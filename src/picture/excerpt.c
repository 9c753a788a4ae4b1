#include "picture/excerpt.h"

#include <meshoptimizer.h>

#include "base/memory.h"
#include "os/file.h"

/* Together they pack into about 100 kB. */
static const size_t most_triangles[FINENESS_COUNT] = {
    [FINENESS_FAR] = 2500, [FINENESS_NEAR] = 7000, [FINENESS_FAULT] = 5000};

/* Copies of a vertex that no pose parts are one. */
typedef struct WeldKey {
    float rest_cm[3];
    uint32_t weights;
} WeldKey;

static WeldKey key_of(const Body *body, size_t vertex)
{
    static const double farthest_cm = 1e12; /* its square still fits a float */
    Vec3 at_cm = body->rest_cm[vertex];
    WeldKey key = {{(float)clamp(at_cm.x, -farthest_cm, farthest_cm),
                    (float)clamp(at_cm.y, -farthest_cm, farthest_cm),
                    (float)clamp(at_cm.z, -farthest_cm, farthest_cm)}};
    InfluenceList list = body_influences(body, vertex);
    FOR_EACH (const Influence, one, list.items, list.count)
        key.weights +=
            (uint32_t)content_hash((double[]){one->node, one->weight}, sizeof(double[2]));
    return key;
}

/* Gives the triangles that have a detail, by their welded vertices; `details` gets that of each. */
static Excerpt weld(const Body *body, const uint8_t *of_vertex, uint8_t **details, WeldKey **welded)
{
    Excerpt all = {0};
    size_t count = 0;
    WeldKey *keys = NEW(WeldKey, body->vertex_count);
    uint32_t *numbers = NEW(uint32_t, body->vertex_count);
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count) {
        const uint32_t *at = triangle->corners;
        uint8_t detail = (uint8_t)fmax(of_vertex[at[0]], fmax(of_vertex[at[1]], of_vertex[at[2]]));
        if (detail == FINENESS_NONE)
            continue;
        *APPEND(all.triangles, all.triangle_count) = *triangle;
        *APPEND(*details, count) = detail;
        for (int i = 0; i < 3; i++)
            keys[at[i]] = key_of(body, at[i]);
    }
    if (count)
        all.vertex_count = meshopt_generateVertexRemap(
            numbers, (uint32_t *)all.triangles, 3 * count, keys, body->vertex_count, sizeof *keys);
    all.vertices = NEW(uint32_t, all.vertex_count);
    *welded = NEW(WeldKey, all.vertex_count);
    FOR_EACH (Triangle, triangle, all.triangles, count) {
        FOR_EACH (uint32_t, corner, triangle->corners, 3) {
            all.vertices[numbers[*corner]] = *corner;
            (*welded)[numbers[*corner]] = keys[*corner];
            *corner = numbers[*corner];
        }
    }
    free(keys);
    free(numbers);
    return all;
}

/* In place; gives how many are left. The border stays, so that the details still meet. */
static size_t simplify(Triangle *triangles, size_t count, size_t most, const WeldKey *vertices,
                       size_t vertex_count)
{
    static const float most_error = 0.02F; /* of the body's extent */
    uint32_t *indices = (uint32_t *)triangles;
    size_t left = 3 * count;
    if (count > most)
        left = meshopt_simplify(indices, indices, left, vertices->rest_cm, vertex_count,
                                sizeof *vertices, 3 * most, most_error, meshopt_SimplifyLockBorder,
                                NULL);
    /* Many small pieces, such as hair cards, are all border. */
    if (left > 2 * 3 * most)
        left = meshopt_simplifySloppy(indices, indices, left, vertices->rest_cm, vertex_count,
                                      sizeof *vertices, 2 * 3 * most, 1, NULL);
    return left / 3;
}

/* Drops unused vertices, and puts the rest in the order that packs best. */
static void take_vertices(Excerpt *excerpt, const Excerpt *all)
{
    uint32_t *indices = (uint32_t *)excerpt->triangles, *numbers = NEW(uint32_t, all->vertex_count);
    size_t count = 3 * excerpt->triangle_count;
    meshopt_optimizeVertexCache(indices, indices, count, all->vertex_count);
    excerpt->vertex_count =
        meshopt_optimizeVertexFetchRemap(numbers, indices, count, all->vertex_count);
    excerpt->vertices = NEW(uint32_t, excerpt->vertex_count);
    FOR_EACH (uint32_t, index, indices, count) {
        excerpt->vertices[numbers[*index]] = all->vertices[*index];
        *index = numbers[*index];
    }
    free(numbers);
}

Excerpt excerpt_make(const Body *body, const uint8_t *details)
{
    uint8_t *of_triangle = NULL;
    WeldKey *welded;
    Excerpt all = weld(body, details, &of_triangle, &welded);
    Excerpt excerpt = {.triangles = NEW(Triangle, all.triangle_count)};
    for (int detail = FINENESS_FAR; detail < FINENESS_COUNT; detail++) {
        Triangle *own = excerpt.triangles + excerpt.triangle_count;
        size_t count = 0;
        for (size_t i = 0; i < all.triangle_count; i++)
            if (of_triangle[i] == detail)
                own[count++] = all.triangles[i];
        excerpt.triangle_count +=
            simplify(own, count, most_triangles[detail], welded, all.vertex_count);
    }
    take_vertices(&excerpt, &all);
    excerpt_free(&all);
    free(of_triangle);
    free(welded);
    return excerpt;
}

void excerpt_free(Excerpt *excerpt)
{
    free(excerpt->vertices);
    free(excerpt->triangles);
    *excerpt = (Excerpt){0};
}
