#include "skin/faults/seams.h"

#include "base/memory.h"
#include "base/sets.h"

#define NONE UINT32_MAX

typedef struct Finder {
    const Character *character;
    const Body *body;
    uint32_t *edge_start; /* the edges whose lower end is v begin at edge_start[v] */
    Seams *seams;
} Finder;

static uint32_t *index_edges(const Body *body)
{
    uint32_t *start = NEW(uint32_t, body->vertex_count + 1);
    for (size_t i = 0; i < body->edge_count; i++)
        start[body->edges[i].a + 1]++;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        start[vertex + 1] += start[vertex];
    return start;
}

static uint32_t find_edge(const Finder *finder, uint32_t one, uint32_t other)
{
    uint32_t a = one < other ? one : other, b = one < other ? other : one;
    uint32_t low = finder->edge_start[a], high = finder->edge_start[a + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, found = finder->body->edges[middle].b;
        if (found == b)
            return middle;
        if (found < b)
            low = middle + 1;
        else
            high = middle;
    }
    return NONE;
}

/* An edge is inside the surface when it faces two different corners. Counting its triangles would
 * miss the boundary of a double-sided sheet. */
static bool *mark_boundary(const Finder *finder)
{
    const Body *body = finder->body;
    uint32_t *faces = NEW(uint32_t, body->edge_count); /* 0, its corner + 1, or NONE for several */
    for (size_t i = 0; i < body->triangle_count; i++) {
        const uint32_t *at = body->triangles[i].corners;
        if (at[0] == at[1] || at[1] == at[2] || at[2] == at[0])
            continue;
        for (int side = 0; side < 3; side++) {
            uint32_t *seen = &faces[find_edge(finder, at[(side + 1) % 3], at[(side + 2) % 3])];
            *seen = *seen == 0 || *seen == at[side] + 1 ? at[side] + 1 : NONE;
        }
    }
    bool *boundary = NEW(bool, body->vertex_count);
    for (size_t i = 0; i < body->edge_count; i++) {
        if (faces[i] == 0 || faces[i] == NONE)
            continue;
        boundary[body->edges[i].a] = body_is_weighted(body, body->edges[i].a);
        boundary[body->edges[i].b] = body_is_weighted(body, body->edges[i].b);
    }
    free(faces);
    return boundary;
}

typedef enum Likeness { SAME_NODES, SAME_BINDINGS } Likeness;

static bool weighted_alike(const Body *body, uint32_t a, uint32_t b, Likeness likeness)
{
    InfluenceList ours = body_influences(body, a), theirs = body_influences(body, b);
    bool alike = ours.count == theirs.count;
    for (const Influence *our = ours.items; alike && our < ours.items + ours.count; our++) {
        alike = false;
        FOR_EACH (const Influence, their, theirs.items, theirs.count)
            alike |= likeness == SAME_BINDINGS
                         ? our->binding == their->binding && our->weight == their->weight
                         : our->node == their->node && fabs(our->weight - their->weight) < 1e-4;
    }
    return alike;
}

static void add_pair(const Finder *finder, uint32_t a, uint32_t b)
{
    const bool *in_hand = finder->character->vertex_is_judged;
    if (a != b && find_edge(finder, a, b) == NONE)
        *APPEND(finder->seams->pairs, finder->seams->count) =
            (SeamPair){a < b ? a : b, a < b ? b : a, in_hand[a] || in_hand[b],
                       .alike = weighted_alike(finder->body, a, b, SAME_BINDINGS)};
}

static void pair_few(const Finder *finder, IndexList group, double weld_cm)
{
    const Vec3 *rest_cm = finder->body->rest_cm;
    for (size_t i = 0; i < group.count; i++)
        for (size_t j = i + 1; j < group.count; j++)
            if (vec3_distance(rest_cm[group.items[i]], rest_cm[group.items[j]]) <= weld_cm)
                add_pair(finder, group.items[i], group.items[j]);
}

static void pair_many(const Finder *finder, IndexList group)
{
    uint32_t partners[SEAM_MAX_PARTNERS];
    size_t partner_count = 0;
    for (size_t i = 0; i < group.count; i++) {
        bool is_new = true;
        for (size_t j = 0; j < partner_count; j++) {
            add_pair(finder, group.items[i], partners[j]);
            is_new &= !weighted_alike(finder->body, group.items[i], partners[j], SAME_BINDINGS);
        }
        if (is_new && partner_count < SEAM_MAX_PARTNERS)
            partners[partner_count++] = group.items[i];
    }
}

/* A piece is what edges and shut seams hold together, so a texture island or a lone triangle is
 * part of the skin around it. It is rigid when all of it is weighted alike. */
static void mark_touching(const Body *body, Seams *seams)
{
    uint32_t *pieces = sets_new(body->vertex_count);
    for (size_t i = 0; i < body->edge_count; i++)
        sets_join(pieces, body->edges[i].a, body->edges[i].b);
    FOR_EACH (const SeamPair, pair, seams->pairs, seams->count)
        if (weighted_alike(body, pair->a, pair->b, SAME_NODES))
            sets_join(pieces, pair->a, pair->b);
    bool *bends = NEW(bool, body->vertex_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        uint32_t piece = sets_find(pieces, vertex);
        bends[piece] = bends[piece] || !weighted_alike(body, vertex, piece, SAME_NODES);
    }
    FOR_EACH (SeamPair, pair, seams->pairs, seams->count) {
        uint32_t a = sets_find(pieces, pair->a), b = sets_find(pieces, pair->b);
        pair->touching = a != b && !bends[a] && !bends[b];
    }
    free(bends);
    free(pieces);
}

void seams_init(Seams *seams, const Character *character)
{
    const Body *body = character->body;
    double weld_cm = character->thresholds.weld_cm;
    Finder finder = {character, body, index_edges(body), seams};
    *seams = (Seams){0};
    bool *boundary = mark_boundary(&finder);
    weld_init(&seams->weld, body->rest_cm, body->vertex_count, weld_cm, boundary);
    free(boundary);
    for (size_t i = 0; i < seams->weld.group_count; i++) {
        IndexList group = weld_members(&seams->weld, i);
        if (group.count <= SEAM_MAX_PARTNERS)
            pair_few(&finder, group, weld_cm);
        else
            pair_many(&finder, group);
    }
    free(finder.edge_start);
    if (seams->count > 0)
        mark_touching(body, seams);
}

void seams_free(Seams *seams)
{
    free(seams->pairs);
    weld_free(&seams->weld);
    *seams = (Seams){0};
}
