/* The two surfaces of a transfer, and the weights that one has for the other. */
#include "base/memory.h"
#include "skin/character/bone_map.h"
#include "skin/repair/transfer_stages.h"

Vec3 *transfer_bound_vertices(const Character *character)
{
    uint16_t *blame = NEW(uint16_t, character->body->vertex_count);
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        blame[vertex] = body_is_weighted(character->body, vertex) ? 0 : BLAME_BIT(BLAME_BROKEN);
    Vec3 *at_cm = surface_places_cm(character, blame);
    free(blame);
    return at_cm;
}

Shape shape_of(const Character *character, Vec3 *vertices_cm)
{
    Shape shape = {.vertices_cm = vertices_cm};
    surface_init_at(&shape.surface, character, vertices_cm);
    return shape;
}

void shape_free(Shape *shape)
{
    surface_free(&shape->surface);
    free(shape->vertices_cm);
}

FacetTree transfer_tree(const Body *body, const Vec3 *vertices_cm, const bool *marked)
{
    Triangle *triangles = NEW(Triangle, body->triangle_count);
    size_t count = 0;
    FOR_EACH (const Triangle, one, body->triangles, body->triangle_count)
        if (marked[one->corners[0]] && marked[one->corners[1]] && marked[one->corners[2]])
            triangles[count++] = *one;
    return facet_tree_of(triangles, count, vertices_cm);
}

static int *find_stand_ins(const Transfer *transfer)
{
    const Skeleton *skeleton = &transfer->target->surface.character->skeleton;
    const Body *source = transfer->source->surface.character->body;
    bool *has_skin = NEW(bool, skeleton->count);
    for (size_t vertex = 0; vertex < source->vertex_count; vertex++) {
        InfluenceList list = body_influences(source, vertex);
        FOR_EACH (const Influence, one, list.items, list.count)
            if (transfer->gives[vertex] && transfer_heir(transfer, one->node) != NO_NODE)
                has_skin[transfer_heir(transfer, one->node)] = true;
    }
    /* Skin is often deleted under clothes, so within one body no joint of an arm counts as extra.
     */
    for (size_t i = 0; !transfer->heirs && i < transfer->target->surface.character->joint_count;
         i++)
        has_skin[transfer->target->surface.character->joints[i].node] = true;
    int *stand_ins = NEW(int, skeleton->count);
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        int parent = skeleton->parent[*node];
        stand_ins[*node] = has_skin[*node]     ? *node
                           : parent == NO_NODE ? NO_NODE
                                               : stand_ins[parent];
    }
    free(has_skin);
    return stand_ins;
}

Transfer transfer_new(const Shape *target, const Shape *source, const int *heirs, const bool *gives)
{
    const Character *character = target->surface.character;
    BoneMap bones = bone_map_of(character);
    Transfer transfer = {target,
                         source,
                         heirs,
                         gives,
                         transfer_tree(source->surface.character->body, source->vertices_cm, gives),
                         memory_copy(bones.rigs, character->body->node_count, sizeof(uint32_t)),
                         .matches = NEW(Match, target->surface.count),
                         .twins = NEW(uint32_t, character->body->vertex_count)};
    transfer.stand_ins = find_stand_ins(&transfer);
    bone_map_free(&bones);
    return transfer;
}

void transfer_free(Transfer *transfer)
{
    facet_tree_free(&transfer->tree);
    free(transfer->rigs);
    free(transfer->stand_ins);
    free(transfer->matches);
    free(transfer->twins);
}

void transfer_add_source(const Transfer *transfer, uint32_t vertex, double factor, Blend *blend)
{
    InfluenceList list = body_influences(transfer->source->surface.character->body, vertex);
    FOR_EACH (const Influence, one, list.items, list.count)
        if (transfer_heir(transfer, one->node) != NO_NODE)
            blend_add(blend, transfer_heir(transfer, one->node), factor * one->weight);
}

Blend transfer_offer(const Transfer *transfer, uint32_t vertex)
{
    const Match *match = &transfer->matches[transfer->target->surface.weld.group_of[vertex]];
    Blend blend = {0};
    if (match->fit == FIT_TWIN)
        transfer_add_source(transfer, transfer->twins[vertex], 1, &blend);
    for (int i = 0; i < 3 && match->fit == FIT_MATCHED; i++)
        transfer_add_source(transfer, match->triangle.corners[i], match->shares[i], &blend);
    return blend;
}

Vec3 match_place_cm(const Transfer *transfer, const Match *match)
{
    Vec3 sum_cm = {0};
    for (int i = 0; i < 3; i++)
        sum_cm = vec3_add_scaled(sum_cm, transfer->source->vertices_cm[match->triangle.corners[i]],
                                 match->shares[i]);
    return sum_cm;
}
