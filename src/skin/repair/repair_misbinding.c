/* Grows the blame from where a fault shows to all that is misbound. A patch tears only at its rim,
 * and a soft one fails only at its middle. The bones that have too much weight there are guilty,
 * and the patch is all the skin round about from which they took any. */
#include "skin/repair/repair_misbinding.h"

#include <string.h>

#include "base/memory.h"

/* More wait for the next round. */
enum { MOST_PATCHES = 64 };
/* A bone is guilty if it does this share of the harm of the one that does most. */
static const double guilty_share = 0.25;
/* No artist differs from a guide by so much weight. */
static const double gross_weight = 0.5;
/* A bone is starved if it has less than this share of its due, in the core of a patch. */
static const double starved_share = 0.3;
/* At the edge of a patch, the least that starved bones lack. */
static const double least_lack = 0.01;

int group_of_node(const Character *character, int node)
{
    int joint = character->joint_of_node[node];
    for (; joint != NO_JOINT; joint = character->joints[joint].parent) {
        JointRole role = character->joints[joint].role;
        if (role != ROLE_TIP && role != ROLE_METACARPAL && role != ROLE_FOREARM &&
            role != ROLE_COLLARBONE)
            return joint;
    }
    return (int)character->joint_count;
}

bool *bare_groups(const Character *character)
{
    const Body *body = character->body;
    bool *is_bare = NEW(bool, group_count(character));
    memset(is_bare, true, character->joint_count);
    FOR_EACH (const Influence, one, body->influences, body->influence_start[body->vertex_count])
        is_bare[group_of_node(character, one->node)] = false;
    return is_bare;
}

typedef struct Grower {
    const Surface *surface;
    const Guide *guide;
    const uint16_t *faults;
    Misbinding *misbinding;
    uint8_t number;
    bool *is_guilty, *is_starved; /* for each group */
    uint32_t *points;             /* of the patch */
    size_t count;
} Grower;

static double weight_on(const Character *character, const Blend *blend, const bool *groups)
{
    double sum = 0;
    for (int i = 0; i < blend->count; i++)
        sum += groups[group_of_node(character, blend->nodes[i])] ? blend->weights[i] : 0;
    return sum;
}

static double weight_of_group(const Character *character, const Blend *blend, int group)
{
    double sum = 0;
    for (int i = 0; i < blend->count; i++)
        sum += group_of_node(character, blend->nodes[i]) == group ? blend->weights[i] : 0;
    return sum;
}

/* The part of the blend's weight number `i` that the guide does not give to its group. */
static double excess_of(const Character *character, const Blend *own, int i, const Blend *due)
{
    int group = group_of_node(character, own->nodes[i]);
    return own->weights[i] * fmax(0, 1 - weight_of_group(character, due, group) /
                                             weight_of_group(character, own, group));
}

/* A little weight on a distant bone does more harm than much on the next one. */
static void add_harm(const Grower *grower, uint32_t vertex, double *harm_cm)
{
    const Character *character = grower->surface->character;
    uint32_t point = grower->surface->weld.group_of[vertex];
    const Blend *due = guide_at(grower->guide, point);
    const Placement *placement = &character->placements[vertex];
    Blend own = blend_of_vertex(character->body, vertex);
    if (!due && placement->blamed != NO_NODE)
        harm_cm[group_of_node(character, placement->blamed)] += placement->harm_cm;
    for (int i = 0; due && i < own.count; i++)
        harm_cm[group_of_node(character, own.nodes[i])] +=
            excess_of(character, &own, i, due) *
            blends_gap_cm(grower->surface, point, &(Blend){1, {own.nodes[i]}, {1}}, due);
}

static void find_guilty(const Grower *grower, IndexList cluster)
{
    size_t count = group_count(grower->surface->character);
    double *harm_cm = NEW(double, count), most_cm = 0;
    FOR_EACH (const uint32_t, point, cluster.items, cluster.count) {
        IndexList members = weld_members(&grower->surface->weld, *point);
        FOR_EACH (const uint32_t, vertex, members.items, members.count)
            add_harm(grower, *vertex, harm_cm);
    }
    for (size_t group = 0; group < count; group++)
        most_cm = fmax(most_cm, harm_cm[group]);
    for (size_t group = 0; group < count; group++) {
        grower->is_guilty[group] = harm_cm[group] > guilty_share * most_cm;
        grower->is_starved[group] = false;
    }
    free(harm_cm);
}

/* Whether no blend, however soft, would reach from the node to that point. */
static bool is_foreign(const Grower *grower, uint32_t vertex, int node)
{
    const Character *character = grower->surface->character;
    uint32_t point = grower->surface->weld.group_of[vertex];
    const HandGuide *arm = grower->guide->arm_of[point];
    size_t group = (size_t)group_of_node(character, node);
    bool is_in_arm = group < character->joint_count;
    if (arm && is_in_arm && character->joints[group].side != arm->hand.side)
        return true;
    if (grower->guide->hand_of[point] &&
        (!is_in_arm || character->joints[group].role == ROLE_SHOULDER))
        return true;
    const Placement *placement = &character->placements[vertex];
    return grower->faults[vertex] & BLAMES_UNTRUSTED ||
           (placement->blamed != NO_NODE &&
            (!arm || (size_t)group_of_node(character, placement->blamed) == group));
}

static double guilty_excess(const Grower *grower, uint32_t vertex, bool *has_foreign)
{
    const Character *character = grower->surface->character;
    const Blend *due = &grower->guide->blends[grower->surface->weld.group_of[vertex]];
    Blend own = blend_of_vertex(character->body, vertex);
    double excess = 0;
    *has_foreign = false;
    for (int i = 0; i < own.count; i++) {
        if (!grower->is_guilty[group_of_node(character, own.nodes[i])])
            continue;
        double part = excess_of(character, &own, i, due);
        excess += part;
        *has_foreign |=
            part > (1 - least_lack) * own.weights[i] && is_foreign(grower, vertex, own.nodes[i]);
    }
    return due->count ? excess : 0;
}

static bool is_misbound(const Grower *grower, uint32_t vertex)
{
    const Character *character = grower->surface->character;
    const Blend *due = &grower->guide->blends[grower->surface->weld.group_of[vertex]];
    Blend own = blend_of_vertex(character->body, vertex);
    bool has_foreign;
    return guilty_excess(grower, vertex, &has_foreign) > gross_weight || has_foreign ||
           (weight_on(character, &own, grower->is_guilty) > 0 &&
            starved_share * weight_on(character, due, grower->is_starved) -
                    weight_on(character, &own, grower->is_starved) >
                starved_share * least_lack);
}

static void take_point(Grower *grower, uint32_t point, bool is_sure)
{
    Misbinding *misbinding = grower->misbinding;
    IndexList members = weld_members(&grower->surface->weld, point);
    if (misbinding->patch_of[point])
        return;
    FOR_EACH (const uint32_t, vertex, members.items, members.count) {
        if (!is_sure && !is_misbound(grower, *vertex))
            continue;
        misbinding->region[*vertex] = region_blame(grower->faults[*vertex]);
        misbinding->patch_of[point] = grower->number;
    }
    if (misbinding->patch_of[point])
        grower->points[grower->count++] = point;
}

static void spread(Grower *grower)
{
    for (size_t next = 0; next < grower->count; next++) {
        IndexList around = weld_neighbours(&grower->surface->graph, grower->points[next]);
        FOR_EACH (const uint32_t, point, around.items, around.count)
            take_point(grower, *point, false);
    }
}

static Digit digit_at(const Grower *grower, uint32_t point)
{
    return grower->guide->hand_of[point]
               ? digit_of_node(grower->surface->character,
                               blend_heaviest(&grower->guide->blends[point]))
               : DIGIT_NONE;
}

/* A finger may be built of loose pieces, and one that is misbound whole tears nowhere. A dab goes
 * through the hand, and on to the next finger. */
static void hop_to_pieces(Grower *grower)
{
    const Surface *surface = grower->surface;
    const HandGuide *hand = NULL;
    bool has_digit[DIGIT_COUNT] = {0}, has_foreign;
    FOR_EACH (const uint32_t, point, grower->points, grower->count) {
        hand = grower->guide->hand_of[*point] ? grower->guide->hand_of[*point] : hand;
        if (digit_at(grower, *point) != DIGIT_NONE)
            has_digit[digit_at(grower, *point)] = true;
    }
    for (size_t i = 0; hand && i < hand->count; i++) {
        uint32_t point = hand->points[i], vertex = surface_vertex(surface, point);
        const Placement *placement = &surface->character->placements[vertex];
        Digit digit = digit_at(grower, point);
        bool is_gross = guilty_excess(grower, vertex, &has_foreign) > (1 + gross_weight) / 2;
        is_gross &= placement->is_sheath && digit != DIGIT_NONE && has_digit[digit];
        if (!placement->is_prop && (has_foreign || is_gross))
            take_point(grower, point, false);
    }
}

static void find_starved(const Grower *grower)
{
    const Surface *surface = grower->surface;
    const Character *character = surface->character;
    double *lack = NEW(double, group_count(character));
    FOR_EACH (const uint32_t, point, grower->points, grower->count) {
        Blend own = blend_of_vertex(character->body, surface_vertex(surface, *point));
        const Blend *due = &grower->guide->blends[*point];
        for (int i = 0; i < due->count; i++)
            lack[group_of_node(character, due->nodes[i])] += starved_share * due->weights[i];
        for (int i = 0; i < own.count; i++)
            lack[group_of_node(character, own.nodes[i])] -= own.weights[i];
    }
    /* What is due at a stray point or two is no sign that a bone was robbed. */
    for (size_t group = 0; group < group_count(character); group++)
        grower->is_starved[group] =
            lack[group] > starved_share * least_lack * (double)grower->count;
    free(lack);
}

/* A rigid piece, such as a robot's forearm, is misbound whole if most of it is. */
static void fill_rigid_pieces(Grower *grower)
{
    const Surface *surface = grower->surface;
    const Placement *placements = surface->character->placements;
    double *lead_cm2 = NEW(double, surface->character->body->vertex_count);
    for (uint32_t point = 0; point < surface->count; point++)
        lead_cm2[placements[surface_vertex(surface, point)].piece] +=
            surface->area_cm2[point] *
            (grower->misbinding->patch_of[point] == grower->number ? 1 : -1);
    for (uint32_t point = 0; point < surface->count; point++) {
        const Placement *placement = &placements[surface_vertex(surface, point)];
        if (placement->is_rigid && lead_cm2[placement->piece] > 0)
            take_point(grower, point, true);
    }
    free(lead_cm2);
}

static void grow_patch(Grower *grower, IndexList cluster)
{
    grower->count = 0;
    find_guilty(grower, cluster);
    FOR_EACH (const uint32_t, point, cluster.items, cluster.count)
        take_point(grower, *point, false);
    spread(grower);
    hop_to_pieces(grower);
    spread(grower);
    find_starved(grower);
    spread(grower);
    if (grower->count > 0)
        fill_rigid_pieces(grower);
}

void misbinding_init(Misbinding *misbinding, const Surface *surface, const Guide *guide,
                     const int *twin_nodes, const uint16_t *faults, const bool *seeds)
{
    size_t groups = group_count(surface->character);
    *misbinding = (Misbinding){surface,
                               twin_nodes,
                               NEW(uint16_t, surface->character->body->vertex_count),
                               NEW(uint8_t, surface->count),
                               NEW(bool, MOST_PATCHES *groups),
                               bare_groups(surface->character)};
    Grower grower = {surface,
                     guide,
                     faults,
                     misbinding,
                     1,
                     .is_starved = NEW(bool, groups),
                     NEW(uint32_t, surface->count)};
    bool *open = memory_copy(seeds, surface->count, sizeof(bool));
    uint32_t *cluster = NEW(uint32_t, surface->count);
    for (uint32_t point = 0; point < surface->count && grower.number <= MOST_PATCHES; point++) {
        if (!open[point] || misbinding->patch_of[point])
            continue;
        grower.is_guilty = misbinding->is_guilty + (grower.number - 1) * groups;
        grow_patch(&grower,
                   (IndexList){cluster, surface_take_piece(surface, point, open, cluster)});
        grower.number += grower.count > 0;
    }
    free(grower.is_starved);
    free(grower.points);
    free(open);
    free(cluster);
}

void misbinding_free(Misbinding *misbinding)
{
    free(misbinding->region);
    free(misbinding->patch_of);
    free(misbinding->is_guilty);
    free(misbinding->is_bare);
}
