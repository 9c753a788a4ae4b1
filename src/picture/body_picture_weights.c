/* A bone's weight on the skin, and the patches in which it lies. */
#include "base/memory.h"
#include "base/sets.h"
#include "picture/body_picture_content.h"
#include "skin/character/chosen.h"

/* At size 1. Skin in touching cells is one patch, so that seams and layers do not split it. */
static const double cell_cm = 2;
enum { AXIS_BITS = 20 };

typedef struct Cell {
    int64_t key;
    uint32_t vertex;
} Cell;

static int64_t cell_key(int64_t x, int64_t y, int64_t z)
{
    return (x * (1 << AXIS_BITS) + y) * (1 << AXIS_BITS) + z;
}

static int64_t cell_along(double cm, double size)
{
    return (int64_t)floor(clamp(cm / (cell_cm * size), -1e5, 1e5));
}

static int by_key(const void *a, const void *b)
{
    const Cell *first = a, *second = b;
    return (first->key > second->key) - (first->key < second->key);
}

/* Sets of the vertices with weight, joined by edges and by nearness. */
static uint32_t *link_weighted(const Character *character, const double *weights)
{
    const Body *body = character->body;
    uint32_t *links = sets_new(body->vertex_count);
    FOR_EACH (const Edge, edge, body->edges, body->edge_count)
        if (weights[edge->a] != 0 && weights[edge->b] != 0)
            sets_join(links, edge->a, edge->b);
    Cell *cells = NEW(Cell, body->vertex_count);
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        Vec3 at = body->rest_cm[vertex];
        double size = character->size;
        if (weights[vertex] != 0)
            cells[count++] = (Cell){
                cell_key(cell_along(at.x, size), cell_along(at.y, size), cell_along(at.z, size)),
                vertex};
    }
    qsort(cells, count, sizeof *cells, by_key);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && cells[i].key == cells[i - 1].key) {
            sets_join(links, cells[i].vertex, cells[i - 1].vertex);
            continue;
        }
        for (int step = 0; step < 27; step++) {
            Cell beside = {cells[i].key + cell_key(step / 9 - 1, step / 3 % 3 - 1, step % 3 - 1)};
            const Cell *found = bsearch(&beside, cells, count, sizeof *cells, by_key);
            if (found)
                sets_join(links, cells[i].vertex, found->vertex);
        }
    }
    free(cells);
    return links;
}

static uint32_t nearest_weighted(const Body *body, const double *weights, Vec3 to_cm)
{
    uint32_t nearest = 0;
    double least_cm = INFINITY;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (weights[vertex] != 0 && vec3_distance(body->rest_cm[vertex], to_cm) < least_cm) {
            least_cm = vec3_distance(body->rest_cm[vertex], to_cm);
            nearest = vertex;
        }
    return nearest;
}

/* Gives the number of each weighted vertex's patch, as a new array. */
static size_t *gather_patches(const Character *character, WeightMap *map)
{
    const Body *body = character->body;
    uint32_t *links = link_weighted(character, map->weights);
    size_t *patch_of = NEW(size_t, body->vertex_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (map->weights[vertex] != 0) {
            uint32_t first = sets_find(links, vertex);
            patch_of[vertex] = first == vertex ? map->patch_count++ : patch_of[first];
        }
    map->patches = NEW(WeightPatch, map->patch_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        double weight = fabs(map->weights[vertex]);
        if (weight == 0)
            continue;
        WeightPatch *patch = &map->patches[patch_of[vertex]];
        patch->is_apart = true;
        patch->centre_cm =
            vec3_lerp(patch->centre_cm, body->rest_cm[vertex], 1.0 / (double)++patch->vertex_count);
        if (weight > patch->most) {
            patch->most = weight;
            patch->heaviest = vertex;
        }
    }
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (map->weights[vertex] != 0) {
            WeightPatch *patch = &map->patches[patch_of[vertex]];
            patch->radius_cm =
                fmax(patch->radius_cm, vec3_distance(patch->centre_cm, body->rest_cm[vertex]));
        }
    free(links);
    return patch_of;
}

static int by_interest(const void *a, const void *b)
{
    const WeightPatch *first = a, *second = b;
    if (first->is_apart != second->is_apart)
        return first->is_apart - second->is_apart;
    if (first->most != second->most)
        return first->most < second->most ? 1 : -1;
    return (first->heaviest > second->heaviest) - (first->heaviest < second->heaviest);
}

WeightMap weight_map_make(const Character *character, const char *bones, size_t lod)
{
    const Body *body = character->body;
    WeightMap map = {NEW(double, body->vertex_count)};
    bool *is_chosen = NEW(bool, body->node_count), *has_skin = NEW(bool, body->node_count);
    Error ignored;
    chosen_mark_one(body, bones, is_chosen, &ignored);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        FOR_EACH (const Influence, influence, list.items, list.count) {
            int bone = body->bone_of[influence->node];
            if (is_chosen[bone] && body_lod_of(body, vertex) == lod) {
                map.weights[vertex] += influence->weight;
                has_skin[bone] = true;
            }
        }
    }
    size_t *patch_of = gather_patches(character, &map);
    for (size_t bone = 0; bone < body->node_count && map.patch_count > 0; bone++)
        if (has_skin[bone]) {
            uint32_t vertex = nearest_weighted(body, map.weights, body->rest_world[bone].origin);
            map.patches[patch_of[vertex]].is_apart = false;
        }
    qsort(map.patches, map.patch_count, sizeof *map.patches, by_interest);
    free(patch_of);
    free(has_skin);
    free(is_chosen);
    return map;
}

void weight_map_free(WeightMap *map)
{
    free(map->weights);
    free(map->patches);
    *map = (WeightMap){0};
}
