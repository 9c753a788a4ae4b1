/* Plans when each length is measured, and which row holds each position until then. */
#include "base/memory.h"
#include "skin/kernels/lanes_layout.h"

static int compare_sources(const void *left, const void *right)
{
    const SpanSource *a = left, *b = right;
    int order = lanes_order_of(a->later_slot, b->later_slot);
    return order ? order : lanes_order_of(a->index, b->index);
}

/* Sorts the sources into stages. Gives the last stage that needs each slot. */
static uint32_t *stage_spans(const Lanes *lanes, SpanList *list)
{
    const SkinPlan *plan = &lanes->plan;
    size_t stage_count = plan->tile_count / STAGE_TILES + 1;
    uint32_t *last_stages = NEW(uint32_t, lanes->slot_count);
    for (size_t slot = 0; slot < lanes->slot_count; slot++)
        last_stages[slot] = plan->tile_of[slot] / STAGE_TILES;
    qsort(list->sources, list->count, sizeof *list->sources, compare_sources);
    list->stage_ends = NEW(size_t, stage_count);
    for (size_t i = 0; i < list->count; i++) {
        uint32_t stage = plan->tile_of[list->sources[i].later_slot] / STAGE_TILES;
        last_stages[list->sources[i].earlier_slot] = stage;
        list->stage_ends[stage]++;
    }
    for (size_t stage = 1; stage < stage_count; stage++)
        list->stage_ends[stage] += list->stage_ends[stage - 1];
    return last_stages;
}

/* The row freed last is taken first, as it is still in the cache. Rows are chained by number + 1:
 * first to the others that fall free with them, then to all that are free. */
static void assign_rows(const Lanes *lanes, SpanList *list)
{
    const SkinPlan *plan = &lanes->plan;
    uint32_t *last_stages = stage_spans(lanes, list);
    uint32_t *freed_after = NEW(uint32_t, plan->tile_count / STAGE_TILES + 1);
    uint32_t *next = NEW(uint32_t, lanes->slot_count), spare = 0, stage = 0;
    list->row_of = NEW(uint32_t, lanes->slot_count);
    for (size_t slot = 0; slot < lanes->slot_count; slot++) {
        for (; stage < plan->tile_of[slot] / STAGE_TILES; stage++)
            while (freed_after[stage]) {
                uint32_t row = freed_after[stage] - 1;
                freed_after[stage] = next[row];
                next[row] = spare;
                spare = row + 1;
            }
        uint32_t row = spare ? spare - 1 : (uint32_t)list->row_count++;
        size_t place = (size_t)row * 3 * (size_t)lanes->kernel->width;
        if (place > UINT32_MAX)
            memory_exhausted();
        list->row_of[slot] = (uint32_t)place;
        spare = next[row];
        next[row] = freed_after[last_stages[slot]];
        freed_after[last_stages[slot]] = row + 1;
    }
    free(last_stages);
    free(freed_after);
    free(next);
}

static SpanList plan_edges(Lanes *lanes)
{
    size_t count = lanes->mesh.edge_count;
    SpanList list = {NEW(Span, count), NEW(SpanSource, count), count};
    for (uint32_t i = 0; i < count; i++) {
        const SweptEdge *edge = &lanes->mesh.edges[i];
        uint32_t a = lanes->slot_of[edge->a], b = lanes->slot_of[edge->b];
        list.sources[i] = (SpanSource){i, a > b ? a : b, a > b ? b : a};
    }
    assign_rows(lanes, &list);
    list.least_allowance_cm = INFINITY;
    for (size_t i = 0; i < count; i++) {
        SpanSource source = list.sources[i];
        const SweptEdge *edge = &lanes->mesh.edges[source.index];
        list.items[i] = (Span){list.row_of[source.later_slot], list.row_of[source.earlier_slot],
                               (float)edge->rest_cm, (float)edge->allowance_cm};
        list.least_allowance_cm = fminf(list.least_allowance_cm, list.items[i].allowance_cm);
        lanes->fits_floats &= edge->rest_cm >= 0 && edge->rest_cm < FLOAT_RANGE &&
                              edge->allowance_cm > 1 / FLOAT_RANGE &&
                              (edge->allowance_cm < FLOAT_RANGE || isinf(edge->allowance_cm));
    }
    return list;
}

/* Travel is the strain of a span from the rest position, of no length and with 1 cm allowed. */
static SpanList plan_travels(Lanes *lanes)
{
    size_t count = lanes_listed_count(&lanes->mesh);
    SpanList list = {NEW(Span, count), NEW(SpanSource, count), count};
    list.least_allowance_cm = 1;
    list.anchors_cm = memory_new(lanes->slot_count, sizeof *list.anchors_cm);
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = lanes_listed_vertex(&lanes->mesh, i), slot = lanes->slot_of[vertex];
        Vec3 rest_cm = lanes->mesh.body->rest_cm[vertex];
        list.sources[i] = (SpanSource){vertex, slot, slot};
        list.anchors_cm[slot][0] = (float)rest_cm.x;
        list.anchors_cm[slot][1] = (float)rest_cm.y;
        list.anchors_cm[slot][2] = (float)rest_cm.z;
        lanes->farthest_rest_cm = worse(lanes->farthest_rest_cm, vec3_length(rest_cm));
    }
    assign_rows(lanes, &list);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = list.sources[i].later_slot;
        list.items[i] = (Span){list.row_of[slot], slot, 0, 1};
    }
    return list;
}

void lanes_plan_spans(Lanes *lanes)
{
    lanes->edges = plan_edges(lanes);
    lanes->travels = plan_travels(lanes);
}
