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
    free(posed->morphs);
    free(posed);
}

void posed_reset(Posed *posed, const Character *character)
{
    memcpy(posed->local, character->skeleton.rest, character->skeleton.count * sizeof(Transform));
    posed->morph_count = 0;
}

void posed_copy(Posed *posed, const Posed *from, const Character *character)
{
    memcpy(posed->local, from->local, character->skeleton.count * sizeof(Transform));
    free(posed->morphs);
    posed->morph_count = from->morph_count;
    posed->morphs = from->morph_count
                        ? memory_copy(from->morphs, from->morph_count, sizeof(MorphWeight))
                        : NULL;
}

void posed_morph(Posed *posed, const Morphing *morphing, double time_s)
{
    if (morphing->count > 0)
        posed->morphs = memory_resize(posed->morphs, morphing->count, sizeof(MorphWeight));
    posed->morph_count = morphing_weights(morphing, time_s, posed->morphs);
}

void posed_update_joints(Posed *posed, const Character *character)
{
    constraints_apply(character, posed->local);
    skeleton_world(&character->skeleton, posed->local, posed->world);
    skin_palette(character->body, posed->world, posed->palette);
}

void posed_update(Posed *posed, const Character *character)
{
    const Body *body = character->body;
    Vec3 *vertices_cm = posed->vertices_cm;
    posed_update_joints(posed, character);
    if (posed->morph_count == 0) {
        skin_vertices(body, posed->palette, vertices_cm);
        return;
    }
    memcpy(vertices_cm, body->bind_cm, body->vertex_count * sizeof(Vec3));
    morphs_apply(posed->morphs, posed->morph_count, vertices_cm);
    for (size_t i = 0; i < body->vertex_count; i++)
        vertices_cm[i] = skin_morphed_vertex(body, posed->palette, i, vertices_cm[i]);
}

Vec3 posed_bind_cm(const Posed *posed, const Body *body, size_t vertex)
{
    Vec3 bind_cm = body->bind_cm[vertex];
    FOR_EACH (const MorphWeight, it, posed->morphs, posed->morph_count)
        bind_cm = vec3_add_scaled(bind_cm, morph_offset_cm(it->morph, vertex), it->change);
    return bind_cm;
}

double posed_distance_cm(Posed *posed, const Character *character, Edge ends)
{
    const Body *body = character->body;
    posed_update_joints(posed, character);
    return vec3_distance(
        skin_morphed_vertex(body, posed->palette, ends.a, posed_bind_cm(posed, body, ends.a)),
        skin_morphed_vertex(body, posed->palette, ends.b, posed_bind_cm(posed, body, ends.b)));
}

bool posed_turns_only_hands(const Posed *posed, const Character *character)
{
    FOR_EACH (const Joint, joint, character->joints, character->joint_count) {
        Quat now = posed->local[joint->node].rotation;
        Quat rest = character->skeleton.rest[joint->node].rotation;
        if (!character_hand_moves_node(character, joint->node) &&
            (now.x != rest.x || now.y != rest.y || now.z != rest.z || now.w != rest.w))
            return false;
    }
    return true;
}

Affine *posed_palette_without_hands(const Posed *posed, const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    Posed still = {memory_copy(posed->local, skeleton->count, sizeof(Transform)),
                   NEW(Affine, skeleton->count), NEW(Affine, character->body->binding_count)};
    for (size_t node = 0; node < skeleton->count; node++)
        if (character_hand_moves_node(character, (int)node))
            still.local[node] = skeleton->rest[node];
    posed_update_joints(&still, character);
    free(still.local);
    free(still.world);
    return still.palette;
}
