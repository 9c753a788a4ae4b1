/* Matches the points of the target where the source has a vertex in the same place. */
#include "base/memory.h"
#include "skin/repair/transfer_search.h"

/* At size 1. Vertices this close are one, rounded in two ways. */
static const double twin_cm = 0.02;

enum { MOST_TWINS = 32 };

typedef struct Twins {
    const Transfer *transfer;
    uint32_t vertex;
    Vec3 at_cm;
    double reach_cm;
    uint32_t items[MOST_TWINS];
    size_t count;
} Twins;

/* Of each vertex's own triangles, as a new array. */
static Vec3 *unwelded_normals(const Shape *shape)
{
    const Body *body = shape->surface.character->body;
    Vec3 *normals = NEW(Vec3, body->vertex_count);
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count) {
        Facet facet = facet_of(shape->vertices_cm, triangle);
        Vec3 normal = facet_normal(&facet);
        FOR_EACH (const uint32_t, corner, triangle->corners, 3)
            normals[*corner] = vec3_add(normals[*corner], normal);
    }
    for (size_t i = 0; i < body->vertex_count; i++)
        normals[i] = vec3_unit_or(normals[i], vec3(0, 0, 0));
    return normals;
}

static void try_twins(void *context, const Triangle *triangle, const Facet *facet)
{
    Twins *twins = context;
    for (int i = 0; i < 3; i++) {
        uint32_t corner = triangle->corners[i];
        if (vec3_distance(facet->corners_cm[i], twins->at_cm) > twins->reach_cm)
            continue;
        size_t place = 0;
        while (place < twins->count && twins->items[place] != corner)
            place++;
        if (place == twins->count && place < MOST_TWINS &&
            transfer_may_give(twins->transfer, corner, twins->vertex))
            twins->items[twins->count++] = corner;
    }
}

/* Pieces that touch have several vertices in one place. The twin is one that has the vertex's
 * weights already, or else the one whose own triangles face as the vertex's do. */
static uint32_t choose_twin(const Twins *twins, uint32_t vertex, const Vec3 *own_normals,
                            const Vec3 *their_normals)
{
    static const double same_share = 0.99;
    InfluenceList list = body_influences(twins->transfer->target->surface.character->body, vertex);
    uint32_t best = twins->items[0];
    double best_score = -INFINITY;
    for (size_t i = 0; i < twins->count && twins->count > 1; i++) {
        Blend blend = {0};
        transfer_add_source(twins->transfer, twins->items[i], 1, &blend);
        double shared = 0;
        FOR_EACH (const Influence, one, list.items, list.count)
            shared += fmin(one->weight, blend_weight(&blend, one->node));
        double score = shared > same_share
                           ? 1 + shared
                           : vec3_dot(own_normals[vertex], their_normals[twins->items[i]]);
        if (score > best_score)
            best = twins->items[i], best_score = score;
    }
    return best;
}

/* Copies that moved as one get the same twin. */
void transfer_match_twins(Transfer *transfer, bool *open)
{
    const Surface *surface = &transfer->target->surface;
    const Body *body = surface->character->body;
    Vec3 *own_normals = unwelded_normals(transfer->target);
    Vec3 *their_normals = unwelded_normals(transfer->source);
    double reach_cm = twin_cm * surface->character->size + surface->character->thresholds.weld_cm;
    for (uint32_t point = 0; point < surface->count; point++) {
        if (!open[point])
            continue;
        Twins twins = {transfer, surface_vertex(surface, point), surface->at_cm[point], reach_cm};
        facet_tree_near(&transfer->tree, &(FacetsNear){twins.at_cm, &reach_cm, try_twins, &twins});
        if (twins.count == 0)
            continue;
        IndexList members = weld_members(&surface->weld, point);
        InfluenceList first = body_influences(body, twins.vertex);
        FOR_EACH (const uint32_t, vertex, members.items, members.count)
            transfer->twins[*vertex] =
                *vertex != twins.vertex &&
                        influences_shared(first, body_influences(body, *vertex)) > 1 - 1e-6
                    ? transfer->twins[twins.vertex]
                    : choose_twin(&twins, *vertex, own_normals, their_normals);
        uint32_t twin = transfer->twins[twins.vertex];
        transfer->matches[point] = (Match){FIT_TWIN, {{twin, twin, twin}}, {1}};
        open[point] = false;
    }
    free(own_normals);
    free(their_normals);
}
