#include "skin/pose/posed.h"

#include <string.h>

#include "base/memory.h"
#include "skin/body/skinning.h"

Posed *posed_new(const Character *character)
{
    const Body *body = character->body;
    Posed *posed = NEW(Posed, 1);
    *posed = (Posed){NEW(Transform, body->node_count), NEW(Affine, body->node_count),
                     NEW(Affine, body->binding_count),
                     memory_copy(body->rest_cm, body->vertex_count, sizeof(Vec3))};
    posed_reset(posed, character);
    posed_update_joints(posed, character);
    return posed;
}

void posed_free(Posed *posed)
{
    if (!posed)
        return;
    free(posed->local);
    free(posed->world);
    free(posed->palette);
    free(posed->vertices_cm);
    free(posed);
}

void posed_reset(Posed *posed, const Character *character)
{
    memcpy(posed->local, character->skeleton.rest, character->skeleton.count * sizeof(Transform));
}

void posed_update_joints(Posed *posed, const Character *character)
{
    skeleton_world(&character->skeleton, posed->local, posed->world);
    skin_palette(character->body, posed->world, posed->palette);
}

void posed_update(Posed *posed, const Character *character)
{
    posed_update_joints(posed, character);
    skin_vertices(character->body, posed->palette, posed->vertices_cm);
}

double posed_distance_cm(Posed *posed, const Character *character, Edge ends)
{
    posed_update_joints(posed, character);
    return vec3_distance(skin_vertex(character->body, posed->palette, ends.a),
                         skin_vertex(character->body, posed->palette, ends.b));
}

Vec3 *posed_without_joints(const Posed *posed, const Character *character)
{
    Posed *still = posed_new(character);
    for (size_t node = 0; node < character->skeleton.count; node++)
        if (!character_moves_node(character, (int)node))
            still->local[node] = posed->local[node];
    posed_update(still, character);
    Vec3 *vertices_cm = still->vertices_cm;
    still->vertices_cm = NULL;
    posed_free(still);
    return vertices_cm;
}
