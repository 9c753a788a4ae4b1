#include "skin/faults/pieces.h"

#include "base/sets.h"

static uint32_t *join_vertices(const Body *body, const Seams *seams)
{
    uint32_t *sets = sets_new(body->vertex_count);
    for (size_t i = 0; i < body->edge_count; i++)
        sets_join(sets, body->edges[i].a, body->edges[i].b);
    for (size_t i = 0; i < seams->count; i++)
        if (!seams->pairs[i].touching)
            sets_join(sets, seams->pairs[i].a, seams->pairs[i].b);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        sets[vertex] = sets_find(sets, vertex);
    return sets;
}

static bool is_skin(const Body *body, const uint32_t at[3])
{
    const Vec3 *cm = body->rest_cm;
    Vec3 normal = vec3_cross(vec3_sub(cm[at[1]], cm[at[0]]), vec3_sub(cm[at[2]], cm[at[0]]));
    return body_is_weighted(body, at[0]) && body_is_weighted(body, at[1]) &&
           body_is_weighted(body, at[2]) && vec3_dot(normal, normal) > 0;
}

static int rigid_node_of(const Body *body, const Piece *piece)
{
    int node = influence_heaviest(body_influences(body, piece->triangles[0].corners[0]))->node;
    for (size_t i = 0; i < 3 * piece->count; i++)
        if (influence_heaviest(body_influences(body, piece->triangles[i / 3].corners[i % 3]))
                ->node != node)
            return NO_NODE;
    return node;
}

static void span_joints(const Character *character, Piece *piece)
{
    for (size_t i = 0; i < 3 * piece->count; i++) {
        InfluenceList list =
            body_influences(character->body, piece->triangles[i / 3].corners[i % 3]);
        FOR_EACH (const Influence, one, list.items, list.count) {
            int joint = character->joint_of_node[one->node];
            if (joint == NO_JOINT || character->joints[joint].digit == DIGIT_NONE)
                continue;
            struct JointSpan *span = &piece->fingers[character->joints[joint].side];
            span->first = span->end == 0 || joint < span->first ? joint : span->first;
            span->end = joint < span->end ? span->end : joint + 1;
        }
    }
}

static void *make_pieces(Inspector *inspector)
{
    const Body *body = inspector->character->body;
    Pieces pieces = {.first_of = join_vertices(body, inspector_seams(inspector)),
                     .triangles = NEW(Triangle, body->triangle_count)};
    size_t *next = NEW(size_t, body->vertex_count), start = 0; /* first a count, then a place */
    FOR_EACH (const Triangle, one, body->triangles, body->triangle_count)
        next[pieces.first_of[one->corners[0]]] += is_skin(body, one->corners);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        size_t count = next[vertex];
        if (count > 0)
            *APPEND(pieces.items, pieces.count) = (Piece){pieces.triangles + start, count, vertex};
        next[vertex] = start;
        start += count;
    }
    FOR_EACH (const Triangle, one, body->triangles, body->triangle_count)
        if (is_skin(body, one->corners))
            pieces.triangles[next[pieces.first_of[one->corners[0]]]++] = *one;
    FOR_EACH (Piece, piece, pieces.items, pieces.count) {
        piece->rigid_node = rigid_node_of(body, piece);
        span_joints(inspector->character, piece);
    }
    free(next);
    return memory_copy(&pieces, 1, sizeof pieces);
}

static void free_pieces(void *cached)
{
    Pieces *pieces = cached;
    free(pieces->items);
    free(pieces->first_of);
    free(pieces->triangles);
    free(pieces);
}

const Pieces *inspector_pieces(Inspector *inspector)
{
    static const CacheDef def = {make_pieces, free_pieces};
    return inspector_cached(inspector, &def);
}
