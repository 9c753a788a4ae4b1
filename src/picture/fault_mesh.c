#include "picture/fault_mesh.h"

#include "base/memory.h"
#include "picture/body_picture_content.h"

/* The arms' joints, and those that they or the blamed one hang from in the file. */
static void add_joints(const FaultView *view, const Poser *poser, Posed *scratch,
                       TurntableMesh *mesh)
{
    const Body *body = view->character->body;
    bool *is_drawn = NEW(bool, body->node_count);
    int *above = NEW(int, body->node_count); /* each node's joint in the mesh, at or above it */
    for (size_t i = body->node_count; i-- > 0;) {
        int node = body->order[i], parent = body->nodes[node].parent;
        is_drawn[node] |= node == view->bone || (body->nodes[node].is_joint &&
                                                 character_moves_node(view->character, node));
        if (parent != NO_NODE)
            is_drawn[parent] |= is_drawn[node];
    }
    FOR_EACH (const int, node, body->order, body->node_count) {
        const ModelNode *own = &body->nodes[*node];
        int parent = above[*node] = own->parent == NO_NODE ? -1 : above[own->parent];
        is_drawn[*node] &= own->is_joint || *node == view->bone;
        if (!is_drawn[*node])
            continue;
        above[*node] = (int)mesh->joint_count;
        *APPEND(mesh->joints, mesh->joint_count) = (TurntableJoint){
            text_copy(own->name), parent, *node == view->bone, NEW(Vec3, poser->frame_count)};
    }
    for (size_t frame = 0; frame < poser->frame_count; frame++) {
        poser_strike(poser, frame, scratch);
        for (size_t node = 0; node < body->node_count; node++)
            if (is_drawn[node])
                mesh->joints[above[node]].places_cm[frame] = scratch->world[node].origin;
    }
    free(is_drawn);
    free(above);
}

static float weight_on(const Body *body, uint32_t vertex, int node)
{
    double sum = 0;
    InfluenceList list = body_influences(body, vertex);
    FOR_EACH (const Influence, one, list.items, list.count)
        sum += one->node == node ? one->weight : 0;
    return (float)sum;
}

void fault_add_mesh(const FaultView *view, const Character *character, const Excerpt *excerpt,
                    const Poser *poser, Turntable *table)
{
    const Body *body = character->body;
    bool is_faulty = character == view->character;
    TurntableMesh *mesh = APPEND(table->meshes, table->mesh_count);
    *mesh = excerpt_mesh(excerpt, body, poser);
    mesh->name = text_copy(is_faulty ? "as it is" : "repaired");
    Posed *posed = posed_new(view->character);
    add_joints(view, poser, posed, mesh);
    poser_strike(poser, table->shown, posed);
    posed_update(posed, character);
    Overlay overlay = overlay_make(character, posed->vertices_cm,
                                   &(PictureDef){.heat = true,
                                                 .vertices = excerpt->vertices,
                                                 .vertex_count = excerpt->vertex_count > 0});
    mesh->harm = NEW(float, mesh->vertex_count);
    mesh->weights =
        view->cause == CAUSE_WEIGHTS && table->bone ? NEW(float, mesh->vertex_count) : NULL;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t vertex = excerpt->vertices[i];
        double share = fmax(overlay.heat[vertex], character->placements[vertex].share);
        mesh->harm[i] = is_faulty && view->marked[vertex] ? 1 : (float)fmin(share, 1);
        if (mesh->weights)
            mesh->weights[i] = weight_on(body, vertex, view->bone);
    }
    overlay_free(&overlay);
    posed_free(posed);
}
