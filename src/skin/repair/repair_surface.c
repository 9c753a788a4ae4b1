/* The welded surface that a repair works over. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/repair/repair_stages.h"

/* Weights that cannot be trusted may also put a vertex in the wrong place at rest, as when the
 * mesh is stored in other units. Such a vertex borrows the matrix of the nearest trusted one in its
 * primitive, or failing that of a joint. */
Vec3 *surface_places_cm(const Character *character, const uint16_t *blame)
{
    const Body *body = character->body;
    Vec3 *at_cm = memory_copy(character->bind.vertices_cm, body->vertex_count, sizeof(Vec3));
    Affine *palette = NEW(Affine, body->binding_count);
    skin_palette(body, character->bind.world, palette);
    for (size_t p = 0; p < body->primitive_count; p++) {
        const Primitive *primitive = &body->primitives[p];
        size_t first = primitive->first_vertex, count = primitive->vertex_count, untrusted = 0;
        bool *trusted = NEW(bool, count);
        for (size_t i = 0; i < count; i++) {
            trusted[i] = !(blame[first + i] & BLAMES_UNTRUSTED);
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

static void measure_points(Surface *surface)
{
    const Body *body = surface->character->body;
    const Vec3 *at_cm = surface->at_cm;
    Vec3 *normals = surface->normals = NEW(Vec3, surface->count);
    surface->area_cm2 = NEW(double, surface->count);
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count) {
        uint32_t points[3];
        for (int c = 0; c < 3; c++)
            points[c] = surface->weld.group_of[triangle->corners[c]];
        Vec3 normal = vec3_cross(vec3_sub(at_cm[points[1]], at_cm[points[0]]),
                                 vec3_sub(at_cm[points[2]], at_cm[points[0]]));
        for (int c = 0; c < 3; c++) {
            normals[points[c]] = vec3_add(normals[points[c]], normal);
            surface->area_cm2[points[c]] += vec3_length(normal) / 6;
        }
    }
    for (size_t point = 0; point < surface->count; point++)
        normals[point] = vec3_unit_or(normals[point], vec3(0, 0, 0));
}

void surface_init_at(Surface *surface, const Character *character, const Vec3 *vertices_cm)
{
    const Body *body = character->body;
    *surface = (Surface){character};
    weld_body(&surface->weld, body, vertices_cm, character->thresholds.weld_cm, NULL);
    weld_graph_init(&surface->graph, &surface->weld, body);
    surface->count = surface->weld.group_count;
    surface->at_cm = NEW(Vec3, surface->count);
    for (size_t point = 0; point < surface->count; point++)
        surface->at_cm[point] = vertices_cm[surface_vertex(surface, point)];
    measure_points(surface);
}

void surface_init(Surface *surface, const Character *character, const uint16_t *blame)
{
    Vec3 *vertices_cm = surface_places_cm(character, blame);
    surface_init_at(surface, character, vertices_cm);
    free(vertices_cm);
}

void surface_free(Surface *surface)
{
    weld_graph_free(&surface->graph);
    weld_free(&surface->weld);
    free(surface->at_cm);
    free(surface->normals);
    free(surface->area_cm2);
}

bool *surface_points_with(const Surface *surface, const uint16_t *blame, unsigned bits)
{
    bool *points = NEW(bool, surface->count);
    for (size_t vertex = 0; vertex < surface->character->body->vertex_count; vertex++)
        points[surface->weld.group_of[vertex]] |= (blame[vertex] & bits) != 0;
    return points;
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
