#include "skin/faults/spike_search.h"

#include "base/memory.h"
#include "skin/faults/morphed_skin.h"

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

/* The last moment at which a point was dealt with, and the last flood that reached it. */
typedef struct Stamps {
    size_t settled, flooded;
} Stamps;

struct SpikeSearch {
    const Character *character;
    MorphedSkin *skin;
    double least_cm;
    Stamps *stamps;
    uint32_t *seeds, *patch, *vertices;
    size_t seed_count, next_seed, patch_count, found_count;
    size_t flood;
};

/* Follows stretched edges for as long as they lead further in that direction. */
static uint32_t climb(SpikeSearch *search, uint32_t point, Vec3 direction)
{
    for (uint32_t from = NO_GROUP; from != point;) {
        from = point;
        IndexList around = weld_neighbours(search->skin->graph, from);
        for (size_t i = 0; i < around.count && i < MOST_NEIGHBOURS; i++) {
            uint32_t next = around.items[i];
            if (vec3_dot(morphed_shift_cm(search->skin, next), direction) >
                    vec3_dot(morphed_shift_cm(search->skin, point), direction) &&
                morphed_gain_cm(search->skin, from, next, stretched_ratio) > 0)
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
    Vec3 at = morphed_place_cm(search->skin, point), low = flood->low_cm, high = flood->high_cm;
    search->stamps[point].flooded = search->flood;
    search->patch[search->patch_count++] = point;
    flood->low_cm = vec3(fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z));
    flood->high_cm = vec3(fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z));
}

/* By a third of the height in any direction. A plateau takes two thirds toward its top, which also
 * finds the peaks of skin that is scattered all over. */
static bool has_left_foot(SpikeSearch *search, const Flood *flood, uint32_t point)
{
    Vec3 foot_cm = morphed_shift_cm(search->skin, flood->foot);
    Vec3 rise_cm = vec3_sub(morphed_shift_cm(search->skin, flood->top), foot_cm);
    Vec3 own_cm = vec3_sub(morphed_shift_cm(search->skin, point), foot_cm);
    if (!flood->is_plateau)
        return 3 * vec3_length(own_cm) > vec3_length(rise_cm);
    return 3 * vec3_dot(own_cm, rise_cm) > 2 * vec3_dot(rise_cm, rise_cm);
}

/* False as soon as it is too wide for a spike. */
static bool flood_on(SpikeSearch *search, Flood *flood)
{
    double most_cm = flood->is_plateau
                         ? most_plateau_cm * search->character->size
                         : most_aspect * morphed_parting_cm(search->skin, flood->top, flood->foot);
    while (vec3_distance(flood->low_cm, flood->high_cm) <= most_cm) {
        if (flood->done == search->patch_count)
            return true;
        uint32_t from = search->patch[flood->done++];
        IndexList around = weld_neighbours(search->skin->graph, from);
        FOR_EACH (const uint32_t, next, around.items, around.count)
            if (search->stamps[*next].flooded != search->flood &&
                has_left_foot(search, flood, *next))
                flood_add(search, flood, *next);
    }
    return false;
}

/* Half of a cuff may go with the hand beside it, to which no edge joins it. */
static void flood_through_air(SpikeSearch *search, Flood *flood)
{
    const Body *body = search->character->body;
    size_t lod = body_lod_of(body, search->skin->points[flood->top].vertex);
    Vec3 low = flood->low_cm, high = flood->high_cm;
    double alike_cm = morphed_parting_cm(search->skin, flood->top, flood->foot) / 3;
    for (uint32_t point = 0; point < search->skin->point_count; point++) {
        Vec3 at = morphed_place_cm(search->skin, point);
        Vec3 inside = vec3(clamp(at.x, low.x, high.x), clamp(at.y, low.y, high.y),
                           clamp(at.z, low.z, high.z));
        if (vec3_distance(at, inside) < air_gap_cm * search->character->size &&
            search->stamps[point].flooded != search->flood &&
            body_lod_of(body, search->skin->points[point].vertex) == lod &&
            morphed_parting_cm(search->skin, point, flood->top) < alike_cm)
            flood_add(search, flood, point);
    }
}

/* Whether most edges within the patch grow, and as all those round them do. */
static bool patch_swells(SpikeSearch *search)
{
    size_t count = 0, swelling = 0;
    FOR_EACH (const uint32_t, point, search->patch, search->patch_count) {
        IndexList around = weld_neighbours(search->skin->graph, *point);
        FOR_EACH (const uint32_t, next, around.items, around.count) {
            bool is_within = search->stamps[*next].flooded == search->flood;
            count += is_within;
            swelling += is_within &&
                        fmin(morphed_growth(search->skin, *point),
                             morphed_growth(search->skin, *next)) > even_ratio &&
                        morphed_gain_cm(search->skin, *point, *next, even_ratio) == 0;
        }
    }
    return count > 2 * search->patch_count && 2 * swelling > count;
}

static bool is_narrow(SpikeSearch *search, uint32_t top, uint32_t foot, bool is_plateau)
{
    Flood flood = {top, foot, is_plateau, morphed_place_cm(search->skin, top),
                   morphed_place_cm(search->skin, top)};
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
    return fmin(morphed_parting_cm(search->skin, top, foot),
                fmax(vec3_length(morphed_shift_cm(search->skin, top)),
                     vec3_length(morphed_shift_cm(search->skin, foot))));
}

/* The neighbour whose edge gains most, or NO_GROUP if none is stretched. */
static uint32_t steepest_from(SpikeSearch *search, uint32_t point)
{
    IndexList around = weld_neighbours(search->skin->graph, point);
    uint32_t steepest = NO_GROUP;
    double most_cm = 0;
    FOR_EACH (const uint32_t, next, around.items, around.count) {
        double cm = morphed_gain_cm(search->skin, point, *next, stretched_ratio);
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
        search->stamps[*point].settled = search->skin->moment;
        IndexList members = weld_members(search->skin->weld, *point);
        FOR_EACH (const uint32_t, member, members.items, members.count)
            search->vertices[spike->vertices.count++] = *member;
        if (height_cm(search, *point, foot) > spike->height_cm) {
            spike->height_cm = height_cm(search, *point, foot);
            spike->span =
                (Edge){search->skin->points[*point].vertex, search->skin->points[foot].vertex};
        }
    }
}

static bool try_seed(SpikeSearch *search, uint32_t seed, Spike *spike)
{
    const MorphedPoint *points = search->skin->points;
    uint32_t below = steepest_from(search, seed);
    if (below == NO_GROUP)
        return false;
    Vec3 up = vec3_sub(morphed_shift_cm(search->skin, seed), morphed_shift_cm(search->skin, below));
    uint32_t top = climb(search, seed, up), foot = climb(search, below, vec3_scale(up, -1));
    if (search->stamps[top].settled == search->skin->moment ||
        height_cm(search, top, foot) <= search->least_cm)
        return false;
    if (is_narrow(search, top, foot, false) ||
        (morphed_gain_cm(search->skin, seed, below, cliff_ratio) > search->least_cm &&
         is_narrow(search, top, foot, true))) {
        spike->flank = (Edge){points[seed].vertex, points[below].vertex};
        spike->flank_gain_cm = morphed_gain_cm(search->skin, seed, below, stretched_ratio);
        take_patch(search, foot, spike);
        return true;
    }
    /* What moves as the top does is in the same wide patch. */
    FOR_EACH (const uint32_t, point, search->patch, search->patch_count)
        if (morphed_parting_cm(search->skin, *point, top) < search->least_cm / 2)
            search->stamps[*point].settled = search->skin->moment;
    return false;
}

bool spike_search_next(SpikeSearch *search, Spike *spike)
{
    while (search->next_seed < search->seed_count) {
        uint32_t seed = search->seeds[search->next_seed++];
        if (search->stamps[seed].settled != search->skin->moment && try_seed(search, seed, spike))
            return true;
    }
    return false;
}

void spike_search_begin(SpikeSearch *search, const Posed *posed)
{
    morphed_skin_begin(search->skin, posed);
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

SpikeSearch *spike_search_new(Inspector *inspector, const Morphing *morphing, double least_cm)
{
    const Character *character = inspector->character;
    SpikeSearch *search = NEW(SpikeSearch, 1);
    MorphedSkin *skin = morphed_skin_new(inspector, morphing);
    *search = (SpikeSearch){character,
                            skin,
                            least_cm,
                            NEW(Stamps, skin->point_count),
                            .patch = NEW(uint32_t, skin->point_count),
                            .vertices = NEW(uint32_t, character->body->vertex_count)};
    for (uint32_t point = 0; point < skin->point_count; point++)
        if (is_in_arm(character, skin->points[point].vertex) &&
            morphed_can_stretch(skin, point, stretched_ratio))
            *APPEND(search->seeds, search->seed_count) = point;
    return search;
}

void spike_search_free(SpikeSearch *search)
{
    morphed_skin_free(search->skin);
    free(search->stamps);
    free(search->seeds);
    free(search->patch);
    free(search->vertices);
    free(search);
}
