/* How much a point's weights differ from the source's, in the distance that it would move. A joint
 * carries the weight that is on it or below it. The change in that, times the lever to the joint,
 * is the distance for each radian that the joint turns; the joints' distances add as squares. */
#include "base/memory.h"
#include "skin/faults/stored_weights.h"
#include "skin/repair/transfer_stages.h"

/* With this much of its weight on an arm, skin has no business with a bone of the trunk. */
static const double wholly_arm_share = 0.99;

static double arm_share(const Character *character, const Blend *blend)
{
    double share = 0;
    for (int i = 0; i < blend->count; i++)
        share += character_moves_node(character, blend->nodes[i]) ? blend->weights[i] : 0;
    return share;
}

/* Such a bone, as a twist bone or a cuff's is, takes its weight out of its stand-in's. Weight that
 * carries the vertex astray is not kept. */
Blend transfer_keep_own_bones(const Transfer *transfer, uint32_t vertex, const Blend *offer)
{
    const Character *character = transfer->target->surface.character;
    if (is_misplaced(&character->placements[vertex]))
        return *offer;
    bool is_on_arm = arm_share(character, offer) > wholly_arm_share;
    Blend kept = {0}, owed = {0}, rest = {0};
    double kept_sum = 0, rest_sum = 0;
    InfluenceList list = body_influences(character->body, vertex);
    FOR_EACH (const Influence, one, list.items, list.count) {
        int stand_in = transfer->stand_ins[one->node];
        if (stand_in == one->node || !(one->weight > 0) ||
            (is_on_arm && !character_moves_node(character, one->node)))
            continue;
        blend_add(&kept, one->node, one->weight);
        blend_add(&owed, stand_in, one->weight);
        kept_sum += one->weight;
    }
    if (kept.count == 0)
        return *offer;
    for (int i = 0; i < offer->count; i++) {
        int stand_in = transfer->stand_ins[offer->nodes[i]];
        if (stand_in != NO_NODE)
            blend_add(&rest, stand_in, offer->weights[i]);
    }
    for (int i = 0; i < rest.count; i++) {
        rest.weights[i] = (float)fmax(rest.weights[i] - blend_weight(&owed, rest.nodes[i]), 0);
        rest_sum += rest.weights[i];
    }
    for (int i = 0; i < rest.count && rest_sum > 0; i++)
        blend_add(&kept, rest.nodes[i], rest.weights[i] / rest_sum * (1 - kept_sum));
    return kept;
}

bool transfer_is_stored_badly(const Body *body, uint32_t vertex)
{
    const Primitive *primitive = body_primitive_of(body, vertex);
    size_t count = 0;
    const WeightSlot *slots = body_slots_of(body, vertex, &count);
    double sum = 0;
    FOR_EACH (const WeightSlot, slot, slots, count)
        sum += slot->weight;
    return body->weight_faults[vertex] ||
           !(fabs(sum / primitive->weight_unit - 1) <= weight_sum_tolerance(primitive));
}

/* What a joint carries of the vertex, of its offer, and of the three corners of its match. */
enum { OWN, OFFERED, FIRST_CORNER, COLUMNS = FIRST_CORNER + 3 };

typedef struct Carried {
    double shares[COLUMNS];
    bool is_listed;
} Carried;

typedef struct Scales {
    const Transfer *transfer;
    bool is_everywhere;
    Carried *carried; /* for each node; zero between vertices */
    int *listed;
    size_t count;
} Scales;

static void carry(Scales *scales, const Blend *blend, int column)
{
    const int *parent = scales->transfer->target->surface.character->skeleton.parent;
    for (int i = 0; i < blend->count; i++) {
        for (int node = blend->nodes[i]; node != NO_NODE; node = parent[node]) {
            Carried *carried = &scales->carried[node];
            if (!carried->is_listed)
                scales->listed[scales->count++] = node;
            carried->is_listed = true;
            carried->shares[column] += blend->weights[i];
        }
    }
}

/* How far rounding may have moved a sum of the vertex's weights. */
static double rounding_of(const Body *body, uint32_t vertex)
{
    const Primitive *primitive = body_primitive_of(body, vertex);
    return 2 * fmax(primitive->packing.weight_step,
                    primitive->weight_unit > 1 ? 1 / primitive->weight_unit : 0);
}

/* From 0 at a corner of the source, whose weights are known, to 1 where any of the three corners'
 * might be right. */
static double doubt_of(const Transfer *transfer, const Match *match, Vec3 at_cm)
{
    Facet facet = facet_of(transfer->source->vertices_cm, &match->triangle);
    double nearest_cm = INFINITY, shortest_cm = INFINITY;
    for (int i = 0; i < 3; i++) {
        nearest_cm = fmin(nearest_cm, vec3_distance(facet.corners_cm[i], at_cm));
        shortest_cm =
            fmin(shortest_cm, vec3_distance(facet.corners_cm[i], facet.corners_cm[(i + 1) % 3]));
    }
    return fmin(1, 2 * nearest_cm / shortest_cm);
}

static Difference difference_at(Scales *scales, uint32_t vertex, const Match *match)
{
    const Transfer *transfer = scales->transfer;
    const Character *character = transfer->target->surface.character;
    Blend own = {0}, offer = transfer_offer(transfer, vertex);
    blend_add_vertex(&own, character->body, vertex, 1);
    offer = transfer_keep_own_bones(transfer, vertex, &offer);
    double most =
        scales->is_everywhere ? 1 : fmax(arm_share(character, &own), arm_share(character, &offer));
    if (most == 0)
        return (Difference){0};
    const Body *source = transfer->source->surface.character->body;
    uint32_t giver = match->fit == FIT_TWIN ? transfer->twins[vertex] : match->triangle.corners[0];
    if (transfer_is_stored_badly(character->body, vertex) &&
        !transfer_is_stored_badly(source, giver))
        return (Difference){INFINITY, INFINITY};
    carry(scales, &own, OWN);
    carry(scales, &offer, OFFERED);
    for (int i = 0; i < 3 && match->fit == FIT_MATCHED; i++) {
        Blend corner = {0};
        transfer_add_source(transfer, match->triangle.corners[i], 1, &corner);
        carry(scales, &corner, FIRST_CORNER + i);
    }
    Vec3 at_cm = transfer->target->vertices_cm[vertex];
    double doubt = doubt_of(transfer, match, at_cm), cm2 = 0, sure_cm2 = 0;
    double rounding = rounding_of(character->body, vertex) + rounding_of(source, giver);
    FOR_EACH (const int, node, scales->listed, scales->count) {
        const double *shares = scales->carried[*node].shares, *corners = shares + FIRST_CORNER;
        double spread = fmax(fmax(corners[0], corners[1]), corners[2]) -
                        fmin(fmin(corners[0], corners[1]), corners[2]);
        double change = fmax(fmin(fabs(shares[OWN] - shares[OFFERED]), most) - rounding, 0);
        double lever_cm = vec3_distance(at_cm, character->bind.world[*node].origin);
        double cm = change * lever_cm, sure_cm = fmax(change - doubt * spread, 0) * lever_cm;
        cm2 += cm * cm;
        sure_cm2 += sure_cm * sure_cm;
        scales->carried[*node] = (Carried){0};
    }
    scales->count = 0;
    return (Difference){(float)sqrt(cm2), (float)sqrt(sure_cm2)};
}

Difference *transfer_differences(const Transfer *transfer, bool is_everywhere)
{
    const Surface *surface = &transfer->target->surface;
    size_t node_count = surface->character->body->node_count;
    Scales scales = {transfer, is_everywhere, NEW(Carried, node_count), NEW(int, node_count)};
    Difference *differences = NEW(Difference, surface->count);
    for (size_t point = 0; point < surface->count; point++) {
        IndexList members = weld_members(&surface->weld, point);
        for (size_t i = 0; i < members.count && transfer->matches[point].fit >= FIT_MATCHED; i++) {
            Difference one = difference_at(&scales, members.items[i], &transfer->matches[point]);
            differences[point].cm = fmaxf(differences[point].cm, one.cm);
            differences[point].sure_cm = fmaxf(differences[point].sure_cm, one.sure_cm);
        }
    }
    free(scales.carried);
    free(scales.listed);
    return differences;
}
