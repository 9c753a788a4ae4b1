#include "skin/character/skin_graph.h"

#include "base/sets.h"

/* Of the vertices in one place, this many are searched for one that follows the same bone. */
enum { MOST_COMPARED = 16 };

static int heaviest_node(const Body *body, uint32_t vertex)
{
    return influence_heaviest(body_influences(body, vertex))->node;
}

static void add_points(SkinGraph *graph, const Character *character, IndexList group)
{
    const Body *body = character->body;
    size_t first = graph->count;
    FOR_EACH (const uint32_t, vertex, group.items, group.count) {
        size_t point = graph->count - first > MOST_COMPARED ? graph->count - MOST_COMPARED : first;
        while (point < graph->count &&
               heaviest_node(body, graph->points[point].vertex) != heaviest_node(body, *vertex))
            point++;
        if (point == graph->count)
            graph->points[graph->count++] =
                (SkinPoint){character->bind.vertices_cm[*vertex], .vertex = *vertex};
        graph->point_of[*vertex] = (uint32_t)point;
    }
}

static void find_points(SkinGraph *graph, const Character *character, size_t lod)
{
    const Body *body = character->body;
    bool *is_skin = NEW(bool, body->vertex_count);
    size_t count = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        graph->point_of[vertex] = NO_GROUP;
        is_skin[vertex] = body_is_weighted(body, vertex) && body_lod_of(body, vertex) == lod &&
                          vec3_is_finite(character->bind.vertices_cm[vertex]);
        count += is_skin[vertex];
    }
    Weld weld;
    weld_body(&weld, body, character->bind.vertices_cm, character->thresholds.weld_cm, is_skin);
    graph->points = NEW(SkinPoint, count);
    for (size_t group = 0; group < weld.group_count; group++)
        add_points(graph, character, weld_members(&weld, group));
    weld_free(&weld);
    free(is_skin);
}

static void add_faces(SkinGraph *graph, const Character *character)
{
    const Vec3 *at_cm = character->bind.vertices_cm;
    FOR_EACH (const Triangle, one, character->body->triangles, character->body->triangle_count) {
        const uint32_t *at = one->corners;
        Vec3 normal = vec3_scale(
            vec3_cross(vec3_sub(at_cm[at[1]], at_cm[at[0]]), vec3_sub(at_cm[at[2]], at_cm[at[0]])),
            1.0 / 6);
        double area_cm2 = vec3_length(normal);
        for (int corner = 0; corner < 3 && isfinite(area_cm2); corner++) {
            if (graph->point_of[at[corner]] == NO_GROUP)
                continue;
            SkinPoint *point = &graph->points[graph->point_of[at[corner]]];
            point->normal = vec3_add(point->normal, normal);
            point->area_cm2 += area_cm2;
        }
    }
}

static void link_points(SkinGraph *graph, const Body *body)
{
    uint32_t *start = graph->links.start = NEW(uint32_t, graph->count + 2);
    uint32_t *pieces = sets_new(graph->count);
    for (int fills = 0; fills <= 1; fills++) {
        FOR_EACH (const Edge, edge, body->edges, body->edge_count) {
            uint32_t a = graph->point_of[edge->a], b = graph->point_of[edge->b];
            if (a == NO_GROUP || b == NO_GROUP)
                continue;
            if (fills) {
                graph->links.neighbours[start[a + 1]++] = b;
                graph->links.neighbours[start[b + 1]++] = a;
            } else {
                start[a + 2]++, start[b + 2]++;
                sets_join(pieces, a, b);
            }
        }
        if (fills)
            break;
        for (size_t i = 2; i < graph->count + 2; i++)
            start[i] += start[i - 1];
        graph->links.neighbours = NEW(uint32_t, start[graph->count + 1]);
    }
    for (uint32_t point = 0; point < graph->count; point++)
        graph->points[point].piece = sets_find(pieces, point);
    free(pieces);
}

SkinGraph skin_graph_of(const Character *character, size_t lod)
{
    SkinGraph graph = {.point_of = NEW(uint32_t, character->body->vertex_count)};
    find_points(&graph, character, lod);
    add_faces(&graph, character);
    link_points(&graph, character->body);
    return graph;
}

void skin_graph_free(SkinGraph *graph)
{
    free(graph->points);
    free(graph->point_of);
    weld_graph_free(&graph->links);
}

typedef struct Front {
    float cm;
    uint32_t point;
} Front;

/* A binary heap, with the nearest first. */
typedef struct Heap {
    Front *items;
    size_t count, room;
} Heap;

static void heap_push(Heap *heap, Front front)
{
    if (heap->count == heap->room)
        heap->items = memory_resize(heap->items, heap->room = 2 * heap->room + 64, sizeof front);
    size_t at = heap->count++;
    for (; at > 0 && front.cm < heap->items[(at - 1) / 2].cm; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = front;
}

static Front heap_pop(Heap *heap)
{
    Front *items = heap->items, first = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && items[child + 1].cm < items[child].cm;
        if (!(items[child].cm < last.cm))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

static void step_from(const SkinGraph *graph, uint32_t point, float *distances_cm, Heap *heap)
{
    IndexList around = weld_neighbours(&graph->links, point);
    FOR_EACH (const uint32_t, next, around.items, around.count) {
        if (distances_cm[*next] <= distances_cm[point])
            continue;
        float cm = distances_cm[point] +
                   (float)vec3_distance(graph->points[point].at_cm, graph->points[*next].at_cm);
        if (cm < distances_cm[*next])
            heap_push(heap, (Front){distances_cm[*next] = cm, *next});
    }
}

/* Most starts lower nothing, so they need no place in the heap. */
void skin_graph_spread(const SkinGraph *graph, IndexList starts, float *distances_cm)
{
    Heap heap = {0};
    FOR_EACH (const uint32_t, point, starts.items, starts.count)
        step_from(graph, *point, distances_cm, &heap);
    while (heap.count > 0) {
        Front front = heap_pop(&heap);
        if (front.cm == distances_cm[front.point])
            step_from(graph, front.point, distances_cm, &heap);
    }
    free(heap.items);
}
