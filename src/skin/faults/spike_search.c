#include "skin/faults/spike_search.h"

#include "base/memory.h"
#include "skin/body/skinning.h"

/* An edge is stretched beyond this, times what the skin there grows by in every direction. One
 * vertex that stands out by 5 cm does it to edges of up to 6.7 cm. */
static const double stretched_ratio = 1.25;
/* Skin swells where its edges grow by more than this, and differ in that by less. */
static const double even_ratio = 1.1;
/* A cliff is one edge that is stretched this far, and gains a spike's whole height. */
static const double cliff_ratio = 2.5;
/* The diagonal of a spike's box, over its height. A muscle's is 3 or more. */
static const double most_aspect = 1.5;
/* At size 1. Whatever is smaller than a hand has no business to leave the skin at a cliff. */
static const double most_plateau_cm = 14;
/* At size 1: how far a sleeve may lie from the skin that it goes with. */
static const double air_gap_cm = 3;
/* Looking through the air walks the whole body. So many spikes at once leave no doubt. */
enum { MOST_DOUBTED = 16 };
/* Necks and jaws have less of their weight on an arm. */
static const double least_arm_weight = 0.1;
/* Keeps the hub of a fan from making climbs quadratic. */
enum { MOST_NEIGHBOURS = 64 };

/* One weld group. Each stamp is the `moment` or the `flood` for which its fields hold. */
typedef struct Point {
    uint32_t vertex; /* the member that the clip moves most */
    Vec3 shift_cm;
    double growth; /* of its edge that grows least, and at least 1 */
    size_t shifted, grown, settled, flooded;
} Point;

struct SpikeSearch {
    const Character *character;
    const Weld *weld;
    const WeldGraph *graph;
    double least_cm;
    Affine *palette; /* of the bind pose */
    Point *points;
    uint32_t *seeds, *patch, *vertices;
    size_t seed_count, next_seed, patch_count, found_count;
    const Posed *posed;
    size_t moment, flood;
};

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

static Vec3 place_of(const SpikeSearch *search, uint32_t point)
{
    return search->character->bind.vertices_cm[search->points[point].vertex];
}

static Vec3 shift_of(SpikeSearch *search, uint32_t point)
{
    const Body *body = search->character->body;
    Point *own = &search->points[point];
    if (own->shifted != search->moment) {
        Vec3 bind_cm = posed_bind_cm(search->posed, body, own->vertex);
        own->shift_cm = vec3_sub(skin_morphed_vertex(body, search->palette, own->vertex, bind_cm),
                                 place_of(search, point));
        own->shifted = search->moment;
    }
    return own->shift_cm;
}

/* How far the morphs move the two apart, in any direction. */
static double parting_cm(SpikeSearch *search, uint32_t a, uint32_t b)
{
    return vec3_distance(shift_of(search, a), shift_of(search, b));
}

static double bound_length_cm(const SpikeSearch *search, uint32_t a, uint32_t b)
{
    return vec3_distance(place_of(search, a), place_of(search, b));
}

static double length_cm(SpikeSearch *search, uint32_t a, uint32_t b)
{
    return vec3_distance(vec3_add(place_of(search, a), shift_of(search, a)),
                         vec3_add(place_of(search, b), shift_of(search, b)));
}

static double growth_of(SpikeSearch *search, uint32_t point)
{
    Point *own = &search->points[point];
    if (own->grown != search->moment) {
        IndexList around = weld_neighbours(search->graph, point);
        double least = INFINITY;
        FOR_EACH (const uint32_t, next, around.items, around.count)
            least = fmin(least,
                         length_cm(search, point, *next) / bound_length_cm(search, point, *next));
        own->growth = fmax(least, 1);
        own->grown = search->moment;
    }
    return own->growth;
}

/* What the edge gains beyond the growth of the skin there, if it passes that ratio; or else 0. */
static double gain_cm(SpikeSearch *search, uint32_t a, uint32_t b, double ratio)
{
    double now_cm = length_cm(search, a, b), due_cm = bound_length_cm(search, a, b);
    if (now_cm <= ratio * due_cm)
        return 0;
    due_cm *= fmin(growth_of(search, a), growth_of(search, b));
    return now_cm > ratio * due_cm ? now_cm - due_cm : 0;
}

/* Follows stretched edges for as long as they lead further in that direction. */
static uint32_t climb(SpikeSearch *search, uint32_t point, Vec3 direction)
{
    for (uint32_t from = NO_GROUP; from != point;) {
        from = point;
        IndexList around = weld_neighbours(search->graph, from);
        for (size_t i = 0; i < around.count && i < MOST_NEIGHBOURS; i++) {
            uint32_t next = around.items[i];
            if (vec3_dot(shift_of(search, next), direction) >
                    vec3_dot(shift_of(search, point), direction) &&
                gain_cm(search, from, next, stretched_ratio) > 0)
                point = next;
        }
    }
    return point;
}

/* The skin round a top that has left its foot behind. Its points are the search's `patch`. */
typedef struct Flood {
    uint32_t top, foot;
    bool is_plateau;
    Vec3 low_cm, high_cm;
    size_t done; /* points whose neighbours it has tried */
} Flood;

static void flood_add(SpikeSearch *search, Flood *flood, uint32_t point)
{
    Vec3 at = place_of(search, point), low = flood->low_cm, high = flood->high_cm;
    search->points[point].flooded = search->flood;
    search->patch[search->patch_count++] = point;
    flood->low_cm = vec3(fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z));
    flood->high_cm = vec3(fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z));
}

/* By a third of the height in any direction. A plateau takes two thirds toward its top, which also
 * finds the peaks of skin that is scattered all over. */
static bool has_left_foot(SpikeSearch *search, const Flood *flood, uint32_t point)
{
    Vec3 foot_cm = shift_of(search, flood->foot);
    Vec3 rise_cm = vec3_sub(shift_of(search, flood->top), foot_cm);
    Vec3 own_cm = vec3_sub(shift_of(search, point), foot_cm);
    if (!flood->is_plateau)
        return 3 * vec3_length(own_cm) > vec3_length(rise_cm);
    return 3 * vec3_dot(own_cm, rise_cm) > 2 * vec3_dot(rise_cm, rise_cm);
}

/* False as soon as it is too wide for a spike. */
static bool flood_on(SpikeSearch *search, Flood *flood)
{
    double most_cm = flood->is_plateau ? most_plateau_cm * search->character->size
                                       : most_aspect * parting_cm(search, flood->top, flood->foot);
    while (vec3_distance(flood->low_cm, flood->high_cm) <= most_cm) {
        if (flood->done == search->patch_count)
            return true;
        uint32_t from = search->patch[flood->done++];
        IndexList around = weld_neighbours(search->graph, from);
        FOR_EACH (const uint32_t, next, around.items, around.count)
            if (search->points[*next].flooded != search->flood &&
                has_left_foot(search, flood, *next))
                flood_add(search, flood, *next);
    }
    return false;
}

/* Half of a cuff may go with the hand beside it, to which no edge joins it. */
static void flood_through_air(SpikeSearch *search, Flood *flood)
{
    const Body *body = search->character->body;
    size_t lod = body_lod_of(body, search->points[flood->top].vertex);
    Vec3 low = flood->low_cm, high = flood->high_cm;
    double alike_cm = parting_cm(search, flood->top, flood->foot) / 3;
    for (uint32_t point = 0; point < search->weld->group_count; point++) {
        Vec3 at = place_of(search, point);
        Vec3 inside = vec3(clamp(at.x, low.x, high.x), clamp(at.y, low.y, high.y),
                           clamp(at.z, low.z, high.z));
        if (vec3_distance(at, inside) < air_gap_cm * search->character->size &&
            search->points[point].flooded != search->flood &&
            body_lod_of(body, search->points[point].vertex) == lod &&
            parting_cm(search, point, flood->top) < alike_cm)
            flood_add(search, flood, point);
    }
}

/* Whether most edges within the patch grow, and as all those round them do. */
static bool patch_swells(SpikeSearch *search)
{
    size_t count = 0, swelling = 0;
    FOR_EACH (const uint32_t, point, search->patch, search->patch_count) {
        IndexList around = weld_neighbours(search->graph, *point);
        FOR_EACH (const uint32_t, next, around.items, around.count) {
            bool is_within = search->points[*next].flooded == search->flood;
            count += is_within;
            swelling += is_within &&
                        fmin(growth_of(search, *point), growth_of(search, *next)) > even_ratio &&
                        gain_cm(search, *point, *next, even_ratio) == 0;
        }
    }
    return count > 2 * search->patch_count && 2 * swelling > count;
}

static bool is_narrow(SpikeSearch *search, uint32_t top, uint32_t foot, bool is_plateau)
{
    Flood flood = {top, foot, is_plateau, place_of(search, top), place_of(search, top)};
    search->flood++;
    search->patch_count = 0;
    flood_add(search, &flood, top);
    if (!flood_on(search, &flood) || patch_swells(search))
        return false;
    if (search->found_count < MOST_DOUBTED)
        flood_through_air(search, &flood);
    return flood_on(search, &flood);
}

/* Two sides of a strap that swell apart are each only as far out of place as they move. */
static double height_cm(SpikeSearch *search, uint32_t top, uint32_t foot)
{
    return fmin(parting_cm(search, top, foot),
                fmax(vec3_length(shift_of(search, top)), vec3_length(shift_of(search, foot))));
}

/* The neighbour whose edge gains most, or NO_GROUP if none is stretched. */
static uint32_t steepest_from(SpikeSearch *search, uint32_t point)
{
    IndexList around = weld_neighbours(search->graph, point);
    uint32_t steepest = NO_GROUP;
    double most_cm = 0;
    FOR_EACH (const uint32_t, next, around.items, around.count) {
        double cm = gain_cm(search, point, *next, stretched_ratio);
        steepest = cm > most_cm ? *next : steepest;
        most_cm = fmax(most_cm, cm);
    }
    return steepest;
}

static void take_patch(SpikeSearch *search, uint32_t foot, Spike *spike)
{
    spike->vertices = (IndexList){search->vertices};
    spike->height_cm = 0;
    search->found_count++;
    FOR_EACH (const uint32_t, point, search->patch, search->patch_count) {
        search->points[*point].settled = search->moment;
        IndexList members = weld_members(search->weld, *point);
        FOR_EACH (const uint32_t, member, members.items, members.count)
            search->vertices[spike->vertices.count++] = *member;
        if (height_cm(search, *point, foot) > spike->height_cm) {
            spike->height_cm = height_cm(search, *point, foot);
            spike->span = (Edge){search->points[*point].vertex, search->points[foot].vertex};
        }
    }
}

static bool try_seed(SpikeSearch *search, uint32_t seed, Spike *spike)
{
    Point *points = search->points;
    uint32_t below = steepest_from(search, seed);
    if (below == NO_GROUP)
        return false;
    Vec3 up = vec3_sub(shift_of(search, seed), shift_of(search, below));
    uint32_t top = climb(search, seed, up), foot = climb(search, below, vec3_scale(up, -1));
    if (points[top].settled == search->moment || height_cm(search, top, foot) <= search->least_cm)
        return false;
    if (is_narrow(search, top, foot, false) ||
        (gain_cm(search, seed, below, cliff_ratio) > search->least_cm &&
         is_narrow(search, top, foot, true))) {
        spike->flank = (Edge){points[seed].vertex, points[below].vertex};
        spike->flank_gain_cm = gain_cm(search, seed, below, stretched_ratio);
        take_patch(search, foot, spike);
        return true;
    }
    /* What moves as the top does is in the same wide patch. */
    FOR_EACH (const uint32_t, point, search->patch, search->patch_count)
        if (parting_cm(search, *point, top) < search->least_cm / 2)
            points[*point].settled = search->moment;
    return false;
}

bool spike_search_next(SpikeSearch *search, Spike *spike)
{
    while (search->next_seed < search->seed_count) {
        uint32_t seed = search->seeds[search->next_seed++];
        if (search->points[seed].settled != search->moment && try_seed(search, seed, spike))
            return true;
    }
    return false;
}

void spike_search_begin(SpikeSearch *search, const Posed *posed)
{
    search->posed = posed;
    search->moment++;
    search->next_seed = search->found_count = 0;
}

static bool is_in_arm(const Character *character, uint32_t vertex)
{
    InfluenceList list = body_influences(character->body, vertex);
    double weight = 0;
    FOR_EACH (const Influence, one, list.items, list.count)
        weight += character_moves_node(character, one->node) ? one->weight : 0;
    return weight >= least_arm_weight;
}

/* Whether the targets, each at its furthest, could stretch one of its edges. */
static bool can_stretch(const SpikeSearch *search, const Morphing *morphing, uint32_t point)
{
    const Body *body = search->character->body;
    uint32_t a = search->points[point].vertex;
    Affine at_a = skin_blended_matrix(body, search->palette, a);
    IndexList around = weld_neighbours(search->graph, point);
    FOR_EACH (const uint32_t, next, around.items, around.count) {
        uint32_t b = search->points[*next].vertex;
        Affine at_b = skin_blended_matrix(body, search->palette, b);
        double most_cm = 0;
        FOR_EACH (const PlayedMorph, it, morphing->items, morphing->count)
            most_cm += it->most_change *
                       vec3_distance(affine_vector(&at_a, morph_offset_cm(it->morph, a)),
                                     affine_vector(&at_b, morph_offset_cm(it->morph, b)));
        if (most_cm > (stretched_ratio - 1) * bound_length_cm(search, point, *next))
            return true;
    }
    return false;
}

static void find_seeds(SpikeSearch *search, const Morphing *morphing)
{
    double *reach_cm = morphing_reach_cm(morphing, search->character->body);
    bool *is_near = NEW(bool, search->weld->group_count); /* to skin that moves */
    for (uint32_t point = 0; point < search->weld->group_count; point++) {
        IndexList members = weld_members(search->weld, point);
        uint32_t most = members.items[0];
        FOR_EACH (const uint32_t, member, members.items, members.count)
            most = reach_cm[*member] > reach_cm[most] ? *member : most;
        search->points[point].vertex = most;
        IndexList around = weld_neighbours(search->graph, point);
        for (size_t i = 0; i < around.count && reach_cm[most] > 0; i++)
            is_near[point] = is_near[around.items[i]] = true;
    }
    for (uint32_t point = 0; point < search->weld->group_count; point++)
        if (is_near[point] && is_in_arm(search->character, search->points[point].vertex) &&
            can_stretch(search, morphing, point))
            *APPEND(search->seeds, search->seed_count) = point;
    free(is_near);
    free(reach_cm);
}

SpikeSearch *spike_search_new(Inspector *inspector, const Morphing *morphing, double least_cm)
{
    static const CacheDef def = {make_surface, free_surface};
    const Body *body = inspector->character->body;
    const Surface *surface = inspector_cached(inspector, &def);
    SpikeSearch *search = NEW(SpikeSearch, 1);
    *search = (SpikeSearch){inspector->character,
                            &surface->weld,
                            &surface->graph,
                            least_cm,
                            NEW(Affine, body->binding_count),
                            NEW(Point, surface->weld.group_count),
                            .patch = NEW(uint32_t, surface->weld.group_count),
                            .vertices = NEW(uint32_t, body->vertex_count)};
    skin_palette(body, inspector->character->bind.world, search->palette);
    find_seeds(search, morphing);
    return search;
}

void spike_search_free(SpikeSearch *search)
{
    free(search->palette);
    free(search->points);
    free(search->seeds);
    free(search->patch);
    free(search->vertices);
    free(search);
}
