#include "skin/kernels/sweep.h"

#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/faults/reach.h"
#include "skin/faults/stretch.h"

static void list_moving_joints(Sweep *sweep, const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    bool *moves = NEW(bool, skeleton->count);
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        moves[joint->node] = true;
    FOR_EACH (const Constraint, one, character->constraints.items, character->constraints.count)
        moves[one->stored.node] = true;
    skeleton_mark_below(skeleton, moves);
    for (size_t i = 0; i < skeleton->count; i++)
        if (moves[skeleton->order[i]])
            *APPEND(sweep->nodes, sweep->node_count) = skeleton->order[i];
    for (uint32_t i = 0; i < character->body->binding_count; i++)
        if (moves[character->body->bindings[i].node])
            *APPEND(sweep->bindings, sweep->binding_count) = i;
    free(moves);
}

static void list_boundary(Sweep *sweep, const Character *character)
{
    bool *listed =
        memory_copy(character->vertex_is_judged, character->body->vertex_count, sizeof(bool));
    FOR_EACH (const SweptEdge, edge, sweep->edges, sweep->edge_count) {
        uint32_t end = listed[edge->a] ? edge->b : edge->a;
        if (!listed[end])
            *APPEND(sweep->boundary, sweep->boundary_count) = end;
        listed[end] = true;
    }
    free(listed);
}

void sweep_init(Sweep *sweep, const Character *character)
{
    const Body *body = character->body;
    const bool *is_judged = character->vertex_is_judged;
    *sweep = (Sweep){0};
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (is_judged[vertex])
            *APPEND(sweep->vertices, sweep->vertex_count) = vertex;
        if (character->vertex_in_hand[vertex] && travel_is_judged(character, vertex))
            *APPEND(sweep->hand_vertices, sweep->hand_vertex_count) = vertex;
    }
    for (size_t i = 0; i < body->edge_count; i++) {
        EdgeStretch edge;
        if (stretch_of_edge(character, body->rest_cm, body->edges[i], &edge) && edge.is_judged)
            *APPEND(sweep->edges, sweep->edge_count) =
                (SweptEdge){edge.a, edge.b, edge.rest_cm, edge.limit_cm - edge.rest_cm};
    }
    list_boundary(sweep, character);
    list_moving_joints(sweep, character);
}

void sweep_set_patches(Sweep *sweep, const Body *body, const Triangle *triangles, size_t count)
{
    bool *is_corner = NEW(bool, body->vertex_count);
    for (size_t i = 0; i < 3 * count; i++)
        is_corner[triangles[i / 3].corners[i % 3]] = true;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (is_corner[vertex])
            *APPEND(sweep->patch_vertices, sweep->patch_vertex_count) = vertex;
    free(is_corner);
}

void sweep_free(Sweep *sweep)
{
    free(sweep->patch_vertices);
    free(sweep->nodes);
    free(sweep->bindings);
    free(sweep->boundary);
    free(sweep->vertices);
    free(sweep->hand_vertices);
    free(sweep->edges);
    *sweep = (Sweep){0};
}

LaneMesh sweep_mesh(const Sweep *sweep, const Character *character)
{
    /* An empty list must not be NULL, which would mean every vertex. */
    static const uint32_t none;
    return (LaneMesh){character->body, sweep->hand_vertices ? sweep->hand_vertices : &none,
                      sweep->hand_vertex_count, sweep->edges, sweep->edge_count};
}

/* The products are quicker inlined, which the compiler does not choose to do. */
__attribute__((flatten)) void sweep_update_joints(const Sweep *sweep, const Character *character,
                                                  Posed *posed)
{
    constraints_apply(character, posed->local);
    for (size_t i = 0; i < sweep->node_count; i++) {
        int node = sweep->nodes[i], parent = character->skeleton.parent[node];
        Affine own = transform_to_affine(&posed->local[node]);
        posed->world[node] = parent == NO_NODE ? own : affine_mul(&posed->world[parent], &own);
    }
    for (size_t i = 0; i < sweep->binding_count; i++) {
        const Binding *binding = &character->body->bindings[sweep->bindings[i]];
        posed->palette[sweep->bindings[i]] =
            affine_mul(&posed->world[binding->node], &binding->inverse_bind);
    }
}

static void skin_listed(const Body *body, const uint32_t *vertices, size_t count, Posed *posed)
{
    for (size_t i = 0; i < count; i++)
        posed->vertices_cm[vertices[i]] = skin_vertex(body, posed->palette, vertices[i]);
}

void sweep_skin(const Sweep *sweep, const Character *character, Posed *posed)
{
    sweep_update_joints(sweep, character, posed);
    skin_listed(character->body, sweep->vertices, sweep->vertex_count, posed);
    skin_listed(character->body, sweep->boundary, sweep->boundary_count, posed);
}

void sweep_skin_hands(const Sweep *sweep, const Character *character, Posed *posed)
{
    sweep_update_joints(sweep, character, posed);
    skin_listed(character->body, sweep->hand_vertices, sweep->hand_vertex_count, posed);
}

void sweep_skin_patches(const Sweep *sweep, const Character *character, Posed *posed)
{
    sweep_update_joints(sweep, character, posed);
    skin_listed(character->body, sweep->patch_vertices, sweep->patch_vertex_count, posed);
}

void sweep_skin_seams(const Sweep *sweep, const Character *character, Posed *posed)
{
    sweep_update_joints(sweep, character, posed);
    for (size_t i = 0; i < sweep->seam_count; i++) {
        SeamPair pair = sweep->seams[i];
        posed->vertices_cm[pair.a] = skin_vertex(character->body, posed->palette, pair.a);
        posed->vertices_cm[pair.b] = skin_vertex(character->body, posed->palette, pair.b);
    }
}

double sweep_max_strain(const Sweep *sweep, const Character *character, const Posed *posed)
{
    (void)character;
    double most = 0;
    FOR_EACH (const SweptEdge, edge, sweep->edges, sweep->edge_count) {
        Vec3 a_cm = posed->vertices_cm[edge->a], b_cm = posed->vertices_cm[edge->b];
        if (!is_clearly_nearer(a_cm, b_cm, edge->rest_cm + most * edge->allowance_cm))
            most = worse(most, (vec3_distance(a_cm, b_cm) - edge->rest_cm) / edge->allowance_cm);
    }
    return most;
}

double sweep_max_travel_cm(const Sweep *sweep, const Character *character, const Posed *posed)
{
    double most_squared = 0;
    for (size_t i = 0; i < sweep->hand_vertex_count; i++) {
        uint32_t vertex = sweep->hand_vertices[i];
        Vec3 step = vec3_sub(posed->vertices_cm[vertex], character->body->rest_cm[vertex]);
        if (focus_holds(character->focus, vertex, vertex, vertex))
            most_squared = worse(most_squared, vec3_dot(step, step));
    }
    return sqrt(most_squared);
}
