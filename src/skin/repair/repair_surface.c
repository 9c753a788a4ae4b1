/* The welded surface that a repair works over. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/repair/repair_stages.h"

/* Weights that cannot be trusted may also put a vertex in the wrong place at rest, as when the
 * mesh is stored in other units. Such a vertex borrows the matrix of the nearest trusted one in its
 * primitive, or failing that of a joint. */
static Vec3 *places_cm(const Body *body, const uint16_t *blame)
{
    Vec3 *at_cm = memory_copy(body->rest_cm, body->vertex_count, sizeof(Vec3));
    Affine *palette = NEW(Affine, body->binding_count);
    skin_palette(body, body->rest_world, palette);
    for (size_t p = 0; p < body->primitive_count; p++) {
        const Primitive *primitive = &body->primitives[p];
        size_t first = primitive->first_vertex, count = primitive->vertex_count, untrusted = 0;
        bool *trusted = NEW(bool, count);
        for (size_t i = 0; i < count; i++) {
            trusted[i] = !(blame[first + i] & BLAMES_AT_REST & ~BLAME_BIT(BLAME_SUM));
            untrusted += !trusted[i];
        }
        Nearest nearest;
        nearest_init(&nearest, body->bind_cm + first, trusted, untrusted ? count : 0);
        for (size_t i = 0; i < count && primitive->binding_count > 0; i++) {
            if (trusted[i])
                continue;
            uint32_t source = nearest_find(&nearest, body->bind_cm[first + i]);
            Affine matrix = source == NO_VERTEX
                                ? palette[primitive->first_binding]
                                : skin_blended_matrix(body, palette, first + source);
            Vec3 place_cm = affine_point(&matrix, body->bind_cm[first + i]);
            at_cm[first + i] = vec3_is_finite(place_cm) ? place_cm : at_cm[first + i];
        }
        nearest_free(&nearest);
        free(trusted);
    }
    free(palette);
    return at_cm;
}

void surface_init(Surface *surface, const Character *character, const uint16_t *blame)
{
    const Body *body = character->body;
    Vec3 *vertices_cm = places_cm(body, blame);
    *surface = (Surface){character};
    weld_body(&surface->weld, body, vertices_cm, character->thresholds.weld_cm, NULL);
    weld_graph_init(&surface->graph, &surface->weld, body);
    surface->count = surface->weld.group_count;
    surface->at_cm = NEW(Vec3, surface->count);
    for (size_t point = 0; point < surface->count; point++)
        surface->at_cm[point] = vertices_cm[weld_members(&surface->weld, point).items[0]];
    free(vertices_cm);
}

void surface_free(Surface *surface)
{
    weld_graph_free(&surface->graph);
    weld_free(&surface->weld);
    free(surface->at_cm);
}

size_t surface_take_piece(const Surface *surface, uint32_t start, bool *allowed, uint32_t *piece)
{
    size_t count = 0;
    allowed[piece[count++] = start] = false;
    for (size_t next = 0; next < count; next++) {
        IndexList around = weld_neighbours(&surface->graph, piece[next]);
        for (size_t i = 0; i < around.count; i++)
            if (allowed[around.items[i]])
                allowed[piece[count++] = around.items[i]] = false;
    }
    return count;
}

/* A point goes back in the queue whenever a shorter way to it is found. */
void surface_widen(const Surface *surface, double distance_cm, bool *marked)
{
    size_t size = surface->count + 1, head = 0, tail = 0;
    uint32_t *queue = NEW(uint32_t, size);
    double *left_cm = NEW(double, size);
    bool *queued = memory_copy(marked, surface->count, sizeof(bool));
    for (uint32_t point = 0; point < surface->count; point++)
        if (marked[point])
            left_cm[queue[tail++] = point] = distance_cm;
    for (; head != tail; head = (head + 1) % size) {
        uint32_t point = queue[head];
        queued[point] = false;
        IndexList around = weld_neighbours(&surface->graph, point);
        for (size_t i = 0; i < around.count; i++) {
            uint32_t next = around.items[i];
            double cm = left_cm[point] - vec3_distance(surface->at_cm[point], surface->at_cm[next]);
            if (!(cm > left_cm[next]))
                continue;
            left_cm[next] = cm;
            marked[next] = true;
            if (!queued[next]) {
                queued[queue[tail] = next] = true;
                tail = (tail + 1) % size;
            }
        }
    }
    free(queue);
    free(left_cm);
    free(queued);
}
