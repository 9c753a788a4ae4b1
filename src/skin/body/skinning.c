#include "skin/body/skinning.h"

void skin_world_matrices(const Body *body, const Transform *local, Affine *world)
{
    for (size_t i = 0; i < body->node_count; i++) {
        int node = body->order[i];
        int parent = body->nodes[node].parent;
        Affine own = transform_to_affine(&local[node]);
        world[node] = parent == NO_NODE ? own : affine_mul(&world[parent], &own);
    }
}

void skin_palette(const Body *body, const Affine *world, Affine *palette)
{
    for (size_t i = 0; i < body->binding_count; i++)
        palette[i] = affine_mul(&world[body->bindings[i].node], &body->bindings[i].inverse_bind);
}

void skin_vertices(const Body *body, const Affine *palette, Vec3 *posed_cm)
{
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        posed_cm[vertex] = skin_vertex(body, palette, vertex);
}

Affine skin_blended_matrix(const Body *body, const Affine *palette, size_t vertex)
{
    InfluenceList list = body_influences(body, vertex);
    if (list.count == 0)
        return affine_identity();
    Affine sum = {0};
    for (size_t i = 0; i < list.count; i++) {
        const Affine *matrix = &palette[list.items[i].binding];
        double weight = list.items[i].weight;
        sum.x = vec3_add_scaled(sum.x, matrix->x, weight);
        sum.y = vec3_add_scaled(sum.y, matrix->y, weight);
        sum.z = vec3_add_scaled(sum.z, matrix->z, weight);
        sum.origin = vec3_add_scaled(sum.origin, matrix->origin, weight);
    }
    return sum;
}
