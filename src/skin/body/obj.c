#include "skin/body/obj.h"

#include "base/memory.h"

static bool is_kept(const Triangle *triangle, const bool *keep)
{
    const uint32_t *corners = triangle->corners;
    return !keep || keep[corners[0]] || keep[corners[1]] || keep[corners[2]];
}

ObjCounts obj_add_mesh(Text *text, const Body *body, const Vec3 *vertices_cm, const bool *keep)
{
    ObjCounts counts = {0};
    uint32_t *numbers = NEW(uint32_t, body->vertex_count); /* from 1; 0 when left out */
    for (size_t i = 0; i < body->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            numbers[body->triangles[i].corners[corner]] |= is_kept(&body->triangles[i], keep);
    text_add(text, "# rigproof; metres\n");
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (keep && !numbers[vertex])
            continue;
        numbers[vertex] = (uint32_t)++counts.vertices;
        Vec3 at = vertices_cm[vertex];
        text_addf(text, "v %.9g %.9g %.9g\n", at.x / CM_PER_M, at.y / CM_PER_M, at.z / CM_PER_M);
    }
    for (size_t i = 0; i < body->triangle_count; i++) {
        const uint32_t *corners = body->triangles[i].corners;
        if (!is_kept(&body->triangles[i], keep))
            continue;
        text_addf(text, "f %u %u %u\n", numbers[corners[0]], numbers[corners[1]],
                  numbers[corners[2]]);
        counts.triangles++;
    }
    free(numbers);
    return counts;
}
