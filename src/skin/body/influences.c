#include "skin/body/influences.h"

#include "base/memory.h"

enum { WEIGHT_BROKEN = WEIGHT_NOT_FINITE | WEIGHT_UNKNOWN_JOINT };
enum { GODOT_MAX_SLOTS = 8 };

typedef struct Gatherer {
    Body *body;
    uint32_t *last_place; /* of each binding among this vertex's influences, plus 1; or 0 */
    uint32_t count;
} Gatherer;

static unsigned faults_of_slot(WeightSlot slot, const Primitive *primitive)
{
    if (slot.weight == 0)
        return 0;
    return (isfinite(slot.weight) ? 0 : WEIGHT_NOT_FINITE) |
           (slot.weight < 0 ? WEIGHT_NEGATIVE : 0) |
           (slot.joint < primitive->binding_count ? 0 : WEIGHT_UNKNOWN_JOINT);
}

static bool explain_broken(const Primitive *primitive, size_t vertex, const WeightSlot *slot,
                           Error *error)
{
    while (!(faults_of_slot(*slot, primitive) & WEIGHT_BROKEN))
        slot++;
    if (!isfinite(slot->weight))
        error_write(error, "vertex %zu: a weight is not a finite number; weight the vertex again",
                    vertex);
    else
        error_write(error,
                    "vertex %zu: joint index %u is out of range: skins[%zu] has %zu joints; weight "
                    "the vertex again",
                    vertex, slot->joint, primitive->skin, primitive->binding_count);
    return primitive_error(primitive, error);
}

/* Godot divides the first eight by their sum in floats, and cuts each down to 16 bits. */
static void godot_weights(const Primitive *primitive, const WeightSlot *slots,
                          double weights[GODOT_MAX_SLOTS])
{
    float fractions[GODOT_MAX_SLOTS] = {0}, sum = 0;
    for (size_t i = 0; i < GODOT_MAX_SLOTS && i < primitive->slots_per_vertex; i++) {
        fractions[i] = (float)(slots[i].weight / primitive->weight_unit);
        sum += fractions[i];
    }
    for (size_t i = 0; i < GODOT_MAX_SLOTS; i++) {
        float scaled = sum > 0 ? fractions[i] / sum * (float)UINT16_MAX : 0;
        weights[i] = floor(clamp(scaled, 0, UINT16_MAX)) / UINT16_MAX;
    }
}

/* Appends an influence for each joint that has a weight, even if the engine drops it. */
static unsigned merge_slots(Gatherer *gatherer, const Primitive *primitive, const WeightSlot *slots,
                            double sum)
{
    Body *body = gatherer->body;
    double godot[GODOT_MAX_SLOTS] = {0};
    if (body->engine == ENGINE_GODOT)
        godot_weights(primitive, slots, godot);
    unsigned faults = 0;
    for (size_t i = 0; i < primitive->slots_per_vertex; i++) {
        if (slots[i].weight == 0)
            continue;
        double weight = body->engine != ENGINE_GODOT ? slots[i].weight / sum
                        : i < GODOT_MAX_SLOTS        ? godot[i]
                                                     : 0;
        uint32_t binding = (uint32_t)primitive->first_binding + slots[i].joint;
        if (gatherer->last_place[binding]) {
            body->influences[gatherer->last_place[binding] - 1].weight += weight;
            faults |= WEIGHT_REPEATED_JOINT;
        } else {
            body->influences[gatherer->count++] =
                (Influence){binding, body->bindings[binding].node, weight};
            gatherer->last_place[binding] = gatherer->count;
        }
    }
    return faults;
}

static void drop_zeros(Gatherer *gatherer, uint32_t start)
{
    Influence *influences = gatherer->body->influences;
    uint32_t end = gatherer->count;
    gatherer->count = start;
    for (uint32_t i = start; i < end; i++) {
        gatherer->last_place[influences[i].binding] = 0;
        if (influences[i].weight != 0)
            influences[gatherer->count++] = influences[i];
    }
}

/* Gives the vertex's faults. */
static unsigned gather_vertex(Gatherer *gatherer, const Primitive *primitive,
                              const WeightSlot *slots)
{
    unsigned faults = 0;
    double sum = 0;
    for (size_t i = 0; i < primitive->slots_per_vertex; i++) {
        faults |= faults_of_slot(slots[i], primitive);
        sum += slots[i].weight;
    }
    if (faults & WEIGHT_BROKEN)
        return faults;
    uint32_t start = gatherer->count;
    if (sum > 0) {
        faults |= merge_slots(gatherer, primitive, slots, sum);
        drop_zeros(gatherer, start);
    }
    return faults | (gatherer->count == start ? WEIGHT_ZERO_SUM : 0);
}

static bool gather_primitive(Gatherer *gatherer, const Primitive *primitive, bool allow_broken,
                             Error *error)
{
    Body *body = gatherer->body;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        size_t vertex = primitive->first_vertex + i;
        const WeightSlot *slots = primitive->slots + i * primitive->slots_per_vertex;
        unsigned faults = gather_vertex(gatherer, primitive, slots);
        if ((faults & WEIGHT_BROKEN) && !allow_broken)
            return explain_broken(primitive, vertex, slots, error);
        body->weight_faults[vertex] = (uint8_t)faults;
        body->influence_start[vertex + 1] = gatherer->count;
        body->unweighted_count += !body_is_weighted(body, vertex);
        body->broken_count += (faults & WEIGHT_BROKEN) != 0;
    }
    return true;
}

/* No engine rounds these. */
static void gather_rigid(Gatherer *gatherer, const Primitive *primitive)
{
    Body *body = gatherer->body;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        body->influences[gatherer->count++] =
            (Influence){(uint32_t)primitive->first_binding, (int)primitive->node, 1};
        body->influence_start[primitive->first_vertex + i + 1] = gatherer->count;
    }
}

bool body_derive_influences(Body *body, bool allow_broken, Error *error)
{
    size_t most = 0;
    for (size_t p = 0; p < body->primitive_count; p++) {
        const Primitive *primitive = &body->primitives[p];
        for (size_t i = 0; i < primitive->vertex_count * primitive->slots_per_vertex; i++)
            most += primitive->slots[i].weight != 0;
        most += primitive->is_rigid ? primitive->vertex_count : 0;
    }
    body->influences = NEW(Influence, most);
    body->influence_start = NEW(uint32_t, body->vertex_count + 1);
    body->weight_faults = NEW(uint8_t, body->vertex_count);
    Gatherer gatherer = {body, NEW(uint32_t, body->binding_count)};
    bool ok = true;
    for (size_t p = 0; ok && p < body->primitive_count; p++) {
        if (body->primitives[p].is_rigid)
            gather_rigid(&gatherer, &body->primitives[p]);
        else
            ok = gather_primitive(&gatherer, &body->primitives[p], allow_broken, error);
    }
    free(gatherer.last_place);
    return ok;
}
