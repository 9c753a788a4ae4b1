#include "base/memory.h"
#include "os/file.h"
#include "render/view.h"

/* For each vertex, the first one at the same position. */
static uint32_t *find_firsts(const Vec3 *positions, size_t count)
{
    size_t slot_count = 2 * count + 1;
    uint32_t *slots = NEW(uint32_t, slot_count), *firsts = NEW(uint32_t, count);
    for (size_t v = 0; v < count; v++) {
        firsts[v] = v;
        Vec3 p = vec3_add(positions[v], vec3(0, 0, 0)); /* turns -0 into 0 */
        if (!vec3_is_finite(p))
            continue;
        size_t slot = content_hash(&p, sizeof p) % slot_count;
        while (slots[slot] && vec3_distance(positions[slots[slot] - 1], p) > 0)
            slot = (slot + 1) % slot_count;
        if (!slots[slot])
            slots[slot] = v + 1;
        firsts[v] = slots[slot] - 1;
    }
    free(slots);
    return firsts;
}

Vec3 *render_normals(const RenderMesh *mesh)
{
    uint32_t *firsts = find_firsts(mesh->positions, mesh->vertex_count);
    Vec3 *normals = NEW(Vec3, mesh->vertex_count);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *c = &mesh->indices[3 * t];
        Vec3 a = mesh->positions[c[0]];
        Vec3 area =
            vec3_cross(vec3_sub(mesh->positions[c[1]], a), vec3_sub(mesh->positions[c[2]], a));
        for (int i = 0; i < 3 && vec3_is_finite(area); i++)
            normals[firsts[c[i]]] = vec3_add(normals[firsts[c[i]]], area);
    }
    for (size_t v = 0; v < mesh->vertex_count; v++)
        normals[v] = vec3_unit_or(normals[firsts[v]], vec3(0, 0, 0));
    free(firsts);
    return normals;
}
