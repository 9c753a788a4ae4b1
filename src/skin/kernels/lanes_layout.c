/* Orders a mesh for the kernels. */
#include "skin/kernels/lanes_layout.h"
#include "base/memory.h"

typedef struct Member {
    uint32_t vertex, count;
    Influence *influences; /* by binding */
    uint32_t rank, set_rank;
} Member;

static int compare_influences(const void *a, const void *b)
{
    return lanes_order_of(((const Influence *)a)->binding, ((const Influence *)b)->binding);
}

static int compare_bones(const Member *a, const Member *b)
{
    for (uint32_t i = 0; i < a->count && i < b->count; i++)
        if (a->influences[i].binding != b->influences[i].binding)
            return compare_influences(&a->influences[i], &b->influences[i]);
    return lanes_order_of(a->count, b->count);
}

static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    int order = compare_bones(a, b);
    return order ? order : lanes_order_of(a->rank, b->rank);
}

static int compare_ranks(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    int order = lanes_order_of(a->set_rank, b->set_rank);
    return order ? order : lanes_order_of(a->rank, b->rank);
}

/* Vertex v's neighbours are from starts[v] up to starts[v + 1]. */
static uint32_t *list_neighbours(const LaneMesh *mesh, size_t *starts)
{
    const SweptEdge *edges = mesh->edges;
    uint32_t *neighbours = NEW(uint32_t, 2 * mesh->edge_count);
    for (size_t i = 0; i < mesh->edge_count; i++) {
        starts[edges[i].a]++;
        starts[edges[i].b]++;
    }
    for (size_t vertex = 0; vertex < mesh->body->vertex_count; vertex++)
        starts[vertex + 1] += starts[vertex];
    for (size_t i = 0; i < mesh->edge_count; i++) {
        neighbours[--starts[edges[i].a]] = edges[i].b;
        neighbours[--starts[edges[i].b]] = edges[i].a;
    }
    return neighbours;
}

/* Numbers the body's vertices breadth first along the mesh's edges, as a new array. */
static uint32_t *rank_vertices(const LaneMesh *mesh)
{
    size_t count = mesh->body->vertex_count, *starts = NEW(size_t, count + 1);
    uint32_t *neighbours = list_neighbours(mesh, starts);
    uint32_t *ranks = NEW(uint32_t, count), *queue = NEW(uint32_t, count);
    for (uint32_t seed = 0, next = 0, end = 0; seed < count; seed++) {
        if (!ranks[seed]) {
            queue[end] = seed;
            ranks[seed] = ++end;
        }
        for (; next < end; next++)
            for (size_t i = starts[queue[next]]; i < starts[queue[next] + 1]; i++)
                if (!ranks[neighbours[i]]) {
                    queue[end] = neighbours[i];
                    ranks[neighbours[i]] = ++end;
                }
    }
    free(starts);
    free(neighbours);
    free(queue);
    return ranks;
}

/* Keeps each set of bones together, and puts sets near those that they share edges with. */
static void sort_members(const LaneMesh *mesh, Member *members, size_t count)
{
    uint32_t *ranks = rank_vertices(mesh);
    for (size_t i = 0; i < count; i++)
        members[i].set_rank = members[i].rank = ranks[members[i].vertex];
    free(ranks);
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 1; i < count; i++)
        if (compare_bones(&members[i - 1], &members[i]) == 0)
            members[i].set_rank = members[i - 1].set_rank;
    qsort(members, count, sizeof *members, compare_ranks);
}

/* The vertices to skin, in the order of their slots. `pool` holds their influences. */
static Member *sorted_members(const LaneMesh *mesh, Influence *pool, size_t *count)
{
    const Body *body = mesh->body;
    bool *needed = NEW(bool, body->vertex_count);
    for (size_t i = 0; i < lanes_listed_count(mesh); i++)
        needed[lanes_listed_vertex(mesh, i)] = true;
    for (size_t i = 0; i < mesh->edge_count; i++)
        needed[mesh->edges[i].a] = needed[mesh->edges[i].b] = true;
    Member *members = NEW(Member, body->vertex_count);
    *count = 0;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!needed[vertex])
            continue;
        InfluenceList list = body_influences(body, vertex);
        Influence still = {.binding = (uint32_t)body->binding_count, .weight = 1};
        if (list.count == 0)
            list = (InfluenceList){&still, 1};
        for (size_t i = 0; i < list.count; i++)
            pool[i] = list.items[i];
        qsort(pool, list.count, sizeof *pool, compare_influences);
        members[(*count)++] = (Member){vertex, (uint32_t)list.count, pool};
        pool += list.count;
    }
    free(needed);
    sort_members(mesh, members, *count);
    return members;
}

static Vec3 widened(Vec3 extent, Vec3 point)
{
    return vec3(worse(extent.x, fabs(point.x)), worse(extent.y, fabs(point.y)),
                worse(extent.z, fabs(point.z)));
}

/* Lists the bindings in use, with the sizes that bound rounding. Gives each binding's bone + 1. */
static uint32_t *survey_bones(Lanes *lanes, const Member *members)
{
    const Body *body = lanes->mesh.body;
    uint32_t *numbers = NEW(uint32_t, body->binding_count + 1);
    FOR_EACH (const Member, member, members, lanes->slot_count) {
        Vec3 bind_cm = body->bind_cm[member->vertex];
        double weight = 0, sum = 0;
        for (uint32_t i = 0; i < member->count; i++) {
            uint32_t binding = member->influences[i].binding;
            if (!numbers[binding]) {
                *APPEND(lanes->bones, lanes->bone_count) = (LaneBone){binding, {1, 1, 1}};
                numbers[binding] = (uint32_t)lanes->bone_count;
            }
            LaneBone *bone = &lanes->bones[numbers[binding] - 1];
            bone->extent_cm = widened(bone->extent_cm, bind_cm);
            sum += member->influences[i].weight;
            weight += fabs(member->influences[i].weight);
        }
        if (member->count > lanes->most_influences)
            lanes->most_influences = member->count;
        lanes->plan.normalised &= fabs(sum - 1) < 1e-12;
        lanes->most_weight = worse(lanes->most_weight, weight);
        lanes->fits_floats &= weight * vec3_length(bind_cm) < FLOAT_RANGE;
    }
    return numbers;
}

static float *add_tile(float *factors, const Body *body, const Member *tile, size_t count)
{
    for (uint32_t bone = 0; bone < tile->count; bone++, factors += MATRIX_COLUMNS * count)
        for (size_t i = 0; i < count; i++) {
            double weight = tile[i].influences[bone].weight;
            Vec3 bind_cm = body->bind_cm[tile[i].vertex];
            const double columns[MATRIX_COLUMNS] = {bind_cm.x, bind_cm.y, bind_cm.z, 1};
            for (int column = 0; column < MATRIX_COLUMNS; column++)
                factors[column * count + i] = (float)(weight * columns[column]);
        }
    return factors;
}

static void plan_skinning(Lanes *lanes, const Member *members, size_t most_influences)
{
    SkinPlan *plan = &lanes->plan;
    uint32_t *numbers = survey_bones(lanes, members);
    uint32_t *bones = plan->bones = NEW(uint32_t, most_influences);
    float *factors = plan->factors = NEW(float, FACTORS_AHEAD + MATRIX_COLUMNS * most_influences);
    plan->tile_of = NEW(uint32_t, lanes->slot_count);
    for (size_t first = 0, end = 0; first < lanes->slot_count; first = end) {
        while (end < lanes->slot_count && compare_bones(&members[first], &members[end]) == 0)
            end++;
        for (size_t slot = first; slot < end; slot += TILE_VERTICES) {
            uint32_t count = end - slot < TILE_VERTICES ? (uint32_t)(end - slot) : TILE_VERTICES;
            for (uint32_t i = 0; i < count; i++)
                plan->tile_of[slot + i] = (uint32_t)plan->tile_count;
            *APPEND(plan->tiles, plan->tile_count) =
                (Tile){(uint32_t)slot, count, (uint32_t)(bones - plan->bones), members[slot].count,
                       (size_t)(factors - plan->factors)};
            factors = add_tile(factors, lanes->mesh.body, &members[slot], count);
        }
        for (uint32_t i = 0; i < members[first].count; i++)
            *bones++ = numbers[members[first].influences[i].binding] - 1;
    }
    free(numbers);
}

void lanes_lay_out(Lanes *lanes)
{
    const Body *body = lanes->mesh.body;
    size_t count = body->vertex_count;
    size_t most_influences = count + (count ? body->influence_start[count] : 0);
    Influence *pool = NEW(Influence, most_influences);
    Member *members = sorted_members(&lanes->mesh, pool, &lanes->slot_count);
    lanes->slot_of = NEW(uint32_t, count);
    for (uint32_t slot = 0; slot < lanes->slot_count; slot++)
        lanes->slot_of[members[slot].vertex] = slot;
    lanes->most_weight = 1;
    lanes->fits_floats = lanes->plan.normalised = true;
    plan_skinning(lanes, members, most_influences);
    free(members);
    free(pool);
    lanes_plan_spans(lanes);
}
