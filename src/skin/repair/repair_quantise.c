/* Weights by node, and their way back into a file's slots. */
#include <stdlib.h>

#include "skin/faults/stored_weights.h"
#include "skin/repair/repair_stages.h"

/* Less than 16 bits can hold. */
static const double least_weight = 1e-5;
/* Floats take steps of 2⁻²⁴, which add up without error in any order. */
static const double float_steps = 0x1p24;

void blend_add(Blend *blend, int node, double weight)
{
    int lightest = 0;
    for (int i = 0; i < blend->count; i++) {
        if (blend->nodes[i] == node) {
            blend->weights[i] += (float)weight;
            return;
        }
        lightest = blend->weights[i] < blend->weights[lightest] ? i : lightest;
    }
    bool is_full = blend->count == BLEND_MAX;
    if (!(weight > (is_full ? blend->weights[lightest] : 0)))
        return;
    int place = is_full ? lightest : blend->count++;
    blend->nodes[place] = node;
    blend->weights[place] = (float)weight;
}

void blend_add_vertex(Blend *blend, const Body *body, size_t vertex, double factor)
{
    InfluenceList list = body_influences(body, vertex);
    for (size_t i = 0; i < list.count; i++)
        blend_add(blend, list.items[i].node, factor * list.items[i].weight);
}

void blend_add_blend(Blend *blend, const Blend *other, double factor)
{
    for (int i = 0; i < other->count; i++)
        blend_add(blend, other->nodes[i], factor * other->weights[i]);
}

Blend blend_of_vertex(const Body *body, size_t vertex)
{
    Blend blend = {0};
    blend_add_vertex(&blend, body, vertex, 1);
    return blend;
}

int blend_heaviest(const Blend *blend)
{
    int heaviest = 0;
    for (int i = 1; i < blend->count; i++)
        heaviest = blend->weights[i] > blend->weights[heaviest] ? i : heaviest;
    return blend->count ? blend->nodes[heaviest] : NO_NODE;
}

double blend_weight(const Blend *blend, int node)
{
    for (int i = 0; blend && i < blend->count; i++)
        if (blend->nodes[i] == node)
            return blend->weights[i];
    return 0;
}

static int by_falling_weight(const void *a, const void *b)
{
    const Influence *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return (first->binding > second->binding) - (first->binding < second->binding);
}

/* Lowering the kept weights by the first one dropped keeps them continuous over the surface, where
 * merely dropping it would leave a step. Gives how many are kept. */
static size_t keep_heaviest(Influence *weights, size_t count, size_t most)
{
    qsort(weights, count, sizeof *weights, by_falling_weight);
    while (count > 0 && !(weights[count - 1].weight > least_weight))
        count--;
    if (count <= most)
        return count;
    double cut = fmin(weights[most].weight, 0.9 * weights[0].weight);
    for (count = 0; count < most && weights[count].weight - cut > least_weight; count++)
        weights[count].weight -= cut;
    return count;
}

bool repair_quantise(Influence *weights, size_t count, double unit, WeightSlot *slots,
                     size_t slot_count)
{
    count = keep_heaviest(weights, count, slot_count);
    double sum = 0, running = 0, given = 0;
    for (size_t i = 0; i < count; i++)
        sum += weights[i].weight;
    if (count == 0)
        return false;
    /* Rounding the running total makes the sum exact, and moves no weight by a whole step. */
    double steps = unit > 1 ? unit : float_steps;
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        running += weights[i].weight;
        double share = round(running / sum * steps) - given;
        given += share;
        if (share > 0)
            slots[used++] = (WeightSlot){weights[i].binding, (float)(share * (unit / steps))};
    }
    while (used < slot_count)
        slots[used++] = (WeightSlot){0};
    return true;
}

void repair_undo_rounding(const Primitive *primitive, WeightSlot *slots)
{
    if (!primitive->packing.has_packed_weights || primitive->weight_unit > 1)
        return;
    double sum = 0, running = 0, given = 0;
    for (size_t i = 0; i < primitive->slots_per_vertex; i++)
        sum += slots[i].weight < 0 ? NAN : slots[i].weight;
    if (!(fabs(sum - 1) <= weight_sum_tolerance(primitive)))
        return;
    for (size_t i = 0; i < primitive->slots_per_vertex; i++) {
        running += slots[i].weight;
        double share = round(running / sum * float_steps) - given;
        given += share;
        slots[i] = (WeightSlot){share > 0 ? slots[i].joint : 0, (float)(share / float_steps)};
    }
}
