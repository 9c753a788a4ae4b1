#include "skin/faults/morphed_skin.h"

#include "base/memory.h"
#include "skin/body/skinning.h"

typedef struct Surface {
    Weld weld;
    WeldGraph graph;
} Surface;

static void *make_surface(Inspector *inspector)
{
    const Body *body = inspector->character->body;
    Surface *surface = NEW(Surface, 1);
    weld_body(&surface->weld, body, inspector->character->bind.vertices_cm,
              inspector->character->thresholds.weld_cm, NULL);
    weld_graph_init(&surface->graph, &surface->weld, body);
    return surface;
}

static void free_surface(void *cached)
{
    Surface *surface = cached;
    weld_graph_free(&surface->graph);
    weld_free(&surface->weld);
    free(surface);
}

/* What is folded away into a point is no part of the skin there, however far it unfolds. */
static double *reach_of_skin_cm(const Body *body, const Weld *weld, const Morphing *morphing)
{
    double *reach_cm = morphing_reach_cm(morphing, body);
    bool *is_spread = NEW(bool, body->vertex_count);
    FOR_EACH (const Edge, edge, body->edges, body->edge_count)
        if (weld->group_of[edge->a] != weld->group_of[edge->b])
            is_spread[edge->a] = is_spread[edge->b] = true;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        reach_cm[vertex] = is_spread[vertex] ? reach_cm[vertex] : -1;
    free(is_spread);
    return reach_cm;
}

MorphedSkin *morphed_skin_new(Inspector *inspector, const Morphing *morphing)
{
    static const CacheDef def = {make_surface, free_surface};
    const Character *character = inspector->character;
    const Body *body = character->body;
    const Surface *surface = inspector_cached(inspector, &def);
    size_t count = surface->weld.group_count;
    MorphedSkin *skin = NEW(MorphedSkin, 1);
    *skin = (MorphedSkin){character,
                          morphing,
                          &surface->weld,
                          &surface->graph,
                          NEW(Affine, body->binding_count),
                          NEW(MorphedPoint, count),
                          count};
    skin_palette(body, character->bind.world, skin->palette);
    double *reach_cm = reach_of_skin_cm(body, skin->weld, morphing);
    for (size_t point = 0; point < count; point++) {
        IndexList members = weld_members(skin->weld, point);
        uint32_t most = members.items[0];
        FOR_EACH (const uint32_t, member, members.items, members.count)
            most = reach_cm[*member] > reach_cm[most] ? *member : most;
        skin->points[point] = (MorphedPoint){most, reach_cm[most] > 0};
    }
    free(reach_cm);
    return skin;
}

void morphed_skin_free(MorphedSkin *skin)
{
    free(skin->palette);
    free(skin->points);
    free(skin);
}

static double bound_length_cm(const MorphedSkin *skin, uint32_t a, uint32_t b)
{
    return vec3_distance(morphed_place_cm(skin, a), morphed_place_cm(skin, b));
}

static double most_parting_cm(const MorphedSkin *skin, uint32_t a, uint32_t b)
{
    Affine at_a = skin_blended_matrix(skin->character->body, skin->palette, a);
    Affine at_b = skin_blended_matrix(skin->character->body, skin->palette, b);
    double most_cm = 0;
    FOR_EACH (const PlayedMorph, it, skin->morphing->items, skin->morphing->count)
        most_cm +=
            it->most_change * vec3_distance(affine_vector(&at_a, morph_offset_cm(it->morph, a)),
                                            affine_vector(&at_b, morph_offset_cm(it->morph, b)));
    return most_cm;
}

bool morphed_can_stretch(const MorphedSkin *skin, uint32_t point, double ratio)
{
    const MorphedPoint *own = &skin->points[point];
    IndexList around = weld_neighbours(skin->graph, point);
    FOR_EACH (const uint32_t, next, around.items, around.count)
        if ((own->can_move || skin->points[*next].can_move) &&
            most_parting_cm(skin, own->vertex, skin->points[*next].vertex) >
                (ratio - 1) * bound_length_cm(skin, point, *next))
            return true;
    return false;
}

void morphed_skin_begin(MorphedSkin *skin, const Posed *posed)
{
    skin->posed = posed;
    skin->moment++;
}

Vec3 morphed_shift_cm(MorphedSkin *skin, uint32_t point)
{
    const Body *body = skin->character->body;
    MorphedPoint *own = &skin->points[point];
    if (own->can_move && own->shifted != skin->moment) {
        Vec3 bind_cm = posed_bind_cm(skin->posed, body, own->vertex);
        own->shift_cm = vec3_sub(skin_morphed_vertex(body, skin->palette, own->vertex, bind_cm),
                                 morphed_place_cm(skin, point));
        own->shifted = skin->moment;
    }
    return own->shift_cm;
}

static double length_cm(MorphedSkin *skin, uint32_t a, uint32_t b)
{
    return vec3_distance(vec3_add(morphed_place_cm(skin, a), morphed_shift_cm(skin, a)),
                         vec3_add(morphed_place_cm(skin, b), morphed_shift_cm(skin, b)));
}

double morphed_growth(MorphedSkin *skin, uint32_t point)
{
    MorphedPoint *own = &skin->points[point];
    if (own->grown != skin->moment) {
        IndexList around = weld_neighbours(skin->graph, point);
        double least = INFINITY;
        FOR_EACH (const uint32_t, next, around.items, around.count)
            least =
                fmin(least, length_cm(skin, point, *next) / bound_length_cm(skin, point, *next));
        own->growth = fmax(least, 1);
        own->grown = skin->moment;
    }
    return own->growth;
}

double morphed_gain_cm(MorphedSkin *skin, uint32_t a, uint32_t b, double ratio)
{
    double now_cm = length_cm(skin, a, b), due_cm = bound_length_cm(skin, a, b);
    if (now_cm <= ratio * due_cm)
        return 0;
    due_cm *= fmin(morphed_growth(skin, a), morphed_growth(skin, b));
    return now_cm > ratio * due_cm ? now_cm - due_cm : 0;
}
